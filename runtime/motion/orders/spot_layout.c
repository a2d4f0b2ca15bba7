#include "motion/orders/spot_layout.h"

#include "base/core/heap.h"
#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"

static const float ROW_PITCH = 0.866F; /* pitches; also the least that a step of the lattice gains in a straight line */
static const float JITTER = 0.025F;    /* m, so that a crowd does not look like a crystal */
static const float LEAST_GAP = 0.06F;  /* m between two bodies on their spots; more than contacts reach */
static const float DRAWN_IN = 0.85F;   /* pitches from the target's edge, within which a spot moves onto it */
static const float DRAWN_LATER = 2;    /* m that such a spot counts as deeper, so that the lattice packs first */
static const float COVERING = 0.62F;   /* pitches: every point is this near a node */
static const float WIDEST_DOOR = 5.0F; /* m */
static const float PASSAGE = 3.0F;     /* pitches: nobody stands in anything narrower */
static const float DOOR_DETOUR = 1.5F; /* radii of the crowd that a door counts as, so that this side fills first */
static const float OPENS_OUT = 0.65F;  /* widths of a door: the clearance one width before or behind it */
static const float DOOR_AISLE = 0.6F;  /* m left free on either side of a door */
static const float QUEUE_AISLE = 0.65F;   /* m left free beside a queue */
static const float INSIDE_FIRST = 0.001F; /* scales the depth of those inside, to put them before all others */
static const float ROUND_CROWD = 0.3F;    /* m of depth that a m of walking to a ray counts as */
static const float ALONG_RIM = 0.12F;     /* m of depth that a m along the rim counts as */

enum { FEWEST_LOCAL_NODES = 256, LOCAL_NODES_PER_SPOT = 2, RAYS = 6 };
enum { FEWEST_NODES = 1024, NODES_PER_SPOT = 8, PUSHES_PER_NODE = 12, NUDGES = 2, MOST_QUEUES = 8, MOST_DOORS = 16 };

typedef struct Flood {
    SpotLayout *layout;
    SpotRequest request;
    const Level *level;
    Vec2 origin; /* of the lattice */
    float pitch, crowd_radius;
    int32_t most_nodes;
    const GoalRules *queues[MOST_QUEUES];
    int32_t queue_count;
    Wall doors[MOST_DOORS]; /* from post to post */
    int32_t door_count;
    int32_t well_inside; /* of the spots that it has laid: inside, and out of the way */
} Flood;

void spot_layout_free(SpotLayout *layout, Memory *memory)
{
    ARRAY_FREE(memory, layout->taken);
    ARRAY_FREE(memory, layout->buckets);
    ARRAY_FREE(memory, layout->nodes);
    ARRAY_FREE(memory, layout->node_table);
    ARRAY_FREE(memory, layout->heap);
    ARRAY_FREE(memory, layout->spots);
}

static int32_t power_of_two_from(int32_t least)
{
    int32_t size = 64;
    while (size < least) size *= 2;
    return size;
}

bool spot_layout_reserve(SpotLayout *layout, Memory *memory, int32_t claims)
{
    const int32_t nodes = FEWEST_NODES + NODES_PER_SPOT * claims;
    return ARRAY_RESERVE(memory, layout->buckets, power_of_two_from(2 * claims)) &&
           ARRAY_RESERVE(memory, layout->taken, 2 * claims) && ARRAY_RESERVE(memory, layout->spots, 2 * claims) &&
           ARRAY_EXTEND(memory, layout->nodes, nodes) && ARRAY_EXTEND(memory, layout->heap, PUSHES_PER_NODE * nodes) &&
           ARRAY_EXTEND(memory, layout->node_table, power_of_two_from(nodes + nodes / 4));
}

static uint32_t cell_hash(int32_t column, int32_t row)
{
    const uint32_t mixed = (uint32_t)column * 0x9E3779B1U + (uint32_t)row * 0x85EBCA77U;
    return (mixed ^ mixed >> 15U) * 0x2C1B3C6DU >> 4U;
}

