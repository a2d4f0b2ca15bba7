#include "motion/following/walker.h"

#include "level/walls/gates.h"

static const float FOLLOWING_GAP = 0.25F; /* m: left between an agent and the one that it follows */
static const float LEAST_GAP = 0.1F;      /* m: contacts let nobody come much nearer */
static const float MOST_LEAD = 0.8F;      /* of its speed, that a chaser spends on keeping abreast */
static const float LEAD_SECONDS = 4;      /* from its target, beyond which a chaser leads it less */
static const float BRAKING = 0.3F; /* speed per metre left, as a share of the response: slow enough not to overshoot */
static const float PACKING = 1.5F; /* a crowd's radius, over its members' and the root of their number */
static const float ORCA_ROOM = 0.07F; /* m: that model keeps a margin even at rest */
static const float BACKGROUND_RESPONSE = 3.0F;

static const float LONG_RANGE = 1.5F;     /* m; only a route knows the nearest place within range */
static const float AREA_PER_SEARCH = 500; /* m² of a field cost as much to solve as one route does */

static const float DRIFT_SHARE = 0.2F; /* of its distance, that a quarry may be from the end of a chaser's field */
static const float MOST_DRIFT = 5;     /* m */
static const float CROWD_DRIFT_SHARE = 0.35F; /* the same for a crowd, in which nobody is watched singly */
static const float LEAST_CROWD_DRIFT = 7;
static const float MOST_CROWD_DRIFT = 12;

enum { MANY = 16, CROWD = 256 };

/* However they are scattered, their routes then cost less than a field would. */
bool shares_route(const Crowd *crowd, const Agent *agent)
{
    const Order *order = &agent->order;
    const int32_t users = order->target->users;
    if (users < MANY || users >= CROWD || order->target->place.type != PLACE_POINT || order->within > 0 ||
        order_is_dealt(order) || agent->tier != THRONG_TIER_MID)
        return false;
    const Box bounds = level_bounds(crowd->level);
    const Vec2 size = vec_sub(bounds.high, bounds.low);
    return size.x * size.y > AREA_PER_SEARCH * (float)users && !level_has_gates(crowd->level) && !crowd->floors &&
           !mask_is_restricted(&agent->profile->mask) && level_costs_are_even(crowd->level);
}

bool goes_by_field(const Crowd *crowd, const Agent *agent)
{
    const Order *order = &agent->order;
    if (order->within > 0 && (order->follower || (order->within > LONG_RANGE && order->target->users < CROWD)))
        return false;
    if (order->field != NO_FIELD) return true;
    return !order->follower && agent->tier != THRONG_TIER_HERO && order->target->users >= MANY &&
           target_is_point(order->target) && !shares_route(crowd, agent);
}

bool field_end_serves(const Level *level, Vec2 end, Vec2 target, Vec2 from, int32_t chasers)
{
    const float distance = vec_distance(from, target);
    const float most = chasers < CROWD ? min_float(DRIFT_SHARE * distance, MOST_DRIFT)
                                       : clamp_float(CROWD_DRIFT_SHARE * distance, LEAST_CROWD_DRIFT, MOST_CROWD_DRIFT);
    const float drift = vec_distance(end, target);
    return drift <= FIELD_DRIFT || (drift <= most && level_sweep(level, end, target, LEAST_GAP) == 1);
}

Vec2 rider_exit(const Crowd *crowd, int32_t slot)
{
    const Vec2 at = crowd_position(crowd, slot);
    const Link *link = floors_link_at(crowd->floors, at);
    const Rider *rider = link && !link_is_flight(link) ? link_rider(link, crowd_id(crowd, slot)) : NULL;
    return rider ? link->stops[rider->to].at : at;
}

float arrival_distance(const Crowd *crowd, const Agent *agent)
{
    const Order *order = &agent->order;
    const int32_t other = order->verb == VERB_CHASE ? crowd_slot(crowd, order->target->place.agent) : 0;
    if (!other) return max_float(ON_THE_SPOT, order->within);
    const float touching = agent_radius(agent) + agent_radius(&crowd->agents[other]);
    return order->within > touching ? max_float(order->within, touching + LEAST_GAP) : touching + FOLLOWING_GAP;
}

float standing_radius(const Agent *agent)
{
    const Traits *traits = &agent->profile->traits;
    const TraitRange space = traits->numbers[THRONG_TRAIT_PERSONAL_SPACE];
    const float personal = traits->given & 1U << THRONG_TRAIT_PERSONAL_SPACE ? 0.25F * (space.low + space.high) : 0;
    return agent_radius(agent) + max_float(personal, traits->avoidance == THRONG_AVOIDANCE_ORCA ? ORCA_ROOM : 0);
}

float radius_of_crowd(const Crowd *crowd, const Walker *walker, int32_t count)
{
    return arrival_distance(crowd, walker->agent) +
           PACKING * standing_radius(walker->agent) * sqrtf((float)(count - 1));
}

float gathering_radius(const Crowd *crowd, const Walker *walker)
{
    return radius_of_crowd(crowd, walker, walker->agent->order.target->users);
}

float braking_speed(const Walker *walker, float distance)
{
    const float response =
        walker->agent->tier == THRONG_TIER_BACKGROUND ? BACKGROUND_RESPONSE : agent_response(walker->agent);
    return min_float(walker->speed, BRAKING * min_float(response, 8) * distance);
}

float closing_speed(const Crowd *crowd, const Walker *walker, Vec2 direction, float distance)
{
    const float fleeing = vec_dot(order_point_velocity(crowd, &walker->agent->order), direction);
    return min_float(walker->speed, braking_speed(walker, distance + ON_THE_SPOT) + max_float(fleeing, 0));
}

/* Matching the target's speed across the line of sight holds the bearing, which is the shortest way to meet it. */
Vec2 closing_velocity(const Crowd *crowd, const Walker *walker, Vec2 offset, float reach)
{
    const float distance = vec_length(offset);
    const Vec2 direction = vec_scale(offset, 1 / distance);
    const Vec2 velocity = order_point_velocity(crowd, &walker->agent->order);
    const float onward = closing_speed(crowd, walker, direction, distance - reach);
    if (vec_is_zero(velocity)) return vec_scale(direction, onward);
    const float most = MOST_LEAD * walker->speed * min_float(1, LEAD_SECONDS * walker->speed / distance);
    const float across = clamp_float(vec_dot(velocity, vec_right(direction)), -most, most);
    const float along = min_float(onward, sqrtf(walker->speed * walker->speed - across * across));
    return vec_turn(vec(along, across), direction);
}
