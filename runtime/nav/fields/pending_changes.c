#include "nav/fields/pending_changes.h"

#include "level/shapes/region_pieces.h"
#include "level/walls/crossings.h"
#include "nav/fields/flow.h"

#define REACH_CELLS 3.0F /* beyond the body's radius; no edge or edge is longer */
enum { MOST_NODES_ASSESSED = 2048 };

void pending_changes_free(PendingChanges *pending, Memory *memory)
{
    ARRAY_FREE(memory, pending->list);
    memory_free(memory, pending->cut_nodes);
    *pending = (PendingChanges){0};
}

static bool is_reached(const FieldSolution *solution, int32_t node) { return solution->codes[node] <= CODE_LAST; }

static bool is_marked_cut(const PendingChanges *pending, int32_t node)
{
    return pending->cut_nodes && (pending->cut_nodes[node / 8] & (1U << (uint32_t)(node % 8)));
}

/* The nodes whose costs that of a reached node was worked out from. Returns how many: at most two. */
static int32_t nodes_ahead(const FieldSolution *solution, int32_t node, int32_t *out_nodes)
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

static bool is_cut(const ImpactQuery *query, int32_t node, Vec2 at)
{
    const float radius = query->spec->radius;
    *query->work -= WORK_QUERY;
    const LevelView view = view_with(VIEW_LIVE, query->spec->mask.passes);
    if (!view_fits(query->level, view, at, radius)) return true;
    int32_t ahead[2];
    for (int32_t i = nodes_ahead(query->solution, node, ahead); i-- > 0;) {
        const Vec2 next = passages_position(query->solution->passages, ahead[i]);
        if (passages_cross(query->solution->passages, node, ahead[i])) continue;
        if (!view_is_clear(query->level, view, at, next, radius, query->work)) return true;
    }
    return false;
}

typedef struct CutFlood {
    PendingChanges *pending;
    const FieldSolution *solution;
    int32_t *nodes;
    int32_t count;
} CutFlood;

static void mark_cut(CutFlood *flood, int32_t node)
{
    if (flood->count == MOST_CUT_NODES || is_marked_cut(flood->pending, node)) return;
    flood->pending->cut_nodes[node / 8] |= 1U << (uint32_t)(node % 8);
    flood->nodes[flood->count++] = node;
}

static void mark_cut_if_behind(CutFlood *flood, int32_t other, int32_t node)
{
    if (!is_reached(flood->solution, other) || is_marked_cut(flood->pending, other)) return;
    int32_t ahead[2];
    for (int32_t i = nodes_ahead(flood->solution, other, ahead); i-- > 0;)
        if (ahead[i] == node) mark_cut(flood, other);
}

static void mark_cut_behind(CutFlood *flood, int32_t node)
{
    const Passages *passages = flood->solution->passages;
    for (CellSide side = 0; side < SIDES && node < cell_grid_size(&passages->grid); side++)
        mark_cut_if_behind(flood, cell_grid_neighbor(&passages->grid, node, side), node);
    const int32_t waypoint = passages_waypoint_of(passages, node);
    for (int32_t edge = passages->waypoints.items[waypoint].first_edge; edge; edge = passages->edges.items[edge].next)
        mark_cut_if_behind(flood, passages->edges.items[edge].node, node);
}

/* Marks every node whose way runs into the new obstacle. */
static ChangeImpact assess_obstacle(PendingChanges *pending, const ImpactQuery *query, const PendingChange *item)
{
    const FieldSolution *solution = query->solution;
    if (!pending->cut_nodes)
        pending->cut_nodes = NEW(query->level->memory, uint8_t, passages_node_count(solution->passages) / 8 + 1);
    if (!pending->cut_nodes) return IMPACT_UPSTREAM;
    CutFlood flood = {pending, solution, query->queue->nodes, 0};
    bool cuts = false;
    NodeScan scan = node_scan_start(solution->passages, item->reach, true);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0;) {
        if (!is_reached(solution, node) || !is_cut(query, node, at)) continue;
        cuts = true;
        mark_cut(&flood, node);
    }
    int32_t done = 0;
    for (; done < flood.count && flood.count < MOST_CUT_NODES; done++) mark_cut_behind(&flood, flood.nodes[done]);
    *query->work -= (Work)done * WORK_NODE;
    if (flood.count < MOST_CUT_NODES) return cuts ? IMPACT_CUT_NODES : IMPACT_NONE;
    /* A later flood would stop at a part that was left unfinished. */
    for (int32_t i = 0; i < flood.count; i++)
        pending->cut_nodes[flood.nodes[i] / 8] ^= 1U << (uint32_t)(flood.nodes[i] % 8);
    return IMPACT_UPSTREAM;
}