/* ---- What is taken ---- */

static int32_t *bucket_at(const SpotLayout *layout, int32_t column, int32_t row)
{
    return &layout->buckets.items[cell_hash(column, row) & (uint32_t)(layout->buckets.count - 1)];
}

static int32_t bucket_step(const SpotLayout *layout, float metres)
{
    return (int32_t)floorf(metres / layout->bucket_width);
}

bool spot_layout_begin(SpotLayout *layout, Memory *memory, int32_t count, float widest)
{
    const int32_t size = power_of_two_from(2 * count);
    if (!ARRAY_RESERVE(memory, layout->buckets, size)) return false;
    memset(layout->buckets.items, 0, (size_t)size * sizeof(int32_t));
    layout->buckets.count = size;
    layout->bucket_width = 2 * spot_pitch(widest);
    layout->taken.count = 0;
    return true;
}

bool spot_layout_take(SpotLayout *layout, Memory *memory, Vec2 at, float radius)
{
    int32_t *bucket = bucket_at(layout, bucket_step(layout, at.x), bucket_step(layout, at.y));
    if (!ARRAY_PUSH(memory, layout->taken, ((TakenSpot){at, radius, NO_HOLDER, *bucket}))) return false;
    *bucket = layout->taken.count;
    return true;
}

/* Whoever reaches farthest into a spot. */
typedef struct Overlap {
    const Flood *flood;
    Vec2 spot, other;
    float depth;   /* m */
    int32_t taken; /* or -1 for a bystander */
} Overlap;

static void note_overlap(Overlap *overlap, Vec2 other, float radius, int32_t taken)
{
    const float depth =
        overlap->flood->request.standing_radius + radius + LEAST_GAP - vec_distance(other, overlap->spot);
    /* Ties go by place, since the order in which spots were taken differs after a restore. */
    const bool wins_tie = depth > 0 && depth == overlap->depth &&
                          (other.x != overlap->other.x ? other.x < overlap->other.x : other.y < overlap->other.y);
    if (depth > overlap->depth || wins_tie) *overlap = (Overlap){overlap->flood, overlap->spot, other, depth, taken};
}

static bool note_bystander(void *context, int32_t slot, Vec2 position)
{
    Overlap *overlap = context;
    const SpotRequest *request = &overlap->flood->request;
    const Agent *other = &request->crowd->agents[slot];
    const Order *order = &other->order;
    if (!order_is_walking(order) && !(order->target == request->agent->order.target && order_claims_spot(order)))
        note_overlap(overlap, order->has_spot && !other->body ? order->spot : position, agent_radius(other), -1);
    return true;
}

static Overlap overlap_at(const Flood *flood, Vec2 spot)
{
    const SpotLayout *layout = flood->layout;
    const Crowd *crowd = flood->request.crowd;
    Overlap overlap = {flood, spot, .depth = 0, .taken = -1};
    const int32_t column = bucket_step(layout, spot.x - 0.5F * layout->bucket_width);
    const int32_t row = bucket_step(layout, spot.y - 0.5F * layout->bucket_width);
    for (int32_t corner = 0; corner < 4; corner++)
        for (int32_t i = *bucket_at(layout, column + corner % 2, row + corner / 2); i;) {
            const TakenSpot *taken = &layout->taken.items[i - 1];
            if (taken->radius >= 0) note_overlap(&overlap, taken->at, taken->radius, i - 1);
            i = taken->next;
        }
    /* The background passes through bystanders anyway, and is costly to search. */
    if (overlap.depth == 0 && flood->request.agent->tier != THRONG_TIER_BACKGROUND)
        crowd_visit(crowd, box_around(spot, flood->request.standing_radius + crowd_widest(crowd) + LEAST_GAP),
                    note_bystander, &overlap);
    return overlap;
}

