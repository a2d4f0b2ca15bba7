/* The body finds the nearest node that it can walk
 * straight to, follows the field a few nodes on from there, and makes for the farthest of those that it can see. */
#include "nav/fields/flow.h"

#include "level/shapes/region_pieces.h"
#include "level/walls/crossings.h"
#include "level/walls/gates.h"

#define ARRIVAL_TOLERANCE 0.05F /* m: near enough, to a goal that cannot be entered */
#define CLOSE_BY 0.6F           /* radii */
#define ROUGH_LOOK_AHEAD 1.0F   /* m: a rough heading serves anyone who can follow it so far */
#define WIDEST_SEARCH 4         /* cells */
enum { MOST_CANDIDATES = 32, FEWEST_TRAIL_NODES = 4, MOST_TRAIL_NODES = 8 };

typedef struct FlowQuery {
    const FieldSolution *solution;
    const FieldSpec *spec;
    const Level *level;
    Vec2 point;
    float radius;
} FlowQuery;

typedef struct NodeCandidate {
    int32_t node;
    float distance_squared;
} NodeCandidate;

static bool can_walk(const FlowQuery *query, Vec2 from, Vec2 to)
{
    return view_is_clear(query->level, VIEW_LIVE, from, to, query->radius, &(Work){0});
}

/* The nearest reached nodes from `inner` to `outer` metres away, in order. Returns how many. */
static int32_t gather(const FlowQuery *query, float inner, float outer, NodeCandidate *candidates)
{
    int32_t count = 0;
    NodeScan scan = node_scan_start(query->solution->passages, box_around(query->point, outer), true);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0;) {
        if (query->solution->codes[node] > CODE_LAST) continue;
        const float distance_squared = vec_distance_squared(at, query->point);
        if (distance_squared < inner * inner || distance_squared >= outer * outer) continue;
        int32_t place = count;
        for (; place > 0 && candidates[place - 1].distance_squared > distance_squared; place--)
            candidates[place] = candidates[place - 1];
        candidates[place] = (NodeCandidate){node, distance_squared};
        count = min_int(count + 1, MOST_CANDIDATES);
    }
    return count;
}

/* A node that only just touches a gate has paid half of its toll, unlike a body beside it. */
static bool can_start_from(const FlowQuery *query, int32_t node, bool shuns_tolls)
{
    const Passages *passages = query->solution->passages;
    const Vec2 at = passages_position(passages, node);
    if (!can_walk(query, query->point, at)) return false;
    if (!shuns_tolls) return true;
    const LevelView tolls = view_with(VIEW_TOLLS, passages->toll_view & ~(LevelView)VIEW_SETTLED_TOLLS);
    return view_toll_at(query->level, tolls, at, passages->radius - query->level->slop) == 0 ||
           view_toll_at(query->level, tolls, query->point, 0.9F * query->radius) > 0;
}

static int32_t nearest_start(const FlowQuery *query, bool shuns_tolls)
{
    const Passages *passages = query->solution->passages;
    /* Away from narrow gaps, none is nearer than the centre of the body's own cell. */
    const int32_t own = cell_grid_at(&passages->grid, query->point);
    if (query->solution->codes[own] <= CODE_LAST &&
        (passages->waypoints.count == 1 || !passages->first_in_block[cell_grid_at(&passages->blocks, query->point)]) &&
        can_start_from(query, own, shuns_tolls))
        return own;
    NodeCandidate candidates[MOST_CANDIDATES + 1];
    for (int32_t cells = 1; cells <= WIDEST_SEARCH; cells *= 2) {
        const int32_t inner = cells / 2;
        const int32_t count =
            gather(query, (float)inner * passages->grid.cell, (float)cells * passages->grid.cell, candidates);
        for (int32_t i = 0; i < count; i++)
            if (can_start_from(query, candidates[i].node, shuns_tolls)) return candidates[i].node;
    }
    return -1;
}

