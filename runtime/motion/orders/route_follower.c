#include "motion/orders/route_follower.h"

static const float SAME_POINT = 0.3F;   /* m */
static const float DRIFT_SHARE = 0.15F; /* of the way left, that a target may move before the route is searched anew */
static const float SAME_ERRAND = 5;     /* m */

enum { NO_ROUTE = -1, STEPS_BETWEEN_CHECKS = 3 };

static Journey *journey_of(const Crowd *crowd, const Agent *agent)
{
    return agent->order.follower ? &crowd->journeys.items[agent->order.follower - 1] : NULL;
}

static Journey *open_journey(Crowd *crowd, Agent *agent)
{
    if (agent->order.follower) return journey_of(crowd, agent);
    if (!crowd->spare_journey && !ARRAY_PUSH(crowd->memory, crowd->journeys, (Journey){0})) return NULL;
    agent->order.follower = crowd->spare_journey ? crowd->spare_journey : crowd->journeys.count;
    Journey *journey = &crowd->journeys.items[agent->order.follower - 1];
    crowd->spare_journey = journey->next_spare;
    *journey = (Journey){.route = NO_ROUTE, .asked = NO_ROUTE};
    return journey;
}

void journey_request(Crowd *crowd, int32_t slot, Vec2 to)
{
    Agent *agent = &crowd->agents[slot];
    Journey *journey = open_journey(crowd, agent);
    if (!journey || journey->asked != NO_ROUTE) return;
    const RouteRequest request = {crowd_position(crowd, slot), to, agent_radius(agent), &agent->profile->mask,
                                  agent->tier == THRONG_TIER_HERO};
    journey->asked = routes_request(crowd->routes, &request);
    journey->asked_to = to;
    journey->asked_version = routes_version(crowd->routes);
}

bool journey_asks_again(Crowd *crowd, int32_t slot)
{
    Journey *journey = journey_of(crowd, &crowd->agents[slot]);
    /* Only once, or an obstacle that moves on every tick would put the verdict off for ever. */
    if (journey->asked_again || journey->asked_version == routes_version(crowd->routes) ||
        routes_state(crowd->routes, journey->asked) == ROUTE_FOUND)
        return false;
    routes_release(crowd->routes, journey->asked);
    journey->asked = NO_ROUTE;
    journey->asked_again = true;
    journey_request(crowd, slot, journey->asked_to);
    return true;
}

bool journey_take_answer(Crowd *crowd, int32_t slot)
{
    Journey *journey = journey_of(crowd, &crowd->agents[slot]);
    const bool found = routes_state(crowd->routes, journey->asked) == ROUTE_FOUND;
    if (journey->route != NO_ROUTE) routes_release(crowd->routes, journey->route);
    if (!found) routes_release(crowd->routes, journey->asked);
    *journey = (Journey){.route = found ? journey->asked : NO_ROUTE,
                         .to = journey->asked_to,
                         .version = journey->asked_version,
                         .asked = NO_ROUTE};
    return found;
}

void journey_drop(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    Journey *journey = journey_of(crowd, agent);
    if (!journey) return;
    if (journey->route != NO_ROUTE) routes_release(crowd->routes, journey->route);
    if (journey->asked != NO_ROUTE) routes_release(crowd->routes, journey->asked);
    journey->next_spare = crowd->spare_journey;
    crowd->spare_journey = agent->order.follower;
    agent->order.follower = 0;
}

static bool is_answered(const Crowd *crowd, const Journey *journey)
{
    return journey->asked != NO_ROUTE && routes_state(crowd->routes, journey->asked) != ROUTE_PENDING;
}

static bool has_been_cut(const Crowd *crowd, Journey *journey)
{
    if (journey->version == routes_version(crowd->routes)) return false;
    if (!routes_is_clear(crowd->routes, journey->route, &journey->cursor)) return true;
    journey->version = routes_version(crowd->routes);
    return false;
}