/* ---- The ground ---- */

static Vec2 slide(const Flood *flood, Vec2 from, Vec2 to)
{
    float clearance;
    return level_move(flood->level, from, to, flood->request.radius, &clearance);
}

static bool is_allowed(const Flood *flood, Vec2 point)
{
    const AreaMask *mask = &flood->request.agent->profile->mask;
    return !mask_is_restricted(mask) || level_allows(flood->level, mask, point);
}

static Vec2 nearest_of_target(const Flood *flood, Vec2 from)
{
    return target_nearest(flood->request.crowd, flood->request.agent->order.target, from);
}

static float distance_outside(const Flood *flood, Vec2 point)
{
    return vec_distance(point, nearest_of_target(flood, point)) - max_float(flood->request.reach, 0);
}

static bool is_inside(const Flood *flood, Vec2 spot)
{
    const Vec2 nearest = nearest_of_target(flood, spot);
    const float gap = vec_distance(spot, nearest);
    return flood->request.reach >= 0 && gap <= flood->request.reach + (flood->request.reach > 0 ? 0.03F : 1e-3F) &&
           (gap == 0 || has_clear_line(flood->level, spot, nearest));
}

/* A thin shape, a wall or a short range may lie between the nodes. */
static Vec2 draw_into_target(const Flood *flood, Vec2 at)
{
    const Order *order = &flood->request.agent->order;
    const Vec2 offset = vec_sub(nearest_of_target(flood, at), at);
    const float outside = vec_length(offset) - flood->request.reach;
    if (flood->request.reach < 0 || outside > DRAWN_IN * flood->pitch) return at;
    Vec2 spot = vec_add(at, vec_limit(offset, max_float(outside, 0)));
    if (flood->request.reach == 0 && target_has_region(order->target))
        spot = away_from_edge(order->target->region, spot);
    if (vec_distance_squared(spot, at) > 0) spot = slide(flood, at, spot);
    return is_allowed(flood, spot) && is_inside(flood, spot) ? spot : at;
}

/* Whether the step goes through a gap between two walls that the crowd could block. */
static bool crosses_gap(const Flood *flood, const LatticeNode *from, Vec2 to, Wall *out_gap)
{
    const float widest = min_float(WIDEST_DOOR, 2 * flood->crowd_radius);
    if (from->clearance > 0.5F * widest + flood->pitch) return false;
    const Vec2 middle = vec_lerp(from->at, to, 0.5F);
    const SideWalls walls = level_side_walls(flood->level, middle, vec_sub(to, from->at), widest);
    *out_gap = (Wall){vec_add(middle, walls.left), vec_add(middle, walls.right), 0};
    return vec_distance(walls.left, walls.right) < widest &&
           vec_dot(vec_unit(walls.left), vec_unit(walls.right)) < -0.1F &&
           segments_cross(from->at, to, out_gap->a, out_gap->b);
}

static bool opens_out(const Flood *flood, Wall gap)
{
    const Vec2 middle = vec_lerp(gap.a, gap.b, 0.5F);
    const Vec2 across = vec_right(vec_sub(gap.b, gap.a));
    const Vec2 sides[] = {vec_add(middle, across), vec_sub(middle, across)};
    for (int32_t i = 0; i < COUNT_OF(sides); i++)
        if (level_fits(flood->level, sides[i], OPENS_OUT * vec_length(across)) &&
            level_in_sight(flood->level, middle, sides[i]))
            return true;
    return false;
}

static bool is_in_door(const Flood *flood, const Wall *door, Vec2 spot)
{
    return wall_distance(door, spot) < flood->request.radius + DOOR_AISLE;
}

