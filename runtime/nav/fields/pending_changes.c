#include "nav/fields/pending_changes.h"

#include "level/shapes/bvh.h"

#define REACH_CELLS 3.0F /* beyond the body's radius; no edge or link is longer */
enum { MOST_NODES_JUDGED = 2048 };

void doubts_free(Doubts *doubts, Memory *memory)
{
    ARRAY_FREE(memory, doubts->list);
    memory_free(memory, doubts->shadow);
    *doubts = (Doubts){0};
}

static bool is_reached(const Solution *solution, int32_t node) { return solution->codes[node] <= CODE_LAST; }

static bool in_shadow(const Doubts *doubts, int32_t node)
{
    return doubts->shadow && (doubts->shadow[node / 8] & (1U << (uint32_t)(node % 8)));
}

/* The nodes whose costs that of a reached node was worked out from. Returns how many: at most two. */
static int32_t nodes_ahead(const Solution *solution, int32_t node, int32_t *out_nodes)
{
    const int32_t code = solution->codes[node];
    const int32_t quarter = FLOW_HEADINGS / 4;
    if (code == CODE_LAST) return 0;
    if (code >= FLOW_HEADINGS) {
        out_nodes[0] = solution_next_node(solution, node, &(Vec2){0});
        return 1;
    }
    out_nodes[0] = cell_grid_neighbor(&solution->passages->grid, node, code / quarter);
    out_nodes[1] = cell_grid_neighbor(&solution->passages->grid, node, (code / quarter + 1) % SIDES);
    return code % quarter ? 2 : 1;
}

static bool is_cut(const Appraisal *appraisal, int32_t node, Vec2 at)
{
    const float radius = appraisal->question->radius;
    *appraisal->work -= WORK_QUERY;
    if (!level_fits(appraisal->level, at, radius)) return true;
    int32_t ahead[2];
    for (int32_t i = nodes_ahead(appraisal->solution, node, ahead); i-- > 0;) {
        const Vec2 next = passages_position(appraisal->solution->passages, ahead[i]);
        if (!view_is_clear(appraisal->level, VIEW_LIVE, at, next, radius, appraisal->work)) return true;
    }
    return false;
}

typedef struct Flood {
    Doubts *doubts;
    const Solution *solution;
    int32_t *nodes;
    int32_t count;
} Flood;

static void shade(Flood *flood, int32_t node)
{
    if (flood->count == MOST_SHADOW_NODES || in_shadow(flood->doubts, node)) return;
    flood->doubts->shadow[node / 8] |= 1U << (uint32_t)(node % 8);
    flood->nodes[flood->count++] = node;
}

static void shade_if_behind(Flood *flood, int32_t other, int32_t node)
{
    if (!is_reached(flood->solution, other) || in_shadow(flood->doubts, other)) return;
    int32_t ahead[2];
    for (int32_t i = nodes_ahead(flood->solution, other, ahead); i-- > 0;)
        if (ahead[i] == node) shade(flood, other);
}

static void shade_behind(Flood *flood, int32_t node)
{
    const Passages *passages = flood->solution->passages;
    for (Side side = 0; side < SIDES && node < cell_grid_size(&passages->grid); side++)
        shade_if_behind(flood, cell_grid_neighbor(&passages->grid, node, side), node);
    const int32_t spot = passages_spot_of(passages, node);
    for (int32_t link = passages->spots.items[spot].first_link; link; link = passages->links.items[link].next)
        shade_if_behind(flood, passages->links.items[link].node, node);
}

