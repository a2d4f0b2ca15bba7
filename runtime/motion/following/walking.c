#include "motion/following/walking.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "motion/following/arriving.h"
#include "motion/following/detour_walking.h"
#include "motion/following/path_walking.h"
#include "motion/following/progress_watch.h"

static const float TOUCHING = 0.12F;   /* m */
static const float BURIED = 2.0F;      /* m: a target deeper than this in a wall is out of reach */
static const float FIELD_SLACK = 0.5F; /* m by which a field may stop short of a wall */

static const float JOINED_PATH = 1.5F;  /* m */
static const float LAST_STRETCH = 3.0F; /* m: nearer than this, a route gives way to the straight line */
static const float CLOSING_UP = 12;     /* m short of the crowd at a point, from where each makes straight for it */
static const float CHASING_CLOSELY = 8; /* m: nearer than this, a chaser aims anew on every step */
static const float FAR_OFF = 30;        /* m: from here a line-of-sight test to a point is costly, and can wait */

static const float STEADY_SHARE = 0.4F;        /* of the way to a fixed point, that may be walked on one heading */
static const float STALE_BEARING = 0.12F;      /* rad by which a quarry may move off a chaser's heading */
static const float LONGEST_LAG = 1.7F;         /* s */
static const float CHASER_STEPS_PER_METRE = 2; /* of a line of sight, between two looks along it */

enum {
    FEWEST_TO_LAG = 64,
    STEPS_TO_WAIT_FOR_FIELD = 50, /* before believing a field that finds no way but may be out of date */
    STEPS_BETWEEN_FAR_LOOKS = 40
};

typedef struct TouchQuery {
    const Crowd *crowd;
    const Walker *walker;
    Vec2 point;
} TouchQuery;

static bool is_not_standing_on_point(void *context, int32_t slot, Vec2 position)
{
    const TouchQuery *query = context;
    const Agent *other = &query->crowd->agents[slot];
    const float both = query->walker->radius + agent_radius(other);
    const bool will_leave =
        query->walker->agent->order.target->users == 1 && query->walker->stall < STALL_GIVES_UP &&
        (order_is_dealt(&other->order) || other->order.phase == PHASE_FAILED || other->order.at_gate);
    const Vec2 spot = other->order.at_gate ? position : other->order.spot;
    return order_presses_on(&other->order) || will_leave ||
           vec_distance(position, query->walker->position) > both + TOUCHING ||
           vec_distance(spot, query->point) > both - ON_THE_SPOT;
}

static bool is_stuck_at_taken_point(const Crowd *crowd, const Walker *walker, Vec2 point)
{
    /* One who has the point to itself first asks for it. */
    if (walker->stall < STALL_STOPS * (walker->agent->order.target->users == 1 ? 2.0F : 1.0F)) return false;
    const Box near = box_around(walker->position, walker->radius + crowd_widest(crowd) + TOUCHING);
    return !crowd_visit(crowd, near, is_not_standing_on_point, &(TouchQuery){crowd, walker, point});
}

/* Whoever is held up takes the shortest way, since its own line may be what is blocked. */
static bool keeps_own_line(const Walker *walker)
{
    return walker->agent->order.progress.held_ticks < HELD_BLOCKED && !walker->agent->ticket;
}