/* An opening can shorten a way only if there is allowed ground that leads to the goal on two sides of it. */
static ChangeImpact assess_opening(const ImpactQuery *query, const PendingChange *item)
{
    const Box box = item->change.box;
    Box around = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    bool reached = false;
    NodeScan scan = node_scan_start(query->solution->passages, item->reach, true);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0;) {
        if (!is_reached(query->solution, node)) continue;
        reached = true;
        *query->work -= WORK_QUERY;
        if (level_allows(query->level, &query->spec->mask, at)) around = box_union(around, (Box){at, at});
    }
    if (level_has_floors(query->level)) return IMPACT_UPSTREAM; /* it may have uncovered a crossing */
    if (!reached) return IMPACT_LOCAL;
    return box_overlaps(around, box) ? IMPACT_UPSTREAM : IMPACT_DEAD_END;
}

static bool area_has_effect(const PendingChanges *pending, const ImpactQuery *query, const LevelChange *change)
{
    const AreaMask *mask = &query->spec->mask;
    /* Plain ground that is laid over cheap ground makes it dearer. */
    return change->cost != 1 || pending->cheapest < query->solution->passages->grid.cells_per_metre ||
           keys_include(mask->only, mask->only_count, change->key) ||
           keys_include(mask->avoid, mask->avoid_count, change->key);
}

/* There it may move the nodes that the field starts from. */
static bool is_by_goal(const ImpactQuery *query, Box reach)
{
    *query->work -= WORK_QUERY;
    const Box near = box_grow(reach, query->solution->shortfall);
    return bvh_next(region_bvh(query->spec->goal), near, &(uint32_t){1}) != NULL;
}

static float least_time_in(const ImpactQuery *query, Box box)
{
    const CellGrid chunks = solution_chunks(query->solution);
    const CellSpan rows = cell_grid_rows(&chunks, box.low.y, box.high.y);
    const CellSpan columns = cell_grid_columns(&chunks, box.low.x, box.high.x);
    float least = INFINITY;
    for (int32_t row = rows.first; row <= rows.last; row++)
        for (int32_t column = columns.first; column <= columns.last; column++, --*query->work)
            least = min_float(least, query->solution->chunk_times[row * chunks.width + column].least);
    return least;
}

/* Returns false if it affects everybody. */
static bool assess(PendingChanges *pending, const ImpactQuery *query, PendingChange *item)
{
    const LevelChange *change = &item->change;
    const float cell = query->solution->passages->grid.cell;
    item->reach = box_grow(change->box, query->spec->radius + REACH_CELLS * cell);
    item->impact = IMPACT_NONE;
    if (change->type == CHANGE_AREA && !area_has_effect(pending, query, change)) return true;
    if (is_by_goal(query, item->reach)) return false;

    const Vec2 size = vec_sub(item->reach.high, item->reach.low);
    item->least_time = least_time_in(query, item->reach);
    if (change->type != CHANGE_OBSTACLE || size.x * size.y > MOST_NODES_ASSESSED * cell * cell)
        item->impact = IMPACT_UPSTREAM;
    else item->impact = change->added ? assess_obstacle(pending, query, item) : assess_opening(query, item);
    return true;
}

static bool may_open_a_way(const PendingChange *item)
{
    return item->impact >= IMPACT_DEAD_END && (item->change.type == CHANGE_AREA || !item->change.added);
}

