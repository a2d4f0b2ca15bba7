#include "motion/following/route_follower.h"

static const float SAME_POINT = 0.3F;   /* m */
static const float DRIFT_SHARE = 0.15F; /* of the way left, that a target may move before the route is searched anew */
static const float SAME_ERRAND = 5;     /* m */

enum { NO_ROUTE = -1, STEPS_BETWEEN_CHECKS = 3 };

static Journey *journey_of(const RouteFollowers *followers, const Agent *agent)
{
    return agent->order.follower ? &followers->list.items[agent->order.follower - 1] : NULL;
}

static Journey *open_journey(RouteFollowers *followers, Agent *agent)
{
    if (agent->order.follower) return journey_of(followers, agent);
    if (!followers->spare && !ARRAY_PUSH(followers->crowd->memory, followers->list, (Journey){0})) return NULL;
    agent->order.follower = followers->spare ? followers->spare : followers->list.count;
    Journey *journey = &followers->list.items[agent->order.follower - 1];
    followers->spare = journey->next_spare;
    *journey = (Journey){.route = NO_ROUTE, .asked = NO_ROUTE};
    return journey;
}

void journey_request(RouteFollowers *followers, int32_t slot, Vec2 to)
{
    const Crowd *crowd = followers->crowd;
    Agent *agent = &crowd->agents[slot];
    Journey *journey = open_journey(followers, agent);
    if (!journey || journey->asked != NO_ROUTE) return;
    const RouteRequest request = {crowd_position(crowd, slot), to, agent_radius(agent), &agent->profile->mask,
                                  agent->tier == THRONG_TIER_HERO};
    journey->asked = routes_request(followers->routes, &request);
    journey->asked_to = to;
    journey->asked_version = routes_version(followers->routes);
}

bool journey_asks_again(RouteFollowers *followers, int32_t slot)
{
    Journey *journey = journey_of(followers, &followers->crowd->agents[slot]);
    /* Only once, or an obstacle that moves on every tick would put the verdict off for ever. */
    if (journey->asked_again || journey->asked_version == routes_version(followers->routes) ||
        routes_state(followers->routes, journey->asked) == ROUTE_FOUND)
        return false;
    routes_release(followers->routes, journey->asked);
    journey->asked = NO_ROUTE;
    journey->asked_again = true;
    journey_request(followers, slot, journey->asked_to);
    return true;
}

bool journey_take_answer(RouteFollowers *followers, int32_t slot)
{
    Journey *journey = journey_of(followers, &followers->crowd->agents[slot]);
    const bool found = routes_state(followers->routes, journey->asked) == ROUTE_FOUND;
    if (journey->route != NO_ROUTE) routes_release(followers->routes, journey->route);
    if (!found) routes_release(followers->routes, journey->asked);
    *journey = (Journey){.route = found ? journey->asked : NO_ROUTE,
                         .to = journey->asked_to,
                         .version = journey->asked_version,
                         .asked = NO_ROUTE};
    return found;
}

void journey_drop(RouteFollowers *followers, int32_t slot)
{
    Agent *agent = &followers->crowd->agents[slot];
    Journey *journey = journey_of(followers, agent);
    if (!journey) return;
    if (journey->route != NO_ROUTE) routes_release(followers->routes, journey->route);
    if (journey->asked != NO_ROUTE) routes_release(followers->routes, journey->asked);
    journey->next_spare = followers->spare;
    followers->spare = agent->order.follower;
    agent->order.follower = 0;
}

static bool is_answered(const RouteFollowers *followers, const Journey *journey)
{
    return journey->asked != NO_ROUTE && routes_state(followers->routes, journey->asked) != ROUTE_PENDING;
}

static bool has_been_cut(const RouteFollowers *followers, Journey *journey)
{
    if (journey->version == routes_version(followers->routes)) return false;
    if (!routes_is_clear(followers->routes, journey->route, &journey->cursor)) return true;
    journey->version = routes_version(followers->routes);
    return false;
}

