#include "motion/following/walking.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "motion/following/doorways.h"
#include "motion/following/path_walking.h"

static const float SLOWED = 0.25F;   /* m/s: slower than this within a crowd's disc is as near as one will get */
static const float TOUCHING = 0.12F; /* m */
/* Times its radius: how far a crowd may reach, against walls or toward where it came from. */
static const float CROWD_OVERREACH = 2.2F;
static const float BURIED = 2.0F;         /* m: a target deeper than this in a wall is out of reach */
static const float FIELD_SLACK = 0.5F;    /* m by which a field may stop short of a wall */
static const float CLEAR_OF_DOORS = 1.0F; /* m from any wall, so that stopping short of a goal blocks nobody */

static const float JOINED_PATH = 1.5F;  /* m */
static const float LAST_STRETCH = 3.0F; /* m: nearer than this, a route gives way to the straight line */
static const float FAR_OFF = 30;        /* m: from here a line-of-sight test to a point is costly, and can wait */

enum { PACKED = 13 }; /* agents that have arrived, in a square four bodies wide */

enum {
    STALL_JOINS_CROWD = 10, /* steering steps */
    STALL_GIVES_UP = 120,
    MOST_BRAKING_STEPS = 20,
    STEPS_TO_WAIT_FOR_FIELD = 50, /* before believing a field that finds no way but may be out of date */
    STEPS_TO_GUESS = 10,          /* before guessing the way while the field is unsolved */
    STEPS_BETWEEN_LOOKS = 5,
    STEPS_BETWEEN_FAR_LOOKS = 20
};

typedef struct TouchQuery {
    const Crowd *crowd;
    const Walker *walker;
    Vec2 point;
} TouchQuery;

static bool is_not_touching_arrived(void *context, int32_t slot, Vec2 position)
{
    const TouchQuery *query = context;
    const Agent *other = &query->crowd->agents[slot];
    return other->order.target != query->walker->agent->order.target || other->order.phase != PHASE_HOLDING ||
           vec_distance(position, query->walker->position) > query->walker->radius + agent_radius(other) + TOUCHING;
}

typedef struct ArrivedCount {
    const Crowd *crowd;
    int32_t count;
} ArrivedCount;

static bool count_until_packed(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    ArrivedCount *arrived_count = context;
    arrived_count->count += arrived_count->crowd->agents[slot].order.phase == PHASE_HOLDING;
    return arrived_count->count < PACKED;
}

/* To stop there would shut out those behind, unless there is no more room beyond it anyway. */
static bool is_short_of_doorway(const Crowd *crowd, const Walker *walker)
{
    const Target *target = walker->agent->order.target;
    const Vec2 point = target->place.point;
    if (target->place.type != PLACE_POINT || target->users < FEWEST_TO_BLOCK || walker->agent->order.within > 0)
        return false;
    const Vec2 back = vec_sub(walker->position, point);
    const float disc = gathering_radius(crowd, walker);
    const float reach = vec_length(back) + CLEAR_OF_DOORS;
    Vec2 door;
    return doorway_find(crowd->level, point, vec_unit(back), reach, disc, &door) &&
           crowd_visit(crowd, box_around(point, 4 * walker->radius), count_until_packed, &(ArrivedCount){crowd, 0});
}

/* Otherwise it is only the jam at some door on the way that holds one up. */
static bool may_be_at_crowd(const Crowd *crowd, const Walker *walker)
{
    const Target *target = walker->agent->order.target;
    if (walker->agent->order.verb == VERB_WALK_PATH) return true;
    Vec2 point;
    if (target_has_room(target, walker->radius) || !order_point(crowd, walker->agent, &point)) return false;
    if (target_has_region(target)) point = region_nearest(target->region, walker->position);
    const float distance = vec_distance(point, walker->position);
    const bool hidden = level_is_open(crowd->level, point) && !level_in_sight(crowd->level, walker->position, point);
    return !hidden &&
           distance <
               CROWD_OVERREACH * gathering_radius(crowd, walker) + BURIED * !level_is_open(crowd->level, point) &&
           !is_short_of_doorway(crowd, walker);
}

/* Walls can give the crowd at a target any shape, so whoever is stuck against it has joined it. */
static bool is_stuck_at_crowd(const Crowd *crowd, const Walker *walker)
{
    const Target *target = walker->agent->order.target;
    if (walker->stall < STALL_JOINS_CROWD || target->arrived == 0) return false;
    const float give_up_stall = target_has_room(target, walker->radius) ? 3 * STALL_GIVES_UP : STALL_GIVES_UP;
    if (walker->stall < give_up_stall && !may_be_at_crowd(crowd, walker)) return false;
    const Box near = box_around(walker->position, walker->radius + crowd_widest(crowd) + TOUCHING);
    return !crowd_visit(crowd, near, is_not_touching_arrived, &(TouchQuery){.crowd = crowd, .walker = walker});
}