/* The flood has laid spots right up to a door by the time that it finds it, and takes those back. */
static void keep_door_free(Flood *flood, Wall door)
{
    SpotLayout *layout = flood->layout;
    for (int32_t i = 0; i < flood->door_count; i++)
        if (is_in_door(flood, &flood->doors[i], vec_lerp(door.a, door.b, 0.5F))) return;
    if (flood->door_count == MOST_DOORS) return;
    flood->doors[flood->door_count++] = door;
    int32_t kept = 0;
    for (int32_t i = 0; i < layout->spots.count; i++) {
        LaidSpot spot = layout->spots.items[i];
        const bool in_door = !spot.in_the_way && is_in_door(flood, &door, spot.at);
        spot.in_the_way |= in_door;
        flood->well_inside -= in_door && spot.inside;
        if (in_door && !spot.inside) layout->taken.items[spot.taken].radius = -1;
        else layout->spots.items[kept++] = spot;
    }
    layout->spots.count = kept;
}

static void list_queues(Flood *flood)
{
    const Things *things = flood->request.crowd->things;
    for (int32_t i = 0; i < things->lists[THRONG_THING_GOAL].count && flood->queue_count < MOST_QUEUES; i++) {
        const GoalRules *rules = things->lists[THRONG_THING_GOAL].items[i]->rules;
        if (rules && rules->point_count > 0 && queue_distance(rules, flood->request.seed) < 2 * flood->crowd_radius + 1)
            flood->queues[flood->queue_count++] = rules;
    }
}

static bool is_in_the_way(const Flood *flood, const LatticeNode *node)
{
    const Floors *floors = flood->request.crowd->floors;
    if (floors && floors_is_by_seam(floors, node->spot, flood->request.radius)) return true;
    for (int32_t i = 0; i < flood->queue_count; i++)
        if (queue_distance(flood->queues[i], node->spot) < flood->request.radius + QUEUE_AISLE) return true;
    for (int32_t i = 0; i < flood->door_count; i++)
        if (is_in_door(flood, &flood->doors[i], node->spot)) return true;
    return node->in_passage;
}

/* ---- The flood ---- */

static float priority_of(const LatticeNode *node)
{
    const bool drawn_in = vec_distance_squared(node->at, node->spot) > EDGE_MARGIN * EDGE_MARGIN;
    return node->inside ? INSIDE_FIRST * (node->depth + (drawn_in ? DRAWN_LATER : 0)) - 1 : node->depth;
}

static void open_node(SpotLayout *layout, int32_t node)
{
    heap_push(layout->heap.items, &layout->heap.count, sort_key(priority_of(&layout->nodes.items[node]), node));
}

/* Its number, counted from 1, or where to put that. */
static int32_t *node_entry(const SpotLayout *layout, int32_t column, int32_t row)
{
    for (uint32_t at = cell_hash(column, row);; at++) {
        int32_t *entry = &layout->node_table.items[at & (uint32_t)(layout->node_table.count - 1)];
        if (!*entry || (layout->nodes.items[*entry - 1].column == column && layout->nodes.items[*entry - 1].row == row))
            return entry;
    }
}

static Vec2 lattice_point(const Flood *flood, int32_t column, int32_t row)
{
    const uint32_t bits = cell_hash(row, column);
    const Vec2 jitter = vec((float)(bits >> 8U & 255U) / 127.5F - 1, (float)(bits >> 16U & 255U) / 127.5F - 1);
    const Vec2 offset = vec((float)column + 0.5F * (float)row, ROW_PITCH * (float)row);
    return vec_along(vec_along(flood->origin, offset, flood->pitch), jitter, JITTER);
}

static LatticeNode make_node(const Flood *flood, Vec2 at, int32_t column, int32_t row)
{
    LatticeNode node = {at, draw_into_target(flood, at), column, row, .depth = INFINITY};
    node.inside = is_inside(flood, node.spot);
    level_clearances(flood->level, &at, 1, &node.clearance);
    return node;
}

static float depth_at_rim(const Flood *flood, Vec2 at)
{
    const Vec2 seed = flood->request.seed;
    return distance_outside(flood, at) - distance_outside(flood, seed) + ALONG_RIM * vec_distance(at, seed);
}