/* -1 for none. */
static int32_t nearest_node_in_sight(const FlowQuery *query)
{
    const int32_t node = query->solution->passages->toll_view ? nearest_start(query, true) : -1;
    return node >= 0 ? node : nearest_start(query, false);
}

int32_t solution_nearest_node(const FieldSolution *solution, const Level *level, Vec2 point, float radius)
{
    return nearest_node_in_sight(&(FlowQuery){solution, NULL, level, point, radius});
}

int32_t solution_next_node(const FieldSolution *solution, int32_t node, Vec2 *drift)
{
    const CellGrid *grid = &solution->passages->grid;
    const int32_t code = solution->codes[node];
    if (code == CODE_PASSAGE || code == CODE_NEAR_PASSAGE)
        return solution->next_nodes[passages_waypoint_of(solution->passages, node)];
    if (code >= CODE_SIDE)
        return cell_grid_neighbor(grid, node, code - (code < CODE_NEAR_SIDE ? CODE_SIDE : CODE_NEAR_SIDE));
    const int32_t quarter = FLOW_HEADINGS / 4;
    const float share = (float)(code % quarter) / (float)quarter;
    const CellSide first = code / quarter;
    const CellSide second = (first + 1) % SIDES;
    float *owed[] = {&drift->x, &drift->y};
    *owed[first % 2] += 1 - share;
    *owed[second % 2] += share;
    const CellSide side = share > 0 && *owed[second % 2] > *owed[first % 2] ? second : first;
    *owed[side % 2] -= 1;
    return cell_grid_neighbor(grid, node, side);
}

/* Where the body ends up when it walks from a last node toward the goal. */
typedef struct GoalApproach {
    const Piece *piece;
    Vec2 at;
    float short_by;
} GoalApproach;

static GoalApproach approach_from(const FlowQuery *query, Vec2 from)
{
    GoalApproach best = {NULL, from, INFINITY};
    const Bvh *bvh = region_bvh(query->spec->goal);
    const Box reach = box_around(from, query->solution->last_step + ARRIVAL_TOLERANCE);
    uint32_t node = 1;
    for (const Piece *piece; best.short_by > 0 && (piece = bvh_next(bvh, reach, &node));) {
        const Vec2 nearest = piece_nearest(piece, from);
        float clearance;
        const Vec2 at = level_move(query->level, from, nearest, query->radius, &clearance);
        const float short_by = vec_distance(at, nearest) > 0 ? vec_distance(at, piece_nearest(piece, at)) : 0;
        if (short_by < best.short_by) best = (GoalApproach){piece, at, short_by};
    }
    return best;
}

static bool is_as_near_as(const FlowQuery *query, const GoalApproach *end)
{
    return end->piece && end->short_by <= query->solution->shortfall + ARRIVAL_TOLERANCE &&
           vec_distance(piece_nearest(end->piece, query->point), query->point) <= end->short_by + ARRIVAL_TOLERANCE &&
           (end->short_by > 0 || end->piece->area == 0) && can_walk(query, query->point, end->at);
}

/* Where to make for, when the start of a leg is in sight but not its end. The start itself will do only from afar: a
 * body would overshoot it and dither. From close to the leg, it can slide past whatever is in the way. */
static Vec2 join_leg(const FlowQuery *query, Vec2 start, Vec2 end)
{
    if (!can_walk(query, start, end)) return end; /* to wait at a wall that is newer than the field */
    const float close_by = max_float(CLOSE_BY * query->radius, ARRIVAL_TOLERANCE);
    const Vec2 offset = segment_offset(start, end, query->point);
    const Vec2 foot = vec_sub(query->point, offset);
    const Vec2 ahead = vec_add(foot, vec_limit(vec_sub(end, foot), close_by));
    return vec_length(offset) < close_by || can_walk(query, query->point, ahead) ? ahead : start;
}