static bool is_not_standing_on_point(void *context, int32_t slot, Vec2 position)
{
    const TouchQuery *query = context;
    const Agent *other = &query->crowd->agents[slot];
    const float both = query->walker->radius + agent_radius(other);
    return order_is_walking(&other->order) || vec_distance(position, query->walker->position) > both + TOUCHING ||
           vec_distance(other->order.spot, query->point) > both - ON_THE_SPOT;
}

static bool is_stuck_at_taken_point(const Crowd *crowd, const Walker *walker, Vec2 point)
{
    if (walker->stall < STALL_JOINS_CROWD) return false;
    const Box near = box_around(walker->position, walker->radius + crowd_widest(crowd) + TOUCHING);
    return !crowd_visit(crowd, near, is_not_standing_on_point, &(TouchQuery){crowd, walker, point});
}

static Decision start_braking(const Walker *walker)
{
    walker->agent->order.means = MEANS_BRAKING;
    walker->agent->order.steps = 0;
    return (Decision){0};
}

static Decision keep_braking(const Walker *walker)
{
    const int32_t steps = walker->agent->order.steps;
    const bool still = vec_dot(walker->velocity, walker->velocity) == 0;
    return (Decision){.result = (still && steps >= 3) || steps > MOST_BRAKING_STEPS ? RESULT_ARRIVED : RESULT_NONE};
}

/* When a great many fields are asked for at once, some take seconds. */
static bool has_to_guess(const FollowingPass *pass, const Agent *agent)
{
    const AreaMask *mask = &agent->profile->mask;
    return agent->order.steps >= STEPS_TO_GUESS && agent->order.field != NO_FIELD && agent->order.target->region &&
           fields_maps(pass->fields)[agent->order.field].cells_per_metre == 0 && !mask_bars_ground(mask);
}

static Decision guess_way(const Crowd *crowd, const Walker *walker)
{
    const Vec2 at = walker->position;
    const Vec2 step = vec_limit(vec_sub(region_nearest(walker->agent->order.target->region, at), at), 1);
    float clearance;
    const Vec2 end = level_move(crowd->level, at, vec_add(at, step), walker->radius, &clearance);
    return (Decision){.preferred = vec_scale(vec_sub(end, at), walker->speed)};
}

static Decision follow_field(const FollowingPass *pass, const Walker *walker, Flow *out_flow)
{
    const Agent *agent = walker->agent;
    const Order *order = &agent->order;
    Vec2 direction = vec(0, 0);
    *out_flow = FLOW_PENDING;
    if (order->field == NO_FIELD) return (Decision){.result = RESULT_NEEDS_FIELD};
    *out_flow = fields_flow(pass->fields, order->field, walker->position, walker->radius, &direction);
    switch (*out_flow) {
    case FLOW_AT_GOAL: {
        /* A field also ends at the wall in which its goal is buried. */
        const float short_by = vec_distance(region_nearest(order->target->region, walker->position), walker->position);
        const bool there = short_by <= max_float(BURIED + FIELD_SLACK + walker->radius, order->within);
        return (Decision){.result = there || agent_is_on_routine(agent) ? RESULT_ARRIVED : RESULT_UNREACHABLE};
    }
    case FLOW_UNREACHABLE:
        return (Decision){.result = pass->fields_lag && order->steps < STEPS_TO_WAIT_FOR_FIELD ? RESULT_NONE
                                                                                               : RESULT_UNREACHABLE};
    case FLOW_PENDING:
        return has_to_guess(pass, agent) ? guess_way(pass->crowd, walker)
                                         : (Decision){.preferred = vec_scale(walker->velocity, 0.9F)};
    default: return (Decision){.preferred = vec_scale(direction, walker->speed)};
    }
}

/* Metres, since those who stand in a goal may leave no way over its edge. Beside a wall, that edge may be a door. */
static float may_stop_short_by(const Crowd *crowd, const Walker *walker)
{
    if (level_fits(crowd->level, walker->position, walker->radius + CLEAR_OF_DOORS))
        return walker->radius * (walker->stall > 0 ? 3.0F : 1.0F);
    return walker->agent->order.phase == PHASE_BLOCKED ? walker->radius : 0;
}

