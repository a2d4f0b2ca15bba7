#include "motion/orders/making_way.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "motion/following/arriving.h"

static const float FAR_ABOVE = 0.4F;     /* in priority: such a one makes no way */
static const float STILL = 0.3F;         /* m/s: a faster body will be gone */
static const float BERTH = 0.15F;        /* m left between those who pass */
static const float CROWDED_COST = 1.0F;  /* m that it is worth going farther, not to stand where another does */
static const float OPEN_COST = 0.7F;     /* likewise, to stand against a wall */
static const float SPOT_PULL = 1.5F;     /* and for each metre nearer to its spot */
static const float OUTSIDE_COST = 20;    /* and for each metre nearer to its goal */
static const float RETREAT = 1.5F;       /* m that it goes back at a time */
static const float NEAR_WALL = 3.5F;     /* m that it goes to get out of a stream */
static const float STREAM_REACH = 2.5F;  /* m: a walker who is so near to a spot will soon need it */
static const float WIDEST_SWERVE = 4.0F; /* m */
static const float LANE_STEP = 0.25F;    /* m between the lanes that are tried */

enum { MANOEUVRE_TICKS = 2 * THRONG_TICKS_PER_SECOND, ASIDE_ROWS = 5 };
static const float ROWS[ASIDE_ROWS] = {0, 1, -1, 2, -2}; /* along a lane, at which places beside it are tried */

Lane lane_of(const Crowd *crowd, int32_t slot)
{
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[slot];
    const Vec2 preferred = vec(c->preferred_vx[index], c->preferred_vy[index]);
    const float pace = vec_length(preferred);
    return (Lane){slot, column_position(c, index), pace > WALKING_SPEED ? vec_unit(preferred) : vec(0, 0),
                  c->radius[index], pace};
}

bool lane_holds(const Lane *lane, Vec2 center, float radius, float length)
{
    const Vec2 offset = vec_sub(center, lane->from);
    const float both = lane->radius + radius;
    const float along = vec_dot(offset, lane->way);
    return along > 0 && along < both + length && fabsf(vec_cross(lane->way, offset)) < both + SKIN;
}

/* Those who close in on one door from its two sides face each other, and are one queue. */
bool goes_same_way(const Crowd *crowd, int32_t slot, const Lane *lane)
{
    return crowd->agents[slot].order.target == crowd->agents[lane->slot].order.target ||
           vec_dot(lane_of(crowd, slot).way, lane->way) > 0;
}

bool is_fixed_for(const Crowd *crowd, int32_t slot, int32_t walker)
{
    const Agent *agent = &crowd->agents[slot];
    if (agent->body) return vec_length(crowd_velocity(crowd, slot)) < STILL;
    if (agent->profile->traits.contacts == THRONG_SWITCH_OFF) return false;
    const float above = agent->numbers[THRONG_TRAIT_PRIORITY] - crowd->agents[walker].numbers[THRONG_TRAIT_PRIORITY];
    return agent->seated || crowd->tiers.frozen[agent->tier] || agent_speed(agent) <= WALKING_SPEED ||
           (above >= FAR_ABOVE && !order_presses_on(&agent->order));
}

static bool is_clear_of(const Lane *lane, Vec2 center, float radius)
{
    return fabsf(vec_cross(lane->way, vec_sub(center, lane->from))) > lane->radius + radius - SKIN;
}

static void begin_manoeuvre(Crowd *crowd, int32_t slot, Manoeuvre manoeuvre, Vec2 aside)
{
    Progress *progress = &crowd->agents[slot].order.progress;
    progress->manoeuvre = (uint8_t)manoeuvre;
    progress->aside = aside;
    progress->until = (uint32_t)crowd->tick + MANOEUVRE_TICKS;
    crowd_wake(crowd, slot);
}

typedef struct RoomQuery {
    const Crowd *crowd;
    int32_t slot;
    Vec2 point;
    float overlap; /* the sum over those who stand there, each from 0 to 1; INFINITY for a body */
} RoomQuery;

static bool add_overlap(void *context, int32_t slot, Vec2 position)
{
    RoomQuery *query = context;
    const Agent *other = &query->crowd->agents[slot];
    if (slot == query->slot || order_presses_on(&other->order)) return true;
    if (other->order.progress.manoeuvre == MANOEUVRE_STEP_ASIDE) position = other->order.progress.aside;
    const float both = agent_radius(other) + agent_radius(&query->crowd->agents[query->slot]);
    const float overlap = max_float(0, 1 - vec_distance(position, query->point) / both);
    query->overlap += other->body && overlap > 0 ? INFINITY : overlap;
    return true;
}

/* In metres. */
static float cost_of_standing(const Crowd *crowd, int32_t slot, Vec2 point)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 at = crowd_position(crowd, slot);
    if (!crowd_can_walk(crowd, slot, at, point)) return INFINITY;
    RoomQuery query = {crowd, slot, point, 0};
    crowd_visit(crowd, box_around(point, agent_radius(agent) + crowd_widest(crowd)), add_overlap, &query);
    const float from_spot = agent->order.has_spot ? vec_distance(agent->order.spot, point) : 0;
    const float in_the_open = level_fits(crowd->level, point, agent_radius(agent) + BERTH) ? OPEN_COST : 0;
    return vec_distance(at, point) + SPOT_PULL * from_spot + in_the_open +
           query.overlap * (CROWDED_COST + 4 * agent_radius(agent));
}

