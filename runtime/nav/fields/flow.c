/* The exact look at a field, for where a cell's heading will not do. The body finds the nearest node that it can walk
 * straight to, follows the field a few nodes on from there, and makes for the farthest of those that it can see. */
#include "level/shapes/bvh.h"
#include "nav/eikonal/solution.h"

#define THERE 0.05F     /* m: near enough, to a goal that cannot be entered */
#define CLOSE_BY 0.6F   /* radii */
#define ROUGH_LOOK 1.0F /* m: a rough heading serves anyone who can follow it so far */
#define WIDEST_LOOK 4   /* cells */
enum { MOST_CANDIDATES = 32, FEWEST_TRAIL_NODES = 4, MOST_TRAIL_NODES = 8 };

typedef struct Look {
    const Solution *solution;
    const Question *question;
    const Level *level;
    Vec2 point;
    float radius;
} Look;

typedef struct Candidate {
    int32_t node;
    float distance_squared;
} Candidate;

static bool can_walk(const Look *look, Vec2 from, Vec2 to)
{
    return view_is_clear(look->level, VIEW_LIVE, from, to, look->radius, &(Work){0});
}

/* The nearest reached nodes from `inner` to `outer` metres away, in order. Returns how many. */
static int32_t gather(const Look *look, float inner, float outer, Candidate *candidates)
{
    int32_t count = 0;
    NodeScan scan = node_scan_start(look->solution->passages, box_around(look->point, outer), true);
    Vec2 at;
    for (int32_t node; (node = node_scan_next(&scan, &at)) >= 0;) {
        if (look->solution->codes[node] > CODE_LAST) continue;
        const float distance_squared = vec_distance_squared(at, look->point);
        if (distance_squared < inner * inner || distance_squared >= outer * outer) continue;
        int32_t place = count;
        for (; place > 0 && candidates[place - 1].distance_squared > distance_squared; place--)
            candidates[place] = candidates[place - 1];
        candidates[place] = (Candidate){node, distance_squared};
        count = min_int(count + 1, MOST_CANDIDATES);
    }
    return count;
}

/* -1 for none. */
static int32_t nearest_node_in_sight(const Look *look)
{
    const Passages *passages = look->solution->passages;
    /* Away from narrow gaps, none is nearer than the centre of the body's own cell. */
    const int32_t own = cell_grid_at(&passages->grid, look->point);
    if (look->solution->codes[own] <= CODE_LAST &&
        (passages->spots.count == 1 || !passages->first_in_block[cell_grid_at(&passages->blocks, look->point)]) &&
        can_walk(look, look->point, passages_position(passages, own)))
        return own;
    Candidate candidates[MOST_CANDIDATES + 1];
    for (int32_t cells = 1; cells <= WIDEST_LOOK; cells *= 2) {
        const int32_t inner = cells / 2;
        const int32_t count =
            gather(look, (float)inner * passages->grid.cell, (float)cells * passages->grid.cell, candidates);
        for (int32_t i = 0; i < count; i++)
            if (can_walk(look, look->point, passages_position(passages, candidates[i].node))) return candidates[i].node;
    }
    return -1;
}

int32_t solution_nearest_node(const Solution *solution, const Level *level, Vec2 point, float radius)
{
    return nearest_node_in_sight(&(Look){solution, NULL, level, point, radius});
}

int32_t solution_next_node(const Solution *solution, int32_t node, Vec2 *drift)
{
    const CellGrid *grid = &solution->passages->grid;
    const int32_t code = solution->codes[node];
    if (code == CODE_PASSAGE || code == CODE_NEAR_PASSAGE)
        return solution->next_nodes[passages_spot_of(solution->passages, node)];
    if (code >= CODE_SIDE)
        return cell_grid_neighbor(grid, node, code - (code < CODE_NEAR_SIDE ? CODE_SIDE : CODE_NEAR_SIDE));
    const int32_t quarter = FLOW_HEADINGS / 4;
    const float share = (float)(code % quarter) / (float)quarter;
    const Side first = code / quarter;
    const Side second = (first + 1) % SIDES;
    float *owed[] = {&drift->x, &drift->y};
    *owed[first % 2] += 1 - share;
    *owed[second % 2] += share;
    const Side side = share > 0 && *owed[second % 2] > *owed[first % 2] ? second : first;
    *owed[side % 2] -= 1;
    return cell_grid_neighbor(grid, node, side);
}

/* Where the body ends up when it walks from a last node toward the goal. */
typedef struct Landing {
    const Piece *piece;
    Vec2 at;
    float short_by;
} Landing;

static Landing land_from(const Look *look, Vec2 from)
{
    Landing best = {NULL, from, INFINITY};
    const Thicket *thicket = region_thicket(look->question->goal);
    const Box reach = box_around(from, look->solution->last_step + THERE);
    uint32_t node = 1;
    for (const Piece *piece; best.short_by > 0 && (piece = thicket_next(thicket, reach, &node));) {
        const Vec2 nearest = piece_nearest(piece, from);
        float room;
        const Vec2 at = level_move(look->level, from, nearest, look->radius, &room);
        const float short_by = vec_distance(at, nearest) > 0 ? vec_distance(at, piece_nearest(piece, at)) : 0;
        if (short_by < best.short_by) best = (Landing){piece, at, short_by};
    }
    return best;
}