static Decision walk_to_region(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    const Agent *agent = walker->agent;
    const Order *order = &agent->order;
    const Target *target = order->target;
    if (!target->region) return (Decision){.result = RESULT_TARGET_GONE};
    Flow flow;
    Decision decision = follow_field(pass, walker, &flow);
    const bool visiting = agent_is_on_routine(agent) && order->verb != VERB_LEAVE;
    if (flow == FLOW_NEAR && visiting) decision.result = RESULT_NEAR_GOAL;
    /* A field is kept while its goal drifts, so near its end it may lead to where the goal was. */
    const bool outdated =
        flow != FLOW_ONWARD && flow != FLOW_PENDING && order->field_hash != short_region_hash(target->region);
    const float short_by = flow == FLOW_NEAR && target->arrived > 0 && !visiting ? may_stop_short_by(crowd, walker) : 0;
    const bool crowded = short_by > 0;
    if (order->within > 0 || flow == FLOW_PENDING || outdated || crowded) {
        const Vec2 nearest = region_nearest(target->region, walker->position);
        if (vec_distance(nearest, walker->position) <= max_float(order->within, short_by) + 1e-3F &&
            ((flow == FLOW_NEAR && !crowded) || level_in_sight(crowd->level, walker->position, nearest)))
            return (Decision){.result = RESULT_ARRIVED};
        const bool guessing = vec_distance(nearest, walker->position) > FAR_OFF && has_to_guess(pass, agent);
        if ((flow == FLOW_PENDING || outdated) && !guessing &&
            level_is_direct(crowd->level, &agent->profile->mask, walker->position, nearest, walker->radius))
            return (Decision){.preferred = vec_scale(vec_unit(vec_sub(nearest, walker->position)), walker->speed)};
        if (outdated) decision.result = RESULT_NEEDS_FIELD;
    }
    decision.plain = flow == FLOW_ONWARD && order->within == 0 && order_status(order) == THRONG_AGENT_MOVING;
    return decision;
}

static Decision walk_to_spot(const Walker *walker)
{
    const Vec2 offset = vec_sub(walker->agent->order.spot, walker->position);
    const float distance = vec_length(offset);
    if (distance < 2 * ON_THE_SPOT || (distance < 1.5F && walker->stall >= STALL_JOINS_CROWD))
        return (Decision){.result = RESULT_ARRIVED};
    if (walker->stall >= 2 * STALL_JOINS_CROWD) return (Decision){.result = RESULT_UNDER_WAY};
    return (Decision){.preferred = vec_scale(offset, braking_speed(walker, distance + ON_THE_SPOT) / distance)};
}

/* Then its field can lead all the way, with no more looks until it says that the point is near. */
static bool is_far_from_fixed_point(const Crowd *crowd, const Walker *walker, Vec2 point)
{
    return walker->agent->order.target->place.type == PLACE_POINT && vec_distance(point, walker->position) > FAR_OFF &&
           gathering_radius(crowd, walker) < FLOW_NEAR_METRES;
}

static void look_for_point(const FollowingPass *pass, const Walker *walker, Vec2 point)
{
    const Crowd *crowd = pass->crowd;
    Agent *agent = walker->agent;
    Order *order = &agent->order;
    const bool far_off = walker->stall == 0 && vec_distance(point, walker->position) > FAR_OFF;
    const int32_t turn = order->steps + walker->slot;
    if (order->means != MEANS_UNDECIDED && (far_off ? turn % STEPS_BETWEEN_FAR_LOOKS : turn % STEPS_BETWEEN_LOOKS) != 0)
        return;
    if (order->means == MEANS_FIELD && is_far_from_fixed_point(crowd, walker, point)) return;
    /* Cutting across as soon as the point shows would graze the last corner. */
    if (order->means == MEANS_ROUTE && follower_leads_to(pass->followers, agent, point) &&
        vec_distance(point, walker->position) > LAST_STRETCH)
        return;
    /* Someone followed may stand nearer a wall than the one who follows can. */
    if (order->verb == VERB_FOLLOW)
        point = vec_sub(point, vec_limit(vec_sub(point, walker->position), 2 * walker->radius));
    const bool direct = level_is_direct(crowd->level, &agent->profile->mask, walker->position, point, walker->radius);
    order->means = direct ? MEANS_STRAIGHT : goes_by_field(agent) ? MEANS_FIELD : MEANS_ROUTE;
}

/* `left` is the length of the way. */
static bool is_steady(const Crowd *crowd, const Walker *walker, float left)
{
    return walker->agent->order.target->place.type == PLACE_POINT && walker->stall == 0 &&
           left > gathering_radius(crowd, walker) + LAST_STRETCH;
}