bool journey_cursor(const Crowd *crowd, const Agent *agent, RouteCursor *out_cursor)
{
    const Journey *journey = journey_of(crowd, agent);
    if (!journey || journey->route == NO_ROUTE) return false;
    *out_cursor = journey->cursor;
    return true;
}

RouteGuidance journey_look_ahead(const Crowd *crowd, const Walker *walker, RouteCursor *cursor)
{
    const RouteWalker on_route = {walker->position, walker->radius, walker->speed,
                                  hash_unit(hash_mix(2, crowd_id(crowd, walker->slot)))};
    return routes_follow(crowd->routes, journey_of(crowd, walker->agent)->route, cursor, &on_route);
}

void journeys_prefetch(const Crowd *crowd, const Agent *const *agents, int32_t count)
{
    for (int32_t i = 0; i < count; i++) prefetch_bytes(journey_of(crowd, agents[i]), sizeof(Journey));
    for (int32_t round = 0; round < 2; round++)
        for (int32_t i = 0; i < count; i++) {
            const Journey *journey = journey_of(crowd, agents[i]);
            if (journey->route != NO_ROUTE)
                routes_prefetch(crowd->routes, journey->route, round ? &journey->cursor : NULL);
        }
}

Aim journey_follow(const Crowd *crowd, const Walker *walker, Vec2 to, float *out_left)
{
    Journey *journey = journey_of(crowd, walker->agent);
    *out_left = INFINITY;
    Aim aim = {.wish = vec_scale(walker->velocity, 0.9F)};
    bool outdated = true;
    if (journey && journey->route != NO_ROUTE) {
        const RouteGuidance way = journey_look_ahead(crowd, walker, &journey->cursor);
        const float drift = vec_distance(journey->to, to);
        if (!way.lost) aim.wish = vec_scale(way.direction, walker->speed);
        if (!way.lost && drift <= SAME_POINT) *out_left = way.distance_left;
        const bool time_to_check = (walker->agent->order.steps + walker->slot) % STEPS_BETWEEN_CHECKS == 0;
        outdated =
            time_to_check && (way.lost || drift > SAME_POINT + DRIFT_SHARE * max_float(way.distance_left - 1, 0) ||
                              has_been_cut(crowd, journey));
    }
    if (journey && is_answered(crowd, journey)) aim.news = RESULT_ROUTE_ANSWERED;
    else if (outdated && (!journey || journey->asked == NO_ROUTE)) aim.news = RESULT_NEEDS_ROUTE;
    return aim;
}

OrderResult journey_watch(const Crowd *crowd, const Walker *walker, Vec2 to, bool may_retry)
{
    const Journey *journey = journey_of(crowd, walker->agent);
    if (is_answered(crowd, journey)) return RESULT_ROUTE_ANSWERED;
    const bool changed =
        journey->version != routes_version(crowd->routes) || vec_distance(journey->to, to) > SAME_POINT;
    return may_retry && changed && journey->asked == NO_ROUTE ? RESULT_NEEDS_ROUTE : RESULT_NONE;
}

bool journey_leads_to(const Crowd *crowd, const Agent *agent, Vec2 to)
{
    const Journey *journey = journey_of(crowd, agent);
    return journey && journey->route != NO_ROUTE && vec_distance(journey->to, to) <= SAME_POINT;
}

bool journey_serves(const Crowd *crowd, int32_t slot, Vec2 old_point, Vec2 new_point)
{
    const Agent *agent = &crowd->agents[slot];
    const Level *level = crowd->level;
    const AreaMask *mask = &agent->profile->mask;
    const float shift = vec_distance(old_point, new_point);
    if (!agent->order.follower || level_allows(level, mask, old_point) != level_allows(level, mask, new_point))
        return false;
    if (shift < SAME_ERRAND) return level_sweep(level, old_point, new_point, 0) == 1;
    const bool matters_little = journey_of(crowd, agent)->route == NO_ROUTE ||
                                shift < 2 * DRIFT_SHARE * vec_distance(crowd_position(crowd, slot), new_point);
    return matters_little && level_is_direct(level, mask, old_point, new_point, agent_radius(agent));
}