static bool is_as_near_as(const Look *look, const Landing *landing)
{
    return landing->piece && landing->short_by <= look->solution->shortfall + THERE &&
           vec_distance(piece_nearest(landing->piece, look->point), look->point) <= landing->short_by + THERE &&
           (landing->short_by > 0 || landing->piece->area == 0) && can_walk(look, look->point, landing->at);
}

/* Where to make for, when the start of a leg is in sight but not its end. The start itself will do only from afar: a
 * body would overshoot it and dither. From close to the leg, it can slide past whatever is in the way. */
static Vec2 join_leg(const Look *look, Vec2 start, Vec2 end)
{
    if (!can_walk(look, start, end)) return end; /* to wait at a wall that is newer than the field */
    const float close_by = max_float(CLOSE_BY * look->radius, THERE);
    const Vec2 offset = segment_offset(start, end, look->point);
    const Vec2 foot = vec_sub(look->point, offset);
    const Vec2 ahead = vec_add(foot, vec_limit(vec_sub(end, foot), close_by));
    return vec_length(offset) < close_by || can_walk(look, look->point, ahead) ? ahead : start;
}

/* Returns false when the body is there. */
static bool follow_trail(const Look *look, int32_t node, Vec2 *out_target)
{
    const Solution *solution = look->solution;
    Vec2 trail[MOST_TRAIL_NODES + 1] = {passages_position(solution->passages, node)};
    int32_t count = 1;
    for (Vec2 drift = {0, 0}; count < MOST_TRAIL_NODES && solution->codes[node] != CODE_LAST; count++) {
        /* Links can be short, and wind back past the body. */
        if (count >= FEWEST_TRAIL_NODES && vec_distance(trail[count - 1], look->point) > solution->passages->grid.cell)
            break;
        node = solution_next_node(solution, node, &drift);
        trail[count] = passages_position(solution->passages, node);
    }
    if (solution->codes[node] == CODE_LAST) {
        const Landing landing = land_from(look, trail[count - 1]);
        if (is_as_near_as(look, &landing)) return false;
        trail[count++] = landing.at;
    }
    int32_t seen = count - 1;
    while (seen > 0 && !can_walk(look, look->point, trail[seen])) seen--;
    *out_target = seen > 0 ? trail[seen] : join_leg(look, trail[0], trail[1]);
    return true;
}

static Flow head_for(const Look *look, Vec2 target, Flow flow, Vec2 *out_direction)
{
    const Vec2 offset = vec_sub(target, look->point);
    *out_direction = vec_dot(offset, offset) > 1e-12F ? vec_unit(offset) : vec(1, 0);
    return flow;
}

/* For a body whose way is said to be short. Returns whether it can go straight, and then gives the direction too. */
static bool approach(const Look *look, Flow *out_flow, Vec2 *out_direction)
{
    const Region *goal = look->question->goal;
    const Vec2 nearest = region_nearest(goal, look->point);
    const float distance = vec_distance(nearest, look->point);
    *out_flow = distance <= FLOW_NEAR_METRES + look->solution->shortfall ? FLOW_NEAR : FLOW_ONWARD;
    if (!level_is_direct(look->level, &look->question->mask, look->point, nearest, look->radius)) return false;
    if (distance <= (region_area(goal) > 0 ? 2 * look->level->slop : THERE)) *out_flow = FLOW_AT_GOAL;
    else head_for(look, nearest, *out_flow, out_direction);
    return true;
}

Flow solution_flow(const Solution *solution, const Question *question, const Level *level, Vec2 point, float radius,
                   Vec2 *out_direction)
{
    const Look look = {solution, question, level, point, radius};
    const int32_t cell = cell_grid_at(&solution->passages->grid, point);
    const uint8_t code = solution->codes[cell];
    const bool in_near_cell = code >= CODE_NEAR_SIDE && code <= CODE_LAST;
    if (solution->rough[cell] < FLOW_HEADINGS && !in_near_cell) {
        const Vec2 direction = flow_heading(solution->rough[cell]);
        if (code < FLOW_HEADINGS || can_walk(&look, point, vec_along(point, direction, ROUGH_LOOK))) {
            *out_direction = direction;
            return FLOW_ONWARD;
        }
    }
    if (region_contains(question->goal, point) && level_allows(level, &question->mask, point)) return FLOW_AT_GOAL;
    Flow flow = FLOW_ONWARD;
    if (in_near_cell && approach(&look, &flow, out_direction)) return flow;
    const int32_t node = nearest_node_in_sight(&look);
    /* The field knows nothing of ground that an obstacle has left since. */
    if (node < 0) return code == CODE_BLOCKED && solution->version != level->version ? FLOW_PENDING : FLOW_UNREACHABLE;

    if (solution->codes[node] < CODE_NEAR_SIDE) flow = FLOW_ONWARD;
    else if (!in_near_cell && approach(&look, &flow, out_direction)) return flow;
    Vec2 target;
    return follow_trail(&look, node, &target) ? head_for(&look, target, flow, out_direction) : FLOW_AT_GOAL;
}
