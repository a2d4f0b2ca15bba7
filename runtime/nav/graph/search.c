#include "nav/graph/search.h"

#include "level/walls/crossings.h"

enum { WORK_PER_STEP = 2, PORTALS_PER_WORK = 16, WORK_PER_LOOK = 6, WORK_PER_LINE = 2, EDGES_PER_WORK = 12 };
enum { ROWS_PER_WORK = 6, STEPS_PER_FLOOD = 8 };

/* Far from the start the estimate is inflated, which keeps a search in a city from baking every block on either side.
 */

static const float INFLATION = 0.5F;
/* So that the cost falls at each portal, even in the rounding of a long way. */
static const float PORTAL_COST = 0.01F;

static TileContext *context_of(const PortalSearch *search) { return &search->cache->context; }

static bool have(const PortalSearch *search, bool allocated)
{
    context_of(search)->out_of_memory |= !allocated;
    return allocated;
}

/* ---- The heap ---- */

static void push(PortalSearch *search, SearchEntry entry)
{
    if (!have(search, ARRAY_RESERVE(context_of(search)->memory, search->heap, search->heap.count + 1))) return;
    SearchEntry *heap = search->heap.items;
    int32_t at = search->heap.count++;
    for (; at > 0 && entry.estimate < heap[(at - 1) / 2].estimate; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static SearchEntry pop(PortalSearch *search)
{
    SearchEntry *heap = search->heap.items;
    const SearchEntry first = heap[0];
    const int32_t count = --search->heap.count;
    int32_t at = 0;
    for (int32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && heap[child + 1].estimate < heap[child].estimate;
        if (heap[child].estimate >= heap[count].estimate) break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return first;
}

static float estimate_from(const PortalSearch *search, Vec2 point)
{
    const float distance = vec_distance(level_real_position(search->mesh->terrain.level, point), search->real_start);
    return (distance + INFLATION * max_float(distance - search->exact_metres, 0)) * search->least_cost;
}

/* No way from allowed ground comes by a barred portal. */
static void open_portal(PortalSearch *search, int32_t row, const Tile *tile, int32_t portal)
{
    if (tile->graph->portals[portal].barred && !place_trapezoid(&search->start)->barred) return;
    const float cost = search->table->costs.items[search->table->rows.items[row].first + portal];
    const Vec2 point = vec_add(tile_origin(tile), tile->graph->nodes[portal].point);
    push(search, (SearchEntry){cost + estimate_from(search, point), row, portal});
}

/* Offers each portal of the tile its cost from the array, plus so much. */
static void relax(PortalSearch *search, int32_t row, const Tile *tile, const float *offers, float plus)
{
    const int32_t first = search->table->rows.items[row].first;
    float *costs = search->table->costs.items;
    const uint8_t *flags = search->table->flags.items;
    for (int32_t i = 0; i < tile->graph->portal_count; i++) {
        if (offers[i] + plus >= costs[first + i] || (flags[first + i] & PORTAL_CLOSED)) continue;
        costs[first + i] = offers[i] + plus;
        open_portal(search, row, tile, i);
    }
    search->table->rows.items[row].knows_least_open = false;
    context_of(search)->work += tile->graph->portal_count / PORTALS_PER_WORK;
}

/* ---- The goal ---- */

static void add_goal_tile(void *context, int32_t x, int32_t y)
{
    PortalSearch *search = context;
    const int32_t row = goal_table_add(search->table, context_of(search)->memory, x, y);
    if (have(search, row != NO_ROW)) search->table->rows.items[row].first_step = GOAL_NOT_SEEDED;
    context_of(search)->work++;
}

void search_set_goal(PortalSearch *search, NavGoal goal)
{

    search->table->goal = goal;
    nav_goal_visit_tiles(&goal, &search->mesh->terrain, add_goal_tile, search);
}

void search_set_goal_place(PortalSearch *search, const TilePlace *place)
{

    search->table->goal = (NavGoal){.point = place_point(place)};
    add_goal_tile(search, place->tile->x, place->tile->y);
}

static void seed_from_site(const TileGraph *graph, GoalStep *steps, int32_t trapezoid, Vec2 site)
{
    steps[graph->node_count + trapezoid] = (GoalStep){0, NO_NODE, site};
    Sight sight;
    sight_begin(&sight, graph, trapezoid, site);
    for (const Trapezoid *seen; (seen = sight_next(&sight));)
        for (int32_t i = seen->first_member; i < seen->end_member; i++) {
            const Vec2 point = graph->nodes[graph->members[i]].point;
            const float cost = seen->cost * vec_distance(point, site);
            if (cost < steps[graph->members[i]].cost && sight_includes(&sight, point) &&
                trapezoid_allows(seen, vec_sub(site, point)))
                steps[graph->members[i]] = (GoalStep){cost, NO_NODE, site};
        }
}

/* Returns whether the tile has any. A goal with no reach is a point of the mesh. */
static bool seed_from_sites(PortalSearch *search, Tile *tile, GoalStep *steps)
{
    const NavGoal *goal = &search->table->goal;
    const Terrain *terrain = &search->mesh->terrain;
    TilePlace site;
    if (goal->reach == 0) {
        context_of(search)->work += WORK_PER_LOOK;
        if (!tile_locate(tile, terrain, goal->point, false, &(float){MESH_SLACK}, &site)) return false;
        seed_from_site(tile->graph, steps, site.trapezoid, site.point);
        return true;
    }
    int32_t count = 0;
    for (int32_t i = 0; i < tile->graph->trapezoid_count; i++) {
        if (!nav_goal_site(goal, terrain, tile, i, &site.point)) continue;
        seed_from_site(tile->graph, steps, i, site.point);
        count++;
    }
    context_of(search)->work += tile->graph->trapezoid_count + count * WORK_PER_LOOK;
    return count > 0;
}

/* A trapezoid's site may lie far from the part of a wide goal that is nearest to a node. */
static void seed_straight_ways(PortalSearch *search, const Tile *tile, GoalStep *steps)
{
    const NavGoal *goal = &search->table->goal;
    const Terrain *terrain = &search->mesh->terrain;
    const Vec2 origin = tile_origin(tile);
    for (int32_t i = 0; i < tile->graph->node_count; i++) {
        if (steps[i].cost == INFINITY) continue;
        const Vec2 from = vec_add(origin, tile->graph->nodes[i].point);
        const Vec2 end = nav_goal_straight_end(goal, from);
        TerrainLineCost line = terrain_line_cost(terrain, from, end);
        line.cost += terrain_toll(terrain, from, end, 0);
        context_of(search)->work += WORK_PER_LINE + line.strides;
        if (line.cost < steps[i].cost && terrain_in_sight(terrain, from, end, MESH_SLACK) &&
            nav_goal_is_met(goal, terrain, end))
            steps[i] = (GoalStep){line.cost, NO_NODE, vec_sub(end, origin)};
    }
}

static bool seed(PortalSearch *search, int32_t number, Tile *tile)
{
    TileContext *context = context_of(search);
    GoalTable *table = search->table;
    const TileGraph *graph = tile->graph;
    const int32_t count = graph->node_count + graph->trapezoid_count;
    if (!have(search, ARRAY_RESERVE(context->memory, table->steps, table->steps.count + count + 1) &&
                          ARRAY_RESERVE(context->memory, search->node_costs, graph->node_count) &&
                          ARRAY_RESERVE(context->memory, search->next_nodes, graph->node_count) &&
                          ARRAY_RESERVE(context->memory, context->baker.heap, tile_graph_heap_size(graph))))
        return false;
    GoalStep *steps = table->steps.items + table->steps.count;
    for (int32_t i = 0; i < count; i++) steps[i] = (GoalStep){.cost = INFINITY, .next = NO_NODE};
    TableRow *row = &table->rows.items[number];
    row->first_step = table->steps.count;
    row->step_count = count;
    row->contents = graph->digest;
    table->steps.count += count;
    if (!seed_from_sites(search, tile, steps)) return true;
    if (search->exact_ends && table->goal.reach > 0) seed_straight_ways(search, tile, steps);
    float *costs = search->node_costs.items;
    for (int32_t i = 0; i < graph->node_count; i++) costs[i] = steps[i].cost;
    context->work +=
        tile_graph_spread(graph, costs, search->next_nodes.items, context->baker.heap.items) / EDGES_PER_WORK;
    for (int32_t i = 0; i < graph->node_count; i++) {
        steps[i].cost = costs[i];
        steps[i].next = search->next_nodes.items[i];
    }
    relax(search, number, tile, costs, 0);
    return true;
}

/* ---- Tiles ---- */

static bool fill_in_row(PortalSearch *search, TableRow *row, const TileGraph *graph)
{
    GoalTable *table = search->table;
    Memory *memory = context_of(search)->memory;
    const int32_t end = table->costs.count + graph->portal_count;
    if (!have(search, ARRAY_RESERVE(memory, table->costs, end) && ARRAY_RESERVE(memory, table->flags, end)))
        return false;
    row->first = table->costs.count;
    row->portal_count = graph->portal_count;
    row->layout = graph->layout;
    row->contents = graph->transits;
    for (int32_t i = row->first; i < end; i++) {
        table->costs.items[i] = INFINITY;
        table->flags.items[i] = 0;
    }
    table->costs.count = table->flags.count = end;
    return true;
}

/* The tile's row, ready for use, or NO_ROW. */
static int32_t enter(PortalSearch *search, Tile *tile)
{
    if (!tile) return NO_ROW;
    const int32_t number = goal_table_add(search->table, context_of(search)->memory, tile->x, tile->y);
    if (!have(search, number != NO_ROW)) return NO_ROW;
    TableRow *row = &search->table->rows.items[number];
    if (row->portal_count < 0 && !fill_in_row(search, row, tile->graph)) return NO_ROW;
    if (!(row->first_step >= 0 ? row_is_current(row, tile->graph) : row_fits(row, tile->graph))) {
        search->spoiled = true;
        return NO_ROW;
    }
    return row->first_step != GOAL_NOT_SEEDED || seed(search, number, tile) ? number : NO_ROW;
}

static Tile *tile_of_row(PortalSearch *search, int32_t number)
{
    const TableRow *row = &search->table->rows.items[number];
    Tile *tile = tile_cache_tile(search->cache, search->mesh, row->x, row->y);
    if (!tile || row->portal_count < 0 || row_fits(row, tile->graph)) return tile;
    search->spoiled = true;
    return NULL;
}

/* The same portal from the next tile, which is returned. NULL for none, and for that end of a crossing. */
static Tile *cross(PortalSearch *search, SearchEntry from, TileBorder dead_end, SearchEntry *out_entry)
{
    const Tile *tile = tile_of_row(search, from.row);
    if (!tile || tile->graph->portals[from.portal].border == dead_end) return NULL;
    Tile *beyond = tile_cache_tile(search->cache, search->mesh, tile_beyond_x(tile, from.portal),
                                   tile_beyond_y(tile, from.portal));
    context_of(search)->work += WORK_PER_STEP;
    out_entry->row = enter(search, beyond);
    out_entry->portal = out_entry->row == NO_ROW ? NO_NODE : tile_opposite(tile, from.portal, beyond);
    return out_entry->portal == NO_NODE ? NULL : beyond;
}

static int32_t index_of(const PortalSearch *search, SearchEntry entry)
{
    return search->table->rows.items[entry.row].first + entry.portal;
}

/* ---- The flood ---- */

static void flood_component(PortalSearch *search, int32_t row, const TileGraph *graph, int32_t component)
{
    for (int32_t i = 0; i < graph->portal_count; i++) {
        const SearchEntry entry = {0, row, i};
        if (graph->portals[i].component == component &&
            have(search, ARRAY_PUSH(context_of(search)->memory, search->flood, entry)))
            search->table->flags.items[index_of(search, entry)] |= PORTAL_FLOODED;
    }
}

static bool is_reached(const PortalSearch *search, SearchEntry entry)
{
    return search->table->costs.items[index_of(search, entry)] < INFINITY;
}

/* Returns whether it has covered the start's island and found nothing there that leads to the goal. */
static bool step_flood(PortalSearch *search)
{
    bool met = false;
    if (search->flooded < search->flood.count) {
        const SearchEntry from = search->flood.items[search->flooded++];
        SearchEntry entry;
        met = is_reached(search, from);
        const Tile *beyond = met ? NULL : cross(search, from, CROSSING_END, &entry);
        if (beyond && !(search->table->flags.items[index_of(search, entry)] & PORTAL_FLOODED))
            flood_component(search, entry.row, beyond->graph, beyond->graph->portals[entry.portal].component);
        if (!met && search->flooded < search->flood.count) return false;
    }
    for (int32_t i = 0; i < search->flood.count && !met; i++) met = is_reached(search, search->flood.items[i]);
    if (met) search->flooded = -1;
    return !met;
}

/* ---- The search ---- */

static void look_from_start(PortalSearch *search)
{
    search->best = goal_table_way(search->table, &search->start).cost;
    context_of(search)->work += WORK_PER_LOOK;
}

static bool is_open(const GoalTable *table, int32_t index)
{
    return !(table->flags.items[index] & PORTAL_CLOSED) && table->costs.items[index] < INFINITY;
}

static float least_open_cost(const GoalTable *table, TableRow *row)
{
    if (row->knows_least_open) return row->least_open;
    row->knows_least_open = true;
    row->least_open = INFINITY;
    for (int32_t index = row->first; index < row->first + row->portal_count; index++)
        if (is_open(table, index)) row->least_open = min_float(row->least_open, table->costs.items[index]);
    return row->least_open;
}

/* Most of what earlier searches left open leads away from this start, so a tile stands for all of its portals until
 * the best that they could be comes up. */
static void offer_row(PortalSearch *search, int32_t number)
{
    TableRow *row = &search->table->rows.items[number];
    const float cost = row->first_step == GOAL_NOT_SEEDED ? 0 : least_open_cost(search->table, row);
    if (cost == INFINITY) return;
    const Vec2 nearest = box_clamp(tile_box(row->x, row->y), place_point(&search->start));
    const bool may_span_floors = level_has_floors(search->mesh->terrain.level);
    push(search, (SearchEntry){cost + (may_span_floors ? 0 : estimate_from(search, nearest)), number, NO_NODE});
}

static void open_row(PortalSearch *search, int32_t number)
{
    Tile *tile = tile_of_row(search, number);
    const TableRow *row = &search->table->rows.items[number];
    if (row->first_step == GOAL_NOT_SEEDED) {
        enter(search, tile);
        return;
    }
    for (int32_t i = 0; tile && i < row->portal_count; i++)
        if (is_open(search->table, row->first + i)) open_portal(search, number, tile, i);
    context_of(search)->work += WORK_PER_STEP;
}

void search_begin(PortalSearch *search)
{
    const Level *level = search->mesh->terrain.level;
    search->least_cost = min_float(level_least_cost(level), level_least_crossing_cost(level));
    search->real_start = level_real_position(level, place_point(&search->start));
    search->spoiled = false;
    search->flood.count = search->flooded = search->steps = 0;
    const int32_t row = enter(search, search->start.tile);
    search->heap.count = 0;
    for (int32_t i = 0; row != NO_ROW && i < search->table->rows.count; i++) offer_row(search, i);
    context_of(search)->work += search->table->rows.count / ROWS_PER_WORK;
    look_from_start(search);
    const Trapezoid *ground = place_trapezoid(&search->start);
    /* From barred ground any island may be in reach. */
    if (row == NO_ROW || ground->barred) search->flooded = -1;
    else flood_component(search, row, search->start.tile->graph, ground->component);
}

static void close_portal(PortalSearch *search, SearchEntry own)
{
    const GoalTable *table = search->table;
    if (table->flags.items[index_of(search, own)] & PORTAL_CLOSED) return;
    SearchEntry exit;
    const Tile *beyond = cross(search, own, CROSSING_START, &exit);
    if (context_of(search)->out_of_memory) return;
    table->flags.items[index_of(search, own)] |= PORTAL_CLOSED;
    table->rows.items[own.row].knows_least_open = false;
    if (!beyond || (table->flags.items[index_of(search, exit)] & PORTAL_CLOSED)) return;
    const float cost =
        table->costs.items[index_of(search, own)] + PORTAL_COST + beyond->graph->portals[exit.portal].cost;
    table->flags.items[index_of(search, exit)] |= PORTAL_CLOSED | PORTAL_EXIT;
    table->costs.items[index_of(search, exit)] = cost;
    /* The heap has had room for this tile since it was baked. */
    TileContext *context = context_of(search);
    if (!tile_graph_has_ways_to(beyond->graph, exit.portal))
        context->work +=
            tile_graph_find_ways_to(beyond->graph, exit.portal, context->baker.heap.items) / EDGES_PER_WORK;
    relax(search, exit.row, beyond, tile_graph_costs_to(beyond->graph, exit.portal), cost);
    if (beyond == search->start.tile) look_from_start(search);
}

SearchState search_step(PortalSearch *search)
{
    if (context_of(search)->out_of_memory) return SEARCH_UNREACHABLE;
    if (search->heap.count == 0 || search->heap.items[0].estimate >= search->best + search->slack)
        return search->best < INFINITY ? SEARCH_FOUND : SEARCH_UNREACHABLE;
    if (search->flooded >= 0 && search->best == INFINITY && search->steps++ % STEPS_PER_FLOOD == 0)
        return step_flood(search) ? SEARCH_UNREACHABLE : SEARCH_GOING;
    const SearchEntry entry = pop(search);
    if (entry.portal == NO_NODE) open_row(search, entry.row);
    else close_portal(search, entry);
    return SEARCH_GOING;
}

void search_end(PortalSearch *search)
{
    for (int32_t i = 0; i < search->flood.count; i++)
        search->table->flags.items[index_of(search, search->flood.items[i])] &= (uint8_t)~PORTAL_FLOODED;
    search->flood.count = search->heap.count = 0;
}

void search_name_island(PortalSearch *search)
{
    const GoalTable *table = search->table;
    const Level *level = search->mesh->terrain.level;
    if (level_has_floors(level) || level->one_way_count > 0) return; /* a way there says nothing of a way back */
    const bool of_goal = search->heap.count == 0;
    const uint64_t island = ++search->cache->stamps;
    for (const TableRow *row = table->rows.items; row < table->rows.items + table->rows.count; row++) {
        Tile *tile = tile_cache_find(search->cache, search->mesh, row->x, row->y);
        for (int32_t i = 0; tile && i < row->portal_count; i++)
            if (!tile->graph->portals[i].barred &&
                (table->flags.items[row->first + i] & (of_goal ? PORTAL_CLOSED : PORTAL_FLOODED)))
                tile->islands[tile->graph->portals[i].component] = island;
    }
}

void search_free(PortalSearch *search, Memory *memory)
{
    ARRAY_FREE(memory, search->heap);
    ARRAY_FREE(memory, search->flood);
    ARRAY_FREE(memory, search->node_costs);
    ARRAY_FREE(memory, search->next_nodes);
}
