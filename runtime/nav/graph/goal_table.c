#include "nav/graph/goal_table.h"

enum { FEWEST_SLOTS = 16, MOST_EXITS = 64 };

/* Of two turns on one line, this takes the farther. */
static const float FIRST_LEG_WEIGHT = 0.9999F;

void goal_table_clear(GoalTable *table)
{
    table->rows.count = table->slots.count = table->costs.count = table->flags.count = table->steps.count = 0;
}

void goal_table_free(GoalTable *table, Memory *memory)
{
    ARRAY_FREE(memory, table->rows);
    ARRAY_FREE(memory, table->slots);
    ARRAY_FREE(memory, table->costs);
    ARRAY_FREE(memory, table->flags);
    ARRAY_FREE(memory, table->steps);
    table->goal = (NavGoal){0};
}

/* The row's own, or the empty one where it would go. */
static int32_t *slot_of(const GoalTable *table, int32_t x, int32_t y)
{
    const uint32_t mask = (uint32_t)table->slots.count - 1;
    for (uint32_t at = tile_hash(x, y);; at++) {
        int32_t *slot = &table->slots.items[at & mask];
        if (*slot == 0 || (table->rows.items[*slot - 1].x == x && table->rows.items[*slot - 1].y == y)) return slot;
    }
}

int32_t goal_table_find(const GoalTable *table, int32_t x, int32_t y)
{
    return table->slots.count > 0 ? *slot_of(table, x, y) - 1 : NO_ROW;
}

bool goal_table_index(GoalTable *table, Memory *memory)
{
    int32_t count = FEWEST_SLOTS;
    while (count <= 2 * table->rows.count) count *= 2;
    if (!ARRAY_RESERVE(memory, table->slots, count)) return false;
    table->slots.count = count;
    memset(table->slots.items, 0, (size_t)count * sizeof *table->slots.items);
    for (int32_t i = 0; i < table->rows.count; i++)
        *slot_of(table, table->rows.items[i].x, table->rows.items[i].y) = i + 1;
    return true;
}

int32_t goal_table_add(GoalTable *table, Memory *memory, int32_t x, int32_t y)
{
    const int32_t found = goal_table_find(table, x, y);
    if (found != NO_ROW) return found;
    if ((2 * table->rows.count >= table->slots.count && !goal_table_index(table, memory)) ||
        !ARRAY_PUSH(memory, table->rows, ((TableRow){x, y, .portal_count = -1, .first_step = NO_GOAL})))
        return NO_ROW;
    *slot_of(table, x, y) = table->rows.count;
    return table->rows.count - 1;
}

/* What a way can make for in one tile. */
typedef struct Ends {
    const GoalStep *steps;
    int32_t count;
    struct {
        int32_t portal;
        float cost;
    } exits[MOST_EXITS];
} Ends;

/* Of too many, the cheapest are kept. */
static void add_exit(Ends *ends, int32_t portal, float cost)
{
    int32_t at = ends->count;
    if (at < MOST_EXITS) {
        ends->count++;
    } else {
        at = 0;
        for (int32_t i = 1; i < MOST_EXITS; i++)
            if (ends->exits[i].cost > ends->exits[at].cost) at = i;
        if (ends->exits[at].cost <= cost) return;
    }
    ends->exits[at].portal = portal;
    ends->exits[at].cost = cost;
}

static bool may_lead_to(const Trapezoid *from, const TilePortal *portal)
{
    return from->barred || from->component == portal->component;
}

static void find_ends(const GoalTable *table, const Tile *tile, const Trapezoid *from, Ends *ends)
{
    const TileGraph *graph = tile->graph;
    ends->steps = NULL;
    ends->count = 0;
    const int32_t number = goal_table_find(table, tile->x, tile->y);
    if (number == NO_ROW || !row_fits(&table->rows.items[number], graph)) return;
    const TableRow *row = &table->rows.items[number];
    if (row->first_step >= 0) {
        if (!row_is_current(row, graph)) return;
        ends->steps = table->steps.items + row->first_step;
    }
    for (int32_t i = 0; i < graph->portal_count; i++)
        if ((table->flags.items[row->first + i] & PORTAL_EXIT) && may_lead_to(from, &graph->portals[i]))
            add_exit(ends, i, table->costs.items[row->first + i]);
}

/* `before` is the cost of getting to the node. */
static void consider_node(WayCursor *best, const Ends *ends, int32_t node, float before)
{
    const TileGraph *graph = best->tile->graph;
    float least = ends->steps ? ends->steps[node].cost : INFINITY;
    int32_t exit = NO_NODE;
    for (int32_t i = 0; i < ends->count; i++) {
        const float cost = ends->exits[i].cost + tile_graph_costs_to(graph, ends->exits[i].portal)[node];
        exit = cost < least ? ends->exits[i].portal : exit;
        least = min_float(cost, least);
    }
    if (before + least < best->cost)
        *best = (WayCursor){best->tile, ends->steps, node, exit, graph->nodes[node].point, before + least};
}