/* Walking distance on a lattice is too short in most directions, so the straight distance stands in for it in the open.
 */
static void relax(Flood *flood, const LatticeNode *from, int32_t index)
{
    LatticeNode *node = &flood->layout->nodes.items[index];
    const float step = vec_distance(from->at, node->at);
    float depth = (from->inside == node->inside ? from->depth : 0) + ROW_PITCH * step;
    if (node->inside) depth = max_float(depth, vec_distance(node->at, flood->request.seed));
    else if (flood->request.at_rim) depth = depth_at_rim(flood, node->at);
    else depth = max_float(depth, distance_outside(flood, node->at));
    if (depth >= node->depth) return;
    if (from->clearance < step + flood->request.radius &&
        level_sweep(flood->level, from->at, node->at, 0.5F * flood->request.radius) < 1)
        return;
    Wall gap;
    const float width = crosses_gap(flood, from, node->at, &gap) ? vec_distance(gap.a, gap.b) : INFINITY;
    const bool narrows = width < INFINITY && (from->in_passage || opens_out(flood, gap));
    const bool enters_door = width < INFINITY && !from->past_door && !node->inside;
    if (narrows && !from->in_passage) keep_door_free(flood, gap);
    if (enters_door) depth += DOOR_DETOUR * flood->crowd_radius;
    if (depth >= node->depth) return;
    node->depth = depth;
    node->past_door = from->past_door || enters_door;
    node->in_passage = narrows && width < PASSAGE * flood->pitch;
    open_node(flood->layout, index);
}

static void step_to(Flood *flood, const LatticeNode *from, int32_t column, int32_t row)
{
    SpotLayout *layout = flood->layout;
    int32_t *entry = node_entry(layout, column, row);
    if (!*entry && layout->nodes.count < flood->most_nodes) {
        /* A node that falls in a wall stops against it. */
        const Vec2 wanted = lattice_point(flood, column, row);
        const bool clear = from->clearance > vec_distance(from->at, wanted) + flood->request.radius;
        const Vec2 at = clear ? wanted : slide(flood, from->at, wanted);
        if (vec_distance(at, wanted) > ROW_PITCH * flood->pitch || !is_allowed(flood, at)) return;
        layout->nodes.items[layout->nodes.count++] = make_node(flood, at, column, row);
        *entry = layout->nodes.count;
    }
    if (*entry && !layout->nodes.items[*entry - 1].done) relax(flood, from, *entry - 1);
}

/* Lists the node's spot if it is vacant, or can be nudged clear, or the spot of a holder who stands on it. */
static bool lay_spot(Flood *flood, const LatticeNode *node)
{
    const bool in_the_way = is_in_the_way(flood, node);
    if (in_the_way && !node->inside) return true;
    SpotLayout *layout = flood->layout;
    Memory *memory = flood->request.crowd->memory;
    Overlap overlap = overlap_at(flood, node->spot);
    if (overlap.taken >= 0 && layout->taken.items[overlap.taken].holder != NO_HOLDER &&
        vec_distance(overlap.other, node->spot) < COVERING * flood->pitch) {
        TakenSpot *taken = &layout->taken.items[overlap.taken];
        const LaidSpot held = {taken->at, node->inside ? 0 : node->depth, overlap.taken, taken->holder, false, false};
        taken->holder = NO_HOLDER;
        return ARRAY_PUSH(memory, layout->spots, held);
    }
    for (int32_t i = 0; i < NUDGES && overlap.depth > 0 && overlap.depth < 0.5F * flood->pitch; i++) {
        const Vec2 away = vec_unit(vec_sub(overlap.spot, overlap.other));
        const Vec2 spot = slide(flood, overlap.spot, vec_along(overlap.spot, away, overlap.depth + 0.01F));
        if (!is_allowed(flood, spot) ||
            (node->inside && (!is_inside(flood, spot) || is_on_edge(&flood->request.agent->order, spot))))
            return true;
        overlap = overlap_at(flood, spot);
    }
    if (overlap.depth > 0) return true;
    const LaidSpot vacant = {overlap.spot, node->depth, layout->taken.count, NO_HOLDER, node->inside, in_the_way};
    flood->well_inside += node->inside && !in_the_way;
    return spot_layout_take(layout, memory, overlap.spot, flood->request.standing_radius) &&
           ARRAY_PUSH(memory, layout->spots, vacant);
}