static Decision follow_field(const FollowingPass *pass, const Walker *walker, Flow *out_flow)
{
    const Agent *agent = walker->agent;
    const Order *order = &agent->order;
    Vec2 direction = vec(0, 0);
    float straight = 0;
    *out_flow = FLOW_PENDING;
    if (order->field == NO_FIELD || !order->target->region) return (Decision){.result = RESULT_NEEDS_FIELD};
    const OwnLine line = own_line(pass->crowd, walker->slot, walker->radius);
    *out_flow = keeps_own_line(walker)
                    ? fields_own_flow(pass->fields, order->field, walker->position, line, &direction, &straight)
                    : fields_flow(pass->fields, order->field, walker->position, walker->radius, &direction);
    switch (*out_flow) {
    case FLOW_AT_GOAL: {
        /* A field also ends at the wall in which its goal is buried. */
        const float short_by = vec_distance(region_nearest(order->target->region, walker->position), walker->position);
        const bool there = short_by <= (order->within > 0 ? max_float(order->within, walker->radius + ON_THE_SPOT)
                                                          : BURIED + FIELD_SLACK + walker->radius);
        return (Decision){.result = there || agent_is_on_routine(agent) ? RESULT_ARRIVED : RESULT_UNREACHABLE};
    }
    case FLOW_UNREACHABLE:
        return (Decision){.result = pass->fields_lag && order->steps < STEPS_TO_WAIT_FOR_FIELD ? RESULT_NONE
                                                                                               : RESULT_UNREACHABLE};
    case FLOW_PENDING:
        /* A field to someone on the move comes soon, and leads much as the last one did. */
        return (Decision){.preferred = fields_is_brief(pass->fields, order->field)
                                           ? vec_limit(vec_scale(walker->velocity, 1.1F), walker->speed)
                                           : vec_scale(walker->velocity, 0.9F),
                          .result = fields_must_be_asked(pass->fields, order->field) ? RESULT_NEEDS_WAY : RESULT_NONE};
    default: return (Decision){.preferred = vec_scale(direction, walker->speed), .straight = straight};
    }
}

static Decision walk_to_region(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    const Agent *agent = walker->agent;
    const Order *order = &agent->order;
    const Target *target = order->target;
    Flow flow;
    Decision decision = follow_field(pass, walker, &flow);
    const bool visiting = agent_is_on_routine(agent) && order->verb != VERB_LEAVE;
    if ((flow == FLOW_NEAR || flow == FLOW_AT_GOAL) && visiting && order->spot_claim == SPOT_NONE)
        decision.result = RESULT_NEAR_GOAL;
    /* A field is kept while its goal drifts, so near its end it may lead to where the goal was. */
    const bool outdated =
        flow != FLOW_ONWARD && flow != FLOW_PENDING && order->field_hash != short_region_hash(target->region);
    if (flow == FLOW_PENDING || outdated) {
        const Vec2 nearest = region_nearest(target->region, walker->position);
        if (vec_distance(nearest, walker->position) <= 1e-3F) return (Decision){.result = RESULT_ARRIVED};
        if (level_is_direct(crowd->level, &agent->profile->mask, walker->position, nearest, walker->radius))
            return (Decision){.preferred = vec_scale(vec_unit(vec_sub(nearest, walker->position)), walker->speed),
                              .result = flow == FLOW_PENDING ? decision.result : RESULT_NONE};
        if (outdated) decision.result = RESULT_NEEDS_FIELD;
    }
    decision.plain = flow == FLOW_ONWARD && order->within == 0 && order_status(order) == THRONG_AGENT_MOVING;
    return decision;
}

static Decision walk_to_spot(const Walker *walker)
{
    const Vec2 offset = vec_sub(walker->agent->order.spot, walker->position);
    const float distance = vec_length(offset);
    if (distance < 2 * ON_THE_SPOT || (distance < 1.5F && walker->stall >= STALL_STOPS))
        return (Decision){.result = RESULT_ARRIVED};
    if (walker->stall >= 2 * STALL_STOPS) return (Decision){.result = RESULT_UNDER_WAY};
    return (Decision){.preferred = vec_scale(offset, braking_speed(walker, distance + ON_THE_SPOT) / distance)};
}

/* Then its field can lead all the way, with no more looks until it says that the point is near. */
static bool is_far_from_fixed_point(const Crowd *crowd, const Walker *walker, Vec2 point)
{
    return walker->agent->order.target->place.type == PLACE_POINT && vec_distance(point, walker->position) > FAR_OFF &&
           gathering_radius(crowd, walker) < FLOW_NEAR_METRES;
}