static Decision walk_round_to_point(const FollowingPass *pass, const Walker *walker, Vec2 point)
{
    const Agent *agent = walker->agent;
    const Region *led_to = agent->order.target->region;
    Flow flow;
    Decision decision = follow_field(pass, walker, &flow);
    const bool outdated = !led_to || agent->order.field_hash != short_region_hash(led_to) ||
                          vec_distance(region_nearest(led_to, point), point) > FIELD_DRIFT;
    if (outdated && flow != FLOW_PENDING) decision.result = RESULT_NEEDS_FIELD;
    decision.plain = flow == FLOW_ONWARD && order_status(&agent->order) == THRONG_AGENT_MOVING &&
                     is_far_from_fixed_point(pass->crowd, walker, point);
    return decision;
}

static Decision walk_route_to_point(const FollowingPass *pass, const Walker *walker, Vec2 point)
{
    const Crowd *crowd = pass->crowd;
    float left;
    Decision decision = follower_follow(pass->followers, walker, point, &left);
    const bool joins = walker->agent->order.verb == VERB_WALK_PATH;
    const float reach = arrival_distance(crowd, walker);
    if (left <= reach + ON_THE_SPOT && joins) decision.result = RESULT_PATH_BLOCKED;
    else if (left <= reach + ON_THE_SPOT) return start_braking(walker);
    decision.steady = left < INFINITY && is_steady(crowd, walker, left);
    if (!joins) decision.preferred = vec_limit(decision.preferred, braking_speed(walker, left - reach + ON_THE_SPOT));
    return decision;
}

/* Background agents pass through each other, so nothing slows them in a crowd; each picks how near to come instead. */
static bool has_come_near_enough(const Crowd *crowd, const Walker *walker, Vec2 offset, float distance)
{
    const float disc = gathering_radius(crowd, walker);
    if (walker->agent->tier == THRONG_TIER_BACKGROUND)
        return distance < disc * sqrtf(hash_unit(hash_mix(3, (uint64_t)walker->slot)));
    const bool slowed = vec_dot(walker->velocity, offset) < min_float(SLOWED, 0.3F * walker->speed) * distance;
    return slowed && walker->agent->order.steps > 3 && distance < disc;
}

static Decision walk_to_point(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    Agent *agent = walker->agent;
    Order *order = &agent->order;
    Vec2 point;
    if (!order_point(crowd, agent, &point)) return (Decision){.result = RESULT_TARGET_GONE};
    look_for_point(pass, walker, point);
    if (order->means == MEANS_FIELD) return walk_round_to_point(pass, walker, point);
    if (order->means == MEANS_ROUTE) return walk_route_to_point(pass, walker, point);

    const Vec2 offset = vec_sub(point, walker->position);
    const float distance = vec_length(offset);
    if (order->verb == VERB_WALK_PATH) {
        if (distance > JOINED_PATH) return (Decision){.preferred = vec_scale(offset, walker->speed / distance)};
        order->means = MEANS_PATH;
        return decide_along_path(crowd, walker);
    }
    const float reach = arrival_distance(crowd, walker);
    const bool shared = order->target->users > 1;
    if (distance <= reach) return shared ? start_braking(walker) : (Decision){.result = RESULT_ARRIVED};
    if (shared && has_come_near_enough(crowd, walker, offset, distance) && !is_short_of_doorway(crowd, walker))
        return start_braking(walker);
    if (is_stuck_at_taken_point(crowd, walker, point)) return start_braking(walker);
    return (Decision){.preferred = vec_scale(offset, braking_speed(walker, distance - reach + ON_THE_SPOT) / distance),
                      .steady = is_steady(crowd, walker, distance)};
}

Decision decide_walking(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    const Order *order = &walker->agent->order;
    if (order->verb == VERB_BE_LED) return (Decision){.preferred = order->led.velocity};
    if (order->means == MEANS_BRAKING) return keep_braking(walker);
    if (is_stuck_at_crowd(crowd, walker)) return start_braking(walker);
    Decision decision;
    if (order_is_approaching(order)) decision = walk_to_spot(walker);
    else if (order->means == MEANS_PATH) decision = decide_along_path(crowd, walker);
    else decision = target_is_region(order->target) ? walk_to_region(pass, walker) : walk_to_point(pass, walker);

    if (decision.result == RESULT_NONE || decision.result == RESULT_NEAR_GOAL) {
        if (order_status(order) == THRONG_AGENT_MOVING && walker->stall >= STALL_BLOCKED)
            decision.result = RESULT_BLOCKED;
        if (order->phase == PHASE_BLOCKED && walker->stall == 0) decision.result = RESULT_UNDER_WAY;
    }
    if (decision.result) decision.plain = decision.steady = false;
    return decision;
}