/* A node that has been drawn into the target may leave room for one more where it was. */
static void offer_outside(const Flood *flood, LatticeNode *node)
{
    node->spot = node->at;
    node->inside = node->done = false;
    node->depth = distance_outside(flood, node->at);
    open_node(flood->layout, (int32_t)(node - flood->layout->nodes.items));
}

static Flood flood_for(SpotLayout *layout, const SpotRequest *request)
{
    const float pitch = spot_pitch(request->standing_radius);
    return (Flood){layout, *request, request->crowd->level, .pitch = pitch,
                   .crowd_radius = 0.55F * pitch * sqrtf((float)request->agent->order.target->users)};
}

/* Most floods fill little of the table. The last go first, since they were found by way of the others. */
static void clear_nodes(SpotLayout *layout)
{
    while (layout->nodes.count > 0) {
        const LatticeNode *node = &layout->nodes.items[--layout->nodes.count];
        *node_entry(layout, node->column, node->row) = 0;
    }
}

static bool begin_flood(Flood *flood)
{
    SpotLayout *layout = flood->layout;
    const SpotRequest *request = &flood->request;
    Memory *memory = request->crowd->memory;
    const Target *target = request->agent->order.target;
    flood->origin = target_has_region(target) ? box_grow(region_bounds(target->region), -EDGE_MARGIN - JITTER).low
                                              : nearest_of_target(flood, request->seed);
    const int32_t spots = (request->local ? request->count : target->claims) + request->spare;
    flood->most_nodes =
        request->local ? FEWEST_LOCAL_NODES + LOCAL_NODES_PER_SPOT * spots : FEWEST_NODES + NODES_PER_SPOT * spots;
    const int32_t size = power_of_two_from(flood->most_nodes + flood->most_nodes / 4);
    if (!spot_layout_reserve(layout, memory, spots)) return false;
    clear_nodes(layout);
    while (layout->node_table.count < size) layout->node_table.items[layout->node_table.count++] = 0;
    layout->node_table.count = size;
    layout->heap.count = layout->spots.count = 0;
    list_queues(flood);

    const Vec2 offset = vec_scale(vec_sub(request->seed, flood->origin), 1 / flood->pitch);
    const float row = floorf(offset.y / ROW_PITCH + 0.5F);
    LatticeNode *seed = layout->nodes.items;
    const int32_t column = (int32_t)floorf(offset.x - 0.5F * row + 0.5F);
    const Vec2 on_lattice = slide(flood, request->seed, lattice_point(flood, column, (int32_t)row));
    const bool snaps =
        is_allowed(flood, on_lattice) &&
        ((request->local && overlap_at(flood, on_lattice).depth == 0) ||
         (!request->local && request->reach == 0 && is_inside(flood, draw_into_target(flood, on_lattice))));
    *seed = make_node(flood, snaps ? on_lattice : request->seed, column, (int32_t)row);
    seed->depth = seed->inside || request->at_rim ? 0 : vec_distance(seed->at, nearest_of_target(flood, seed->at));
    *node_entry(layout, seed->column, seed->row) = layout->nodes.count = 1;
    open_node(layout, 0);
    return true;
}