/* The best of some points along both edges of the lane. False if walls leave none. */
static bool find_place_beside(const Crowd *crowd, int32_t slot, const Lane *lane, Vec2 *out_place)
{
    const float radius = agent_radius(&crowd->agents[slot]);
    const Vec2 at = crowd_position(crowd, slot);
    const Vec2 abreast = vec_along(lane->from, lane->way, vec_dot(vec_sub(at, lane->from), lane->way));
    float best = INFINITY;
    for (int32_t i = 0; i < 2 * ASIDE_ROWS; i++) {
        const Vec2 side = vec_scale(vec_right(lane->way), i % 2 ? -1.0F : 1.0F);
        const Vec2 edge = vec_along(abreast, lane->way, ROWS[i / 2] * (radius + BERTH));
        const Vec2 wanted = vec_along(edge, side, lane->radius + radius + BERTH);
        if (vec_distance(at, wanted) >= best) continue;
        /* Tight against a wall may do. */
        const Vec2 place = vec_lerp(at, wanted, 0.999F * level_sweep(crowd->level, at, wanted, radius));
        if (!is_clear_of(lane, place, radius)) continue;
        const float cost = cost_of_standing(crowd, slot, place);
        if (cost >= best) continue;
        best = cost;
        *out_place = place;
    }
    return best < INFINITY;
}

/* In a stream, any place but its edge is in somebody's lane. With `any_lane` the walker is left to find its way past,
 * so all who stand there go to the same wall. */
static bool find_place_at_wall(const Crowd *crowd, int32_t slot, const Lane *lane, bool any_lane, Vec2 *out_place)
{
    const float radius = agent_radius(&crowd->agents[slot]);
    const Order *order = &crowd->agents[slot].order;
    const Vec2 at = order->has_spot ? order->spot : crowd_position(crowd, slot);
    float best = INFINITY;
    for (int32_t i = any_lane; i < 2 * ASIDE_ROWS; i += 1 + any_lane) {
        const Vec2 side = vec_scale(vec_right(lane->way), i % 2 ? -1.0F : 1.0F);
        const Vec2 from = vec_along(at, lane->way, ROWS[i / 2] * (2 * radius + SKIN));
        float clearance;
        const Vec2 row = level_move(crowd->level, at, from, radius, &clearance);
        const float share = level_sweep(crowd->level, row, vec_along(row, side, NEAR_WALL), radius);
        const Vec2 place = vec_along(row, side, 0.999F * share * NEAR_WALL);
        const bool lets_by =
            any_lane ? level_sweep(crowd->level, place, vec_along(place, side, -2 * lane->radius - SKIN), radius) == 1
                     : is_clear_of(lane, place, radius);
        const float cost = share < 1 && lets_by ? cost_of_standing(crowd, slot, place) : INFINITY;
        if (cost >= best) continue;
        best = cost;
        *out_place = place;
    }
    return best < INFINITY;
}

void step_aside(Crowd *crowd, int32_t slot, const Lane *lane, bool of_stream)
{
    Agent *agent = &crowd->agents[slot];
    const float radius = agent_radius(agent);
    /* It may not have come to rest yet, and in a stream it never would. */
    if (!agent->order.has_spot && !order_is_under_way(&agent->order) && !order_claims_spot(&agent->order)) {
        agent->order.spot = crowd_position(crowd, slot);
        agent->order.has_spot = true;
    }
    Vec2 place = agent->order.progress.aside;
    const bool is_clear = agent->order.progress.manoeuvre == MANOEUVRE_STEP_ASIDE && is_clear_of(lane, place, radius);
    if (!is_clear && !(of_stream && find_place_at_wall(crowd, slot, lane, false, &place)) &&
        !find_place_beside(crowd, slot, lane, &place) && !find_place_at_wall(crowd, slot, lane, true, &place)) {
        const Vec2 at = crowd_position(crowd, slot);
        float clearance;
        place = level_move(crowd->level, at, vec_along(at, lane->way, RETREAT), radius, &clearance);
        if (!level_allows(crowd->level, &agent->profile->mask, place)) return;
    }
    begin_manoeuvre(crowd, slot, MANOEUVRE_STEP_ASIDE, place);
}