/* Returns false when the body is there. */
static bool follow_trail(const FlowQuery *query, int32_t node, Vec2 *out_target)
{
    const FieldSolution *solution = query->solution;
    Vec2 trail[MOST_TRAIL_NODES + 1] = {passages_position(solution->passages, node)};
    int32_t count = 1;
    Vec2 shift = {0, 0}; /* of the seams so far, past which this floor has a copy of the ground */
    for (Vec2 drift = {0, 0}; count < MOST_TRAIL_NODES && solution->codes[node] != CODE_LAST; count++) {
        /* Edges can be short, and wind back past the body. */
        if (count >= FEWEST_TRAIL_NODES && vec_distance(trail[count - 1], query->point) > solution->passages->grid.cell)
            break;
        const int32_t next = solution_next_node(solution, node, &drift);
        const Vec2 at = passages_position(solution->passages, next);
        if (passages_cross(solution->passages, node, next)) {
            if (vec_distance(level_real_position(query->level, at),
                             level_real_position(query->level, vec_add(trail[count - 1], shift))) > ARRIVAL_TOLERANCE) {
                trail[count] = trail[count - 1];
                count++;
                break;
            }
            shift = vec_sub(at, trail[count - 1]);
        }
        node = next;
        trail[count] = vec_sub(at, shift);
    }
    if (solution->codes[node] == CODE_LAST && vec_is_zero(shift)) {
        const GoalApproach end = approach_from(query, trail[count - 1]);
        if (is_as_near_as(query, &end)) return false;
        trail[count++] = end.at;
    }
    int32_t seen = count - 1;
    while (seen > 0 && !can_walk(query, query->point, trail[seen])) seen--;
    *out_target = seen > 0 ? trail[seen] : join_leg(query, trail[0], trail[1]);
    return true;
}

static Flow head_for(const FlowQuery *query, Vec2 target, Flow flow, Vec2 *out_direction)
{
    const Vec2 offset = vec_sub(target, query->point);
    *out_direction = vec_dot(offset, offset) > 1e-12F ? vec_unit(offset) : vec(1, 0);
    return flow;
}

/* For a body whose way is said to be short. Returns whether it can go straight, and then gives the direction too. */
static bool approach(const FlowQuery *query, Flow *out_flow, Vec2 *out_direction)
{
    const Region *goal = query->spec->goal;
    const Vec2 nearest = region_nearest(goal, query->point);
    const float distance = vec_distance(nearest, query->point);
    *out_flow = distance <= FLOW_NEAR_METRES + query->solution->shortfall ? FLOW_NEAR : FLOW_ONWARD;
    if (!level_is_direct(query->level, &query->spec->mask, query->point, nearest, query->radius)) return false;
    if (distance <= (region_area(goal) > 0 ? 2 * query->level->slop : ARRIVAL_TOLERANCE)) *out_flow = FLOW_AT_GOAL;
    else head_for(query, nearest, *out_flow, out_direction);
    return true;
}

Flow solution_flow(const FieldSolution *solution, const FieldSpec *spec, const Level *level, Vec2 point, float radius,
                   Vec2 *out_direction)
{
    const FlowQuery query = {solution, spec, level, point, radius};
    const int32_t cell = cell_grid_at(&solution->passages->grid, point);
    const uint8_t code = solution->codes[cell];
    const bool in_near_cell = code >= CODE_NEAR_SIDE && code <= CODE_LAST;
    if (solution->rough[cell] < FLOW_HEADINGS && !in_near_cell) {
        const Vec2 direction = flow_heading(solution->rough[cell]);
        if (code < FLOW_HEADINGS || can_walk(&query, point, vec_along(point, direction, ROUGH_LOOK_AHEAD))) {
            *out_direction = direction;
            return FLOW_ONWARD;
        }
    }
    if (region_contains(spec->goal, point) && level_allows(level, &spec->mask, point)) return FLOW_AT_GOAL;
    Flow flow = FLOW_ONWARD;
    if (in_near_cell && approach(&query, &flow, out_direction)) return flow;
    const int32_t node = nearest_node_in_sight(&query);
    /* The field knows nothing of ground that an obstacle has left since. */
    if (node < 0) return code == CODE_BLOCKED && solution->version != level->version ? FLOW_PENDING : FLOW_UNREACHABLE;

    if (solution->codes[node] < CODE_NEAR_SIDE) flow = FLOW_ONWARD;
    else if (!in_near_cell && approach(&query, &flow, out_direction)) return flow;
    Vec2 target;
    return follow_trail(&query, node, &target) ? head_for(&query, target, flow, out_direction) : FLOW_AT_GOAL;
}