/* A look costs by its length. One of many chasers finds out by stalling if a wall has come between meanwhile. */
static int32_t steps_between_looks(const Walker *walker, float distance)
{
    const Order *order = &walker->agent->order;
    if (order->verb == VERB_CHASE && order->target->users >= FEWEST_TO_LAG && walker->stall < STALL_NOTICED)
        return (int32_t)clamp_float(CHASER_STEPS_PER_METRE * (distance - CHASING_CLOSELY), STEPS_BETWEEN_LOOKS,
                                    3 * STEPS_BETWEEN_FAR_LOOKS);
    return walker->stall == 0 && distance > FAR_OFF ? STEPS_BETWEEN_FAR_LOOKS : STEPS_BETWEEN_LOOKS;
}

static void look_for_point(const FollowingPass *pass, const Walker *walker, Vec2 point)
{
    const Crowd *crowd = pass->crowd;
    Agent *agent = walker->agent;
    Order *order = &agent->order;
    if (order->means != MEANS_UNDECIDED &&
        !walker_is_due(walker, steps_between_looks(walker, vec_distance(point, walker->position))))
        return;
    const bool far_in_chase = order->verb == VERB_CHASE && order->target->users >= FEWEST_TO_LAG &&
                              vec_distance(point, walker->position) > FAR_OFF && target_is_moving(crowd, order->target);
    if (order->means == MEANS_FIELD && (far_in_chase || is_far_from_fixed_point(crowd, walker, point))) return;
    /* Cutting across as soon as the point shows would graze the last corner. */
    if (order->means == MEANS_ROUTE && follower_leads_to(pass->followers, agent, point) &&
        vec_distance(point, walker->position) > LAST_STRETCH)
        return;
    /* Someone followed may stand nearer a wall than the one who follows can. */
    const float short_by = order->within > 0           ? 0.9F * arrival_distance(crowd, agent)
                           : order->verb == VERB_CHASE ? 2 * walker->radius
                                                       : 0;
    const Vec2 end = vec_sub(point, vec_limit(vec_sub(point, walker->position), short_by));
    const bool direct = level_is_direct(crowd->level, &agent->profile->mask, walker->position, end, walker->radius) &&
                        (order->within == 0 || has_clear_line(crowd->level, end, point));
    order->means = direct ? MEANS_STRAIGHT : goes_by_field(crowd, agent) ? MEANS_FIELD : MEANS_ROUTE;
}

/* `left` is the length of the way. */
static bool is_steady(const Crowd *crowd, const Walker *walker, float left)
{
    const Order *order = &walker->agent->order;
    if (walker->stall >= STALL_NOTICED || order->verb == VERB_WALK_PATH) return false;
    if (target_is_moving(crowd, order->target)) return left > order->within + CHASING_CLOSELY;
    return left > gathering_radius(crowd, walker) + LAST_STRETCH;
}

/* How long it may keep its heading, as far as a point at that distance is concerned. */
static float seconds_to_keep_bearing(const Crowd *crowd, const Walker *walker, float distance)
{
    const Order *order = &walker->agent->order;
    const float speed = max_float(walker->speed, WALKING_SPEED);
    if (order->verb != VERB_CHASE)
        return STEADY_SHARE * (distance - gathering_radius(crowd, walker) - LAST_STRETCH) / speed;
    /* One of a few pursuers is watched more closely, and learns at once that its quarry has turned or gone. */
    if (order->target->users < FEWEST_TO_LAG) return 0;
    const float fastest = max_float(speed, vec_length(order_point_velocity(crowd, order)));
    return min_float(STALE_BEARING * (distance - order->within) / fastest, LONGEST_LAG);
}

/* A shortest way turns only at walls and where the ground changes. */
static float seconds_in_the_open(const Level *level, const Walker *walker)
{
    float distance;
    level_clearances(level, &walker->position, 1, &distance);
    if (!level_ground_is_uniform(level, &walker->agent->profile->mask, box_around(walker->position, distance)))
        return 0;
    return (distance - walker->radius) / max_float(walker->speed, WALKING_SPEED);
}