/* A change that undoes an earlier one takes it off the list, and the others are assessed again. */
static bool add_change(PendingChanges *pending, Memory *memory, const LevelChange *change)
{
    for (int32_t i = 0; i < pending->list.count; i++) {
        const PendingChange undone = pending->list.items[i];
        if (undone.change.subject != change->subject || undone.change.added == change->added) continue;
        pending->list.items[i] = pending->list.items[--pending->list.count];
        if (undone.impact == IMPACT_UNKNOWN) return true;
        for (i = 0; i < pending->list.count; i++) pending->list.items[i].impact = IMPACT_UNKNOWN;
        memory_free(memory, pending->cut_nodes);
        pending->cut_nodes = NULL;
        return true;
    }
    return pending->list.count < MOST_PENDING_CHANGES &&
           ARRAY_PUSH(memory, pending->list, (PendingChange){.change = *change});
}

bool pending_changes_update(PendingChanges *pending, const ImpactQuery *query)
{
    const Level *level = query->level;
    const FieldSolution *solution = query->solution;
    for (uint64_t number = solution->version; number < level->version; number++, *query->work -= WORK_STEP) {
        const LevelChange change = level_change(level, number);
        if (!change_matters(&change, &query->spec->mask)) continue;
        if (change.type == CHANGE_ANYTHING || change.type == CHANGE_CROSSING ||
            !add_change(pending, level->memory, &change))
            return false;
    }
    pending->cheapest =
        min_float(solution->cheapest, level_least_cost(level)) * solution->passages->grid.cells_per_metre;
    /* Across floors, distance in the level is no bound on the length of a way. */
    if (level_has_floors(level)) pending->cheapest = 0;
    pending->openings = 0;
    pending->affects_anyone = false;
    for (int32_t i = 0; i < pending->list.count; i++) {
        PendingChange *item = &pending->list.items[i];
        if (item->impact == IMPACT_UNKNOWN && !assess(pending, query, item)) return false;
        pending->openings += may_open_a_way(item);
        pending->affects_anyone |= item->impact != IMPACT_NONE;
    }
    return true;
}

/* No way from the node by the changed ground can cost less than a straight line there and the best way on. */
static bool is_upstream(const PendingChanges *pending, const PendingChange *item, const FieldSolution *solution,
                        Vec2 at)
{
    const CellGrid chunks = solution_chunks(solution);
    const ChunkTimes times = solution->chunk_times[cell_grid_at(&chunks, at)];
    const float by_there = vec_distance(at, box_clamp(item->reach, at)) * pending->cheapest + item->least_time;
    return (times.least < INFINITY ? times.most : INFINITY) > by_there; /* barred ground has no times */
}

static bool affects(const PendingChanges *pending, const PendingChange *item, const FieldSolution *solution, Vec2 point,
                    int32_t node)
{
    if (item->impact == IMPACT_NONE) return false;
    if (node < 0) return may_open_a_way(item) || box_contains(item->reach, point);
    /* Two dead ends may be the two ends of one way. */
    if (item->impact != IMPACT_UPSTREAM && (item->impact != IMPACT_DEAD_END || pending->openings < 2)) return false;
    return box_contains(item->reach, point) ||
           is_upstream(pending, item, solution, passages_position(solution->passages, node));
}

bool pending_changes_affect(const PendingChanges *pending, const FieldSolution *solution, const Level *level,
                            Vec2 point, float radius)
{
    if (!pending->affects_anyone) return false;
    int32_t node = cell_grid_at(&solution->passages->grid, point);
    bool plain = solution->rough[node] < FLOW_HEADINGS;
    for (int32_t i = 0; plain && i < pending->list.count; i++)
        plain = !box_contains(pending->list.items[i].reach, point);
    if (!plain) node = solution_nearest_node(solution, level, point, radius);
    if (node >= 0 && is_marked_cut(pending, node)) return true;
    for (int32_t i = 0; i < pending->list.count; i++)
        if (affects(pending, &pending->list.items[i], solution, point, node)) return true;
    return false;
}