/* Ways leave a one-way area only here and there, so from its last corner a body goes sideways to the nearest. */
static bool may_set_out(const Trapezoid *ground, const TilePlace *from, Vec2 to)
{
    static const float SIDESTEP = 1; /* m */
    return trapezoid_allows(ground, vec_sub(to, from->point)) || vec_distance(to, from->point) < SIDESTEP;
}

static WayCursor best_way(const TilePlace *from, const Ends *ends)
{
    const TileGraph *graph = from->tile->graph;
    WayCursor best = {.tile = from->tile, .cost = INFINITY};
    if (!ends->steps && ends->count == 0) return best;
    const float rate = place_trapezoid(from)->cost * FIRST_LEG_WEIGHT;
    Sight sight;
    sight_begin(&sight, graph, from->trapezoid, from->point);
    for (const Trapezoid *seen; (seen = sight_next(&sight));) {
        for (int32_t i = seen->first_member; i < seen->end_member; i++) {
            const Vec2 point = graph->nodes[graph->members[i]].point;
            if (sight_includes(&sight, point) && may_set_out(seen, from, point))
                consider_node(&best, ends, graph->members[i], rate * vec_distance(from->point, point));
        }
        const GoalStep *site = ends->steps ? &ends->steps[graph->node_count + sight.cone.trapezoid] : NULL;
        if (!site || site->cost == INFINITY || !sight_includes(&sight, site->end) ||
            !trapezoid_allows(seen, vec_sub(site->end, from->point)))
            continue;
        const float cost = rate * vec_distance(from->point, site->end);
        if (cost < best.cost) best = (WayCursor){best.tile, ends->steps, NO_NODE, NO_NODE, site->end, cost};
    }
    best.point = vec_add(tile_origin(from->tile), best.point);
    return best;
}

bool goal_table_has_exit(const GoalTable *table, const TilePlace *from)
{
    Ends ends;
    find_ends(table, from->tile, place_trapezoid(from), &ends);
    return ends.count > 0 || (ends.steps && best_way(from, &ends).cost < INFINITY);
}

WayCursor goal_table_way(const GoalTable *table, const TilePlace *from)
{
    Ends ends;
    find_ends(table, from->tile, place_trapezoid(from), &ends);
    return best_way(from, &ends);
}

WayCursor way_toward(const TilePlace *from, Vec2 point)
{
    const TileGraph *graph = from->tile->graph;
    const Vec2 local = vec_sub(point, tile_origin(from->tile));
    Ends ends;
    ends.steps = NULL;
    ends.count = 0;
    for (int32_t i = 0; i < graph->portal_count; i++)
        if (i < graph->first_portal[BORDERS] && !graph->portals[i].barred &&
            may_lead_to(place_trapezoid(from), &graph->portals[i]))
            add_exit(&ends, i, vec_distance(graph->nodes[i].point, local));
    return best_way(from, &ends);
}

static bool cross_border(const GoalTable *table, const TileCache *cache, const NavMesh *mesh, WayCursor *cursor)
{
    const Tile *tile = cursor->tile;
    const Tile *beyond =
        tile_cache_find(cache, mesh, tile_beyond_x(tile, cursor->exit), tile_beyond_y(tile, cursor->exit));
    const int32_t entry = beyond ? tile_opposite(tile, cursor->exit, beyond) : NO_NODE;
    if (entry == NO_NODE) return false;
    Ends ends;
    find_ends(table, beyond, &beyond->graph->trapezoids[beyond->graph->nodes[entry].trapezoid], &ends);
    WayCursor next = {.tile = beyond, .cost = INFINITY};
    consider_node(&next, &ends, entry, 0);
    if (next.cost == INFINITY) return false;
    *cursor = (WayCursor){beyond, ends.steps, entry, next.exit, cursor->point, cursor->cost};
    return true;
}

bool goal_table_advance(const GoalTable *table, const TileCache *cache, const NavMesh *mesh, WayCursor *cursor)
{
    const bool crosses = way_is_at_crossing(cursor);
    if (cursor->node == NO_NODE || (cursor->node == cursor->exit && !cross_border(table, cache, mesh, cursor)))
        return false;
    if (crosses) {
        cursor->point = vec_add(tile_origin(cursor->tile), cursor->tile->graph->nodes[cursor->node].point);
        return true;
    }
    const TileGraph *graph = cursor->tile->graph;
    const int32_t node = cursor->node;
    if (node == cursor->exit || (cursor->exit == NO_NODE && cursor->steps[node].next >= graph->node_count))
        return false;
    cursor->node = cursor->exit == NO_NODE ? cursor->steps[node].next
                                           : graph->next[(ptrdiff_t)cursor->exit * graph->node_count + node];
    const Vec2 point = cursor->node == NO_NODE ? cursor->steps[node].end : graph->nodes[cursor->node].point;
    cursor->point = vec_add(tile_origin(cursor->tile), point);
    return true;
}