/* Marks every node whose way runs into the new obstacle. */
static Scope judge_obstacle(Doubts *doubts, const Appraisal *appraisal, const Doubt *doubt)
{
    const Solution *solution = appraisal->solution;
    if (!doubts->shadow)
        doubts->shadow = NEW(appraisal->level->memory, uint8_t, passages_node_count(solution->passages) / 8 + 1);
    if (!doubts->shadow) return SCOPE_UPSTREAM;
    Flood flood = {doubts, solution, appraisal->queue->nodes, 0};
    bool cuts = false;
    NodeScan scan = node_scan_start(solution->passages, doubt->reach, true);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0;) {
        if (!is_reached(solution, node) || !is_cut(appraisal, node, at)) continue;
        cuts = true;
        shade(&flood, node);
    }
    int32_t done = 0;
    for (; done < flood.count && flood.count < MOST_SHADOW_NODES; done++) shade_behind(&flood, flood.nodes[done]);
    *appraisal->work -= (Work)done * WORK_NODE;
    if (flood.count < MOST_SHADOW_NODES) return cuts ? SCOPE_SHADOW : SCOPE_NOBODY;
    /* A later flood would stop at a part that was left unfinished. */
    for (int32_t i = 0; i < flood.count; i++)
        doubts->shadow[flood.nodes[i] / 8] ^= 1U << (uint32_t)(flood.nodes[i] % 8);
    return SCOPE_UPSTREAM;
}

/* An opening can shorten a way only if there is allowed ground that leads to the goal on two sides of it. */
static Scope judge_opening(const Appraisal *appraisal, const Doubt *doubt)
{
    const Box box = doubt->change.box;
    Box around = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    bool reached = false;
    NodeScan scan = node_scan_start(appraisal->solution->passages, doubt->reach, true);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0;) {
        if (!is_reached(appraisal->solution, node)) continue;
        reached = true;
        *appraisal->work -= WORK_QUERY;
        if (level_allows(appraisal->level, &appraisal->question->mask, at)) around = box_union(around, (Box){at, at});
    }
    if (!reached) return SCOPE_SPOT;
    return box_overlaps(around, box) ? SCOPE_UPSTREAM : SCOPE_DEAD_END;
}

static bool area_is_felt(const Doubts *doubts, const Appraisal *appraisal, const Change *change)
{
    const AreaMask *mask = &appraisal->question->mask;
    /* Plain ground that is laid over cheap ground makes it dearer. */
    return change->cost != 1 || doubts->cheapest < appraisal->solution->passages->grid.cells_per_metre ||
           keys_include(mask->only, mask->only_count, change->key) ||
           keys_include(mask->avoid, mask->avoid_count, change->key);
}

/* There it may move the nodes that the field starts from. */
static bool is_by_goal(const Appraisal *appraisal, Box reach)
{
    *appraisal->work -= WORK_QUERY;
    const Box near = box_grow(reach, appraisal->solution->shortfall);
    return thicket_next(region_thicket(appraisal->question->goal), near, &(uint32_t){1}) != NULL;
}

static float least_time_in(const Appraisal *appraisal, Box box)
{
    const CellGrid tiles = solution_tiles(appraisal->solution);
    const CellSpan rows = cell_grid_rows(&tiles, box.low.y, box.high.y);
    const CellSpan columns = cell_grid_columns(&tiles, box.low.x, box.high.x);
    float least = INFINITY;
    for (int32_t row = rows.first; row <= rows.last; row++)
        for (int32_t column = columns.first; column <= columns.last; column++, --*appraisal->work)
            least = min_float(least, appraisal->solution->tile_times[row * tiles.width + column].least);
    return least;
}

/* Returns false if it concerns everybody. */
static bool judge(Doubts *doubts, const Appraisal *appraisal, Doubt *doubt)
{
    const Change *change = &doubt->change;
    const float cell = appraisal->solution->passages->grid.cell;
    doubt->reach = box_grow(change->box, appraisal->question->radius + REACH_CELLS * cell);
    doubt->scope = SCOPE_NOBODY;
    if (change->type == CHANGE_AREA && !area_is_felt(doubts, appraisal, change)) return true;
    if (is_by_goal(appraisal, doubt->reach)) return false;

    const Vec2 size = vec_sub(doubt->reach.high, doubt->reach.low);
    doubt->least_time = least_time_in(appraisal, doubt->reach);
    if (change->type == CHANGE_AREA || size.x * size.y > MOST_NODES_JUDGED * cell * cell) doubt->scope = SCOPE_UPSTREAM;
    else doubt->scope = change->added ? judge_obstacle(doubts, appraisal, doubt) : judge_opening(appraisal, doubt);
    return true;
}