/* Only each chunk's range of costs is kept, and a wall may run through a chunk. But each on the trail gives a
 * lower bound, and the best of a few is close. */
float solution_cost_left(const FieldSolution *solution, const Level *level, Vec2 point, float radius)
{
    enum { TRAIL_NODES = 8 * CHUNK_CELLS };
    int32_t node = solution_nearest_node(solution, level, point, radius);
    if (node < 0) return INFINITY;
    const CellGrid chunks = solution_chunks(solution);
    const float cell = solution->passages->grid.cell;
    float cost = 0;
    Vec2 drift = {0, 0};
    for (int32_t i = 0; i < TRAIL_NODES && solution->codes[node] <= CODE_LAST; i++) {
        const Vec2 at = passages_position(solution->passages, node);
        const ChunkTimes range = solution->chunk_times[cell_grid_at(&chunks, at)];
        const float walked = vec_distance(at, point);
        if (solution->codes[node] == CODE_LAST) return max_float(cost, walked);
        if (range.least == INFINITY) return INFINITY;
        cost = max_float(cost, walked + range.least * cell);
        const int32_t next = solution_next_node(solution, node, &drift);
        if (passages_cross(solution->passages, node, next)) break;
        node = next;
    }
    return cost;
}

/* Only the edges that pay a toll touch a gate, so those who pass close by one are not mistaken for those who wait. */
int32_t solution_gate_ahead(const FieldSolution *solution, const FieldSpec *spec, const Level *level, Vec2 point,
                            float radius, float reach)
{
    int32_t node = solution_nearest_node(solution, level, point, radius);
    if (node < 0) return NO_GATE;
    Vec2 from = passages_position(solution->passages, node);
    Vec2 drift = {0, 0};
    for (float left = reach + vec_distance(point, from); left > 0;) {
        if (solution->codes[node] == CODE_LAST)
            return level_gate_on_line(level, &spec->mask, from, region_nearest(spec->goal, from), 0);
        const int32_t before = node;
        node = solution_next_node(solution, node, &drift);
        if (passages_cross(solution->passages, before, node)) return NO_GATE;
        const Vec2 to = passages_position(solution->passages, node);
        const int32_t gate = level_gate_on_line(level, &spec->mask, from, to, radius);
        if (gate != NO_GATE || solution->codes[node] > CODE_LAST) return gate;
        left -= max_float(vec_distance(from, to), ARRIVAL_TOLERANCE);
        from = to;
    }
    return NO_GATE;
}

bool solution_crossing_ahead(const FieldSolution *solution, const Level *level, Vec2 point, float radius, float reach,
                             Vec2 out_ends[2])
{
    int32_t node = solution_nearest_node(solution, level, point, radius);
    out_ends[1] = point;
    for (Vec2 drift = {0, 0}; node >= 0 && solution->codes[node] < CODE_LAST && reach > 0;) {
        const int32_t next = solution_next_node(solution, node, &drift);
        out_ends[0] = passages_position(solution->passages, node);
        out_ends[1] = passages_position(solution->passages, next);
        if (passages_cross(solution->passages, node, next)) return true;
        reach -= max_float(vec_distance(out_ends[0], out_ends[1]), ARRIVAL_TOLERANCE);
        node = next;
    }
    return false;
}