/* Then its field can lead it until its next turn to decide, however the two close in. */
static bool is_far_from_quarry(const FollowingPass *pass, const Walker *walker, Vec2 point)
{
    const Order *order = &walker->agent->order;
    if (order->verb != VERB_CHASE || order->target->users < FEWEST_TO_LAG || walker->agent->tier != THRONG_TIER_MID ||
        !fields_is_brief(pass->fields, order->field) || !target_is_moving(pass->crowd, order->target))
        return false;
    const float seconds = (float)(LONGEST_STEADY * pass->crowd->tiers.mid_ticks) * TICK_SECONDS;
    const float closing = walker->speed + vec_length(order_point_velocity(pass->crowd, order));
    return vec_distance(point, walker->position) > order->within + CHASING_CLOSELY + seconds * closing;
}

/* Only one who is under way keeps a field that is not the latest. */
static bool is_field_outdated(const FollowingPass *pass, const Walker *walker, Vec2 point, Flow flow)
{
    const Order *order = &walker->agent->order;
    const Vec2 end = fields_goal_center(pass->fields, order->field);
    if (flow != FLOW_ONWARD)
        return order->field_hash != short_region_hash(order->target->region) || vec_distance(end, point) > FIELD_DRIFT;
    return vec_distance(end, point) > FIELD_DRIFT && walker_is_due(walker, STEPS_BETWEEN_LOOKS) &&
           !field_end_serves(pass->crowd->level, end, point, walker->position, order->target->users);
}

static Decision walk_round_to_point(const FollowingPass *pass, const Walker *walker, Vec2 point)
{
    const Agent *agent = walker->agent;
    Flow flow;
    Decision decision = follow_field(pass, walker, &flow);
    if (flow != FLOW_PENDING && is_field_outdated(pass, walker, point, flow)) decision.result = RESULT_NEEDS_FIELD;
    decision.plain = flow == FLOW_ONWARD && order_status(&agent->order) == THRONG_AGENT_MOVING &&
                     (is_far_from_fixed_point(pass->crowd, walker, point) || is_far_from_quarry(pass, walker, point));
    const float distance = vec_distance(point, walker->position);
    decision.steady = flow == FLOW_ONWARD && is_steady(pass->crowd, walker, distance);
    if (decision.steady && !decision.plain)
        decision.steady_seconds = min_float(seconds_to_keep_bearing(pass->crowd, walker, distance),
                                            seconds_in_the_open(pass->crowd->level, walker));
    return decision;
}

static Decision walk_route_to_point(const FollowingPass *pass, const Walker *walker, Vec2 point)
{
    const Crowd *crowd = pass->crowd;
    float left;
    Decision decision = follower_follow(pass->followers, walker, point, &left);
    const bool joins = walker->agent->order.verb == VERB_WALK_PATH;
    const float reach = arrival_distance(crowd, walker->agent);
    if (left <= reach + ON_THE_SPOT && joins) decision.result = RESULT_PATH_BLOCKED;
    else if (left <= reach + ON_THE_SPOT) return (Decision){.result = RESULT_ARRIVED};
    decision.steady = left < INFINITY && is_steady(crowd, walker, left);
    if (decision.steady && decision.steady_seconds > 0)
        decision.steady_seconds = min_float(decision.steady_seconds, seconds_to_keep_bearing(crowd, walker, left));
    if (!joins)
        decision.preferred = vec_limit(
            decision.preferred, closing_speed(crowd, walker, vec_unit(decision.preferred), max_float(left - reach, 0)));
    return decision;
}