bool spot_layout_flood(SpotLayout *layout, const SpotRequest *request)
{
    static const int32_t STEPS[][2] = {{1, 0}, {0, 1}, {-1, 1}, {-1, 0}, {0, -1}, {1, -1}};
    Flood flood = flood_for(layout, request);
    if (!begin_flood(&flood)) return false;
    /* A wall or a thin shape may go on beyond a node that misses it. */
    const float slack = flood.pitch * (request->reach < 0 ? 0.5F : 1.5F);
    float rim = 0; /* the depth by which there were enough */
    while (layout->heap.count > 0) {
        LatticeNode *node = &layout->nodes.items[(uint32_t)heap_pop(layout->heap.items, &layout->heap.count)];
        if (node->done) continue;
        node->done = true;
        if (request->inside_only && !node->inside) break;
        const bool enough = layout->spots.count >= request->count;
        if (node->inside ? flood.well_inside >= request->count + request->spare : enough && node->depth > rim + slack)
            break;
        if (!enough && !node->inside) rim = node->depth;
        const int32_t laid = layout->spots.count;
        if (!lay_spot(&flood, node)) return false;
        const bool is_vacant = layout->spots.count > laid && layout->spots.items[laid].holder == NO_HOLDER;
        if (request->at_rim && !is_vacant && node->depth < 0) continue; /* it would go on into the crowd */
        for (int32_t i = 0; i < COUNT_OF(STEPS); i++)
            step_to(&flood, node, node->column + STEPS[i][0], node->row + STEPS[i][1]);
        if (node->inside && !is_inside(&flood, node->at)) offer_outside(&flood, node);
    }
    return true;
}

/* ---- Skipping a large crowd ---- */

/* The first ground on a ray from the seed that is free for some way, since a small hole would hold few. */
static bool find_free_ground(const Flood *flood, Vec2 direction, Vec2 *out_point)
{
    enum { FREE_STEPS = 2 };
    const SpotRequest *request = &flood->request;
    const float step = 1.5F * flood->pitch;
    const float longest = 4 * flood->crowd_radius + max_float(request->reach, 0);
    int32_t free_steps = 0;
    for (int32_t i = 0; (float)i * step < longest && free_steps < FREE_STEPS; i++) {
        const Vec2 at = vec_along(request->seed, direction, (float)i * step);
        if (!is_allowed(flood, at)) return false;
        free_steps = overlap_at(flood, at).depth > 0 ? 0 : free_steps + 1;
        if (free_steps == 1) *out_point = at;
    }
    return free_steps == FREE_STEPS && level_fits(flood->level, *out_point, request->radius) &&
           level_sweep(flood->level, request->seed, vec_along(*out_point, direction, step), 0.5F * request->radius) ==
               1;
}

bool spot_layout_skip_crowd(SpotLayout *layout, SpotRequest *request, Vec2 coming_from)
{
    const Flood flood = flood_for(layout, request);
    const Target *target = request->agent->order.target;
    const Vec2 middle = target_has_region(target) ? box_center(region_bounds(target->region)) : coming_from;
    const float turn = (float)(hash_mix(0, (uint64_t)request->crowd->tick) % 256) / 256;
    uint64_t best = UINT64_MAX;
    for (int32_t ray = 0; ray <= RAYS; ray++) {
        const float angle =
            ray == RAYS ? vec_angle(vec_sub(middle, flood.request.seed)) : PI * (2 * ((float)ray + turn) / RAYS - 1);
        Vec2 at = {0, 0};
        if (!find_free_ground(&flood, vec_from_angle(angle), &at)) continue;
        const bool inside = is_inside(&flood, at);
        const float rank = inside ? -1 / (1 + vec_distance(at, flood.request.seed))
                                  : distance_outside(&flood, at) + ROUND_CROWD * vec_distance(at, coming_from);
        if (sort_key(rank, ray) > best) continue;
        best = sort_key(rank, ray);
        request->at_rim = !inside && vec_distance(at, flood.request.seed) > 0;
        request->inside_only = inside;
        request->seed = at;
    }
    return best < UINT64_MAX;
}