static bool may_open_a_way(const Doubt *doubt)
{
    return doubt->scope >= SCOPE_DEAD_END && (doubt->change.type == CHANGE_AREA || !doubt->change.added);
}

/* A change that undoes an earlier one takes it off the list, and the shadows of the others are cast anew. */
static bool take_in(Doubts *doubts, Memory *memory, const Change *change)
{
    for (int32_t i = 0; i < doubts->list.count; i++) {
        const Doubt undone = doubts->list.items[i];
        if (undone.change.subject != change->subject || undone.change.added == change->added) continue;
        doubts->list.items[i] = doubts->list.items[--doubts->list.count];
        if (undone.scope == SCOPE_UNJUDGED) return true;
        for (i = 0; i < doubts->list.count; i++) doubts->list.items[i].scope = SCOPE_UNJUDGED;
        memory_free(memory, doubts->shadow);
        doubts->shadow = NULL;
        return true;
    }
    return doubts->list.count < MOST_DOUBTS && ARRAY_PUSH(memory, doubts->list, (Doubt){.change = *change});
}

bool doubts_update(Doubts *doubts, const Appraisal *appraisal)
{
    const Level *level = appraisal->level;
    const Solution *solution = appraisal->solution;
    for (uint64_t number = solution->version; number < level->version; number++, *appraisal->work -= WORK_STEP) {
        const Change change = level_change(level, number);
        if (change.type == CHANGE_ANYTHING || !take_in(doubts, level->memory, &change)) return false;
    }
    doubts->cheapest =
        min_float(solution->cheapest, level_least_cost(level)) * solution->passages->grid.cells_per_metre;
    doubts->openings = 0;
    doubts->weighty = false;
    for (int32_t i = 0; i < doubts->list.count; i++) {
        Doubt *doubt = &doubts->list.items[i];
        if (doubt->scope == SCOPE_UNJUDGED && !judge(doubts, appraisal, doubt)) return false;
        doubts->openings += may_open_a_way(doubt);
        doubts->weighty |= doubt->scope != SCOPE_NOBODY;
    }
    return true;
}

/* No way from the node by the changed ground can cost less than a straight line there and the best way on. */
static bool is_upstream(const Doubts *doubts, const Doubt *doubt, const Solution *solution, Vec2 at)
{
    const CellGrid tiles = solution_tiles(solution);
    const TimeRange times = solution->tile_times[cell_grid_at(&tiles, at)];
    const float by_there = vec_distance(at, box_clamp(doubt->reach, at)) * doubts->cheapest + doubt->least_time;
    return (times.least < INFINITY ? times.most : INFINITY) > by_there; /* barred ground has no times */
}

static bool concerns(const Doubts *doubts, const Doubt *doubt, const Solution *solution, Vec2 point, int32_t node)
{
    if (doubt->scope == SCOPE_NOBODY) return false;
    if (node < 0) return may_open_a_way(doubt) || box_contains(doubt->reach, point);
    /* Two dead ends may be the two ends of one way. */
    if (doubt->scope != SCOPE_UPSTREAM && (doubt->scope != SCOPE_DEAD_END || doubts->openings < 2)) return false;
    return box_contains(doubt->reach, point) ||
           is_upstream(doubts, doubt, solution, passages_position(solution->passages, node));
}

bool doubts_concern(const Doubts *doubts, const Solution *solution, const Level *level, Vec2 point, float radius)
{
    if (!doubts->weighty) return false;
    int32_t node = cell_grid_at(&solution->passages->grid, point);
    bool plain = solution->rough[node] < FLOW_HEADINGS;
    for (int32_t i = 0; plain && i < doubts->list.count; i++) plain = !box_contains(doubts->list.items[i].reach, point);
    if (!plain) node = solution_nearest_node(solution, level, point, radius);
    if (node >= 0 && in_shadow(doubts, node)) return true;
    for (int32_t i = 0; i < doubts->list.count; i++)
        if (concerns(doubts, &doubts->list.items[i], solution, point, node)) return true;
    return false;
}