static Decision walk_to_point(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    Agent *agent = walker->agent;
    Order *order = &agent->order;
    Vec2 point;
    order_point(crowd, agent, &point);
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
    const float reach = arrival_distance(crowd, agent);
    if (distance <= reach) return (Decision){.result = RESULT_ARRIVED};
    if (!order_claims_spot(order) && is_stuck_at_taken_point(crowd, walker, point)) {
        order->means = MEANS_NONE; /* so that it does not go on pushing for the point */
        return (Decision){.result = RESULT_ARRIVED};
    }
    Decision decision = {closing_velocity(crowd, walker, offset, reach), .steady = is_steady(crowd, walker, distance)};
    if (decision.steady) decision.steady_seconds = seconds_to_keep_bearing(crowd, walker, distance);
    if (decision.steady && order->verb == VERB_GO && order->target->users >= FEWEST_TO_SPREAD &&
        distance > gathering_radius(crowd, walker) + CLOSING_UP) {
        OwnLine line = own_line(crowd, walker->slot, walker->radius);
        line.spread = spread_of(order->target->users);
        decision.preferred =
            meander_in_the_open(crowd->level, &agent->profile->mask, &line, walker->position, decision.preferred);
    }
    return decision;
}

/* Only being in range ends this. A field leads to the target itself, so where it finds no way a route is tried. */
static Decision walk_into_range(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    const Order *order = &walker->agent->order;
    if (is_in_range(crowd, walker->agent, walker->position)) return (Decision){.result = RESULT_ARRIVED};
    const Vec2 nearest = target_nearest(crowd, order->target, walker->position);
    Vec2 point;
    order_point(crowd, walker->agent, &point);
    look_for_point(pass, walker, nearest);
    if (order->means == MEANS_FIELD) {
        Decision decision =
            target_is_region(order->target) ? walk_to_region(pass, walker) : walk_round_to_point(pass, walker, point);
        decision.plain &= order->within < FLOW_NEAR_METRES;
        if (decision.result == RESULT_UNREACHABLE) return (Decision){.result = RESULT_NEEDS_ROUTE};
        return decision;
    }
    const Vec2 offset = vec_sub(nearest, walker->position);
    float left = 0;
    Decision decision = {0};
    if (order->means == MEANS_ROUTE) decision = follower_follow(pass->followers, walker, point, &left);
    if (left > ON_THE_SPOT) return decision;
    const float reach = min_float(arrival_distance(crowd, walker->agent), vec_length(offset));
    decision.preferred = closing_velocity(crowd, walker, offset, reach - ON_THE_SPOT);
    decision.steady = target_is_point(order->target) && is_steady(crowd, walker, vec_length(offset));
    decision.steady_seconds = decision.steady ? seconds_to_keep_bearing(crowd, walker, vec_length(offset)) : 0;
    return decision;
}

static Decision walk_to_target(const FollowingPass *pass, const Walker *walker)
{
    const Crowd *crowd = pass->crowd;
    const Order *order = &walker->agent->order;
    if (order_is_approaching(order)) return walk_to_spot(walker);
    if (!target_exists(crowd, order->target)) return (Decision){.result = RESULT_TARGET_GONE};
    if (order_is_dealt(order)) {
        Decision decision = walk_to_dealt_spot(pass, walker);
        const OrderResult noticed = order->verb == VERB_CHASE ? watch_gathered_round(crowd, walker) : RESULT_NONE;
        if (noticed) decision.result = noticed;
        return decision;
    }
    Decision decision;
    if (order->means == MEANS_PATH) decision = decide_along_path(crowd, walker);
    else if (order->within > 0 && order->verb != VERB_WALK_PATH) decision = walk_into_range(pass, walker);
    else decision = target_is_region(order->target) ? walk_to_region(pass, walker) : walk_to_point(pass, walker);
    if (!decision.result && !decision.steady) decision.result = review_claim(pass, walker);
    return decision;
}

Decision decide_walking(const FollowingPass *pass, const Walker *walker)
{
    const Order *order = &walker->agent->order;
    if (order->verb == VERB_BE_LED) return (Decision){.preferred = order->led.velocity};
    Decision decision = walk_to_target(pass, walker);
    if (order->progress.detour) follow_detour(pass, walker, &decision);
    /* A wait in the background always ends, so nobody there is blocked. */
    if (order->phase == PHASE_BLOCKED && walker->agent->tier == THRONG_TIER_BACKGROUND && !decision.result)
        decision.result = RESULT_UNDER_WAY;
    if (decision.result) decision.plain = decision.steady = false;
    return decision;
}