bool journey_cursor(const RouteFollowers *followers, const Agent *agent, RouteCursor *out_cursor)
{
    const Journey *journey = journey_of(followers, agent);
    if (!journey || journey->route == NO_ROUTE) return false;
    *out_cursor = journey->cursor;
    return true;
}

RouteGuidance journey_look_ahead(const RouteFollowers *followers, const Walker *walker, RouteCursor *cursor)
{
    const RouteWalker on_route = {walker->position, walker->radius, walker->speed,
                                  hash_unit(hash_mix(2, crowd_id(followers->crowd, walker->slot)))};
    return routes_follow(followers->routes, journey_of(followers, walker->agent)->route, cursor, &on_route);
}

void journeys_prefetch(const RouteFollowers *followers, const Agent *const *agents, int32_t count)
{
    for (int32_t i = 0; i < count; i++) prefetch_bytes(journey_of(followers, agents[i]), sizeof(Journey));
    for (int32_t round = 0; round < 2; round++)
        for (int32_t i = 0; i < count; i++) {
            const Journey *journey = journey_of(followers, agents[i]);
            if (journey->route != NO_ROUTE)
                routes_prefetch(followers->routes, journey->route, round ? &journey->cursor : NULL);
        }
}

Aim journey_follow(const RouteFollowers *followers, const Walker *walker, Vec2 to, float *out_left)
{
    Journey *journey = journey_of(followers, walker->agent);
    *out_left = INFINITY;
    Aim aim = {.wish = vec_scale(walker->velocity, 0.9F)};
    bool outdated = true;
    if (journey && journey->route != NO_ROUTE) {
        const RouteGuidance way = journey_look_ahead(followers, walker, &journey->cursor);
        const float drift = vec_distance(journey->to, to);
        if (!way.lost) aim.wish = vec_scale(way.direction, walker->speed);
        if (!way.lost && drift <= SAME_POINT) *out_left = way.distance_left;
        const bool time_to_check = (walker->agent->order.steps + walker->slot) % STEPS_BETWEEN_CHECKS == 0;
        outdated =
            time_to_check && (way.lost || drift > SAME_POINT + DRIFT_SHARE * max_float(way.distance_left - 1, 0) ||
                              has_been_cut(followers, journey));
    }
    if (journey && is_answered(followers, journey)) aim.news = RESULT_ROUTE_ANSWERED;
    else if (outdated && (!journey || journey->asked == NO_ROUTE)) aim.news = RESULT_NEEDS_ROUTE;
    return aim;
}

OrderResult journey_watch(const RouteFollowers *followers, const Walker *walker, Vec2 to, bool may_retry)
{
    const Journey *journey = journey_of(followers, walker->agent);
    if (is_answered(followers, journey)) return RESULT_ROUTE_ANSWERED;
    const bool changed =
        journey->version != routes_version(followers->routes) || vec_distance(journey->to, to) > SAME_POINT;
    return may_retry && changed && journey->asked == NO_ROUTE ? RESULT_NEEDS_ROUTE : RESULT_NONE;
}

bool journey_leads_to(const RouteFollowers *followers, const Agent *agent, Vec2 to)
{
    const Journey *journey = journey_of(followers, agent);
    return journey && journey->route != NO_ROUTE && vec_distance(journey->to, to) <= SAME_POINT;
}

bool journey_serves(const RouteFollowers *followers, int32_t slot, Vec2 old_point, Vec2 new_point)
{
    const Crowd *crowd = followers->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Level *level = crowd->level;
    const AreaMask *mask = &agent->profile->mask;
    const float shift = vec_distance(old_point, new_point);
    if (!agent->order.follower || level_allows(level, mask, old_point) != level_allows(level, mask, new_point))
        return false;
    if (shift < SAME_ERRAND) return level_sweep(level, old_point, new_point, 0) == 1;
    const bool matters_little = journey_of(followers, agent)->route == NO_ROUTE ||
                                shift < 2 * DRIFT_SHARE * vec_distance(crowd_position(crowd, slot), new_point);
    return matters_little && level_is_direct(level, mask, old_point, new_point, agent_radius(agent));
}