void give_up_spot(Crowd *crowd, int32_t slot, const Lane *lane, Vec2 end)
{
    enum { DIRECTIONS = 12 };
    Agent *agent = &crowd->agents[slot];
    const float apart = lane->radius + agent_radius(agent) + BERTH;
    Order *order = &agent->order;
    const bool is_at_goal = order->phase == PHASE_HOLDING && order->target && target_exists(crowd, order->target);
    Vec2 spot = crowd_position(crowd, slot);
    float best = INFINITY;
    for (int32_t i = 0; i < 2 * DIRECTIONS; i++) {
        const Vec2 direction = vec_turn(lane->way, vec_from_angle((float)i * (2 * PI / DIRECTIONS)));
        const Vec2 place = vec_along(end, direction, i < DIRECTIONS ? apart : 2 * apart);
        const float outside =
            is_at_goal ? max_float(vec_distance(target_nearest(crowd, order->target, place), place) - order->within, 0)
                       : 0;
        const bool in_lane = lane_holds(lane, place, agent_radius(agent), vec_distance(lane->from, end) - apart);
        const float cost = in_lane ? INFINITY : cost_of_standing(crowd, slot, place) + OUTSIDE_COST * outside;
        if (cost >= best) continue;
        best = cost;
        spot = place;
    }
    order->spot = spot;
    order->has_spot = true;
    if (best < INFINITY) begin_manoeuvre(crowd, slot, MANOEUVRE_STEP_ASIDE, spot);
    else step_aside(crowd, slot, lane, false);
}

void move_over(Crowd *crowd, int32_t slot, const Lane *lane)
{
    Vec2 place;
    if (!crowd->agents[slot].order.progress.manoeuvre && find_place_beside(crowd, slot, lane, &place))
        begin_manoeuvre(crowd, slot, MANOEUVRE_CHANGE_LANE, place);
}

void go_by(Crowd *crowd, int32_t slot, Vec2 point, float spare_seconds)
{
    Agent *agent = &crowd->agents[slot];
    const float walk = vec_distance(point, crowd_position(crowd, slot)) / max_float(agent_speed(agent), 0.1F);
    begin_manoeuvre(crowd, slot, MANOEUVRE_GO_BY, point);
    agent->order.progress.until = (uint32_t)crowd->tick + (uint32_t)ticks_from_seconds(walk + spare_seconds);
}

typedef struct LaneQuery {
    const Crowd *crowd;
    Lane lane;
    float length;
} LaneQuery;

/* Those who are as fast will be gone. */
static bool leaves_lane_free(void *context, int32_t slot, Vec2 position)
{
    const LaneQuery *query = context;
    const Lane *lane = &query->lane;
    if (slot == lane->slot || !lane_holds(lane, position, agent_radius(&query->crowd->agents[slot]), query->length))
        return true;
    return vec_dot(crowd_velocity(query->crowd, slot), lane->way) > 0.75F * lane->pace;
}

bool overtake(Crowd *crowd, const Lane *lane, float length)
{
    if (crowd->agents[lane->slot].order.progress.manoeuvre == MANOEUVRE_GO_BY) return false;
    LaneQuery query = {crowd, *lane, length};
    const float reach = length + 2 * (lane->radius + crowd_widest(crowd));
    for (int32_t i = 2; (float)i * LANE_STEP <= 2 * WIDEST_SWERVE; i++) {
        const int32_t lanes = i % 2 ? i / 2 : -i / 2; /* on the left first */
        const Vec2 from = query.lane.from = vec_along(lane->from, vec_right(lane->way), (float)lanes * LANE_STEP);
        if (!crowd_visit(crowd, box_around(from, reach), leaves_lane_free, &query) ||
            !crowd_can_walk(crowd, lane->slot, lane->from, from) ||
            !crowd_can_walk(crowd, lane->slot, from, vec_along(from, lane->way, length + lane->pace)))
            continue;
        begin_manoeuvre(crowd, lane->slot, MANOEUVRE_CHANGE_LANE, from);
        return true;
    }
    return false;
}

typedef struct StreamQuery {
    const Crowd *crowd;
    int32_t slot;
    Vec2 point;
    Lane lane; /* of the first walker who needs the point */
} StreamQuery;

static bool leaves_point_alone(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    StreamQuery *query = context;
    const Agent *self = &query->crowd->agents[query->slot];
    const Order *order = &query->crowd->agents[slot].order;
    if (!order_presses_on(order) || order->target == self->order.target || !crowd_in_columns(query->crowd, slot))
        return true;
    query->lane = lane_of(query->crowd, slot);
    return !lane_holds(&query->lane, query->point, agent_radius(self) + 2 * BERTH, STREAM_REACH);
}

static bool is_needed(StreamQuery *query, Vec2 point)
{
    const Crowd *crowd = query->crowd;
    query->point = point;
    const float reach = STREAM_REACH + agent_radius(&crowd->agents[query->slot]) + crowd_widest(crowd);
    return !crowd_visit(crowd, box_around(point, reach), leaves_point_alone, query);
}

void keep_out_of_stream(Crowd *crowd, int32_t slot)
{
    const Order *order = &crowd->agents[slot].order;
    StreamQuery query = {.crowd = crowd, .slot = slot};
    if (order->progress.manoeuvre == MANOEUVRE_STEP_ASIDE) {
        if (is_needed(&query, order->spot) || is_needed(&query, crowd_position(crowd, slot)))
            begin_manoeuvre(crowd, slot, MANOEUVRE_STEP_ASIDE, order->progress.aside);
    } else if (is_needed(&query, crowd_position(crowd, slot))) {
        step_aside(crowd, slot, &query.lane, true);
    }
}
