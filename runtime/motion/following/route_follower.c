#include "motion/following/route_follower.h"

#include "crowd/defs/model.h"

static const float SAME_POINT = 0.3F;   /* m */
static const float DRIFT_SHARE = 0.15F; /* of the way left, that a target may move before the route is searched anew */
static const float SMALL_SHIFT = 5;     /* m */

enum { NO_ROUTE = -1, STEPS_BETWEEN_CHECKS = 3 };

static RouteFollower *follower_of(const RouteFollowers *followers, const Agent *agent)
{
    return agent->order.follower ? &followers->list.items[agent->order.follower - 1] : NULL;
}

static RouteFollower *open_follower(RouteFollowers *followers, Agent *agent)
{
    if (agent->order.follower) return follower_of(followers, agent);
    if (!followers->spare && !ARRAY_PUSH(followers->crowd->memory, followers->list, (RouteFollower){0})) return NULL;
    agent->order.follower = followers->spare ? followers->spare : followers->list.count;
    RouteFollower *follower = &followers->list.items[agent->order.follower - 1];
    followers->spare = follower->next_spare;
    *follower = (RouteFollower){.route = NO_ROUTE, .asked = NO_ROUTE};
    return follower;
}

void follower_request(RouteFollowers *followers, int32_t slot, Vec2 to)
{
    const Crowd *crowd = followers->crowd;
    Agent *agent = &crowd->agents[slot];
    RouteFollower *follower = open_follower(followers, agent);
    if (!follower || follower->asked != NO_ROUTE) return;
    RouteRequest request = {.from = crowd_position(crowd, slot),
                            to,
                            agent_radius(agent),
                            &agent->profile->mask,
                            agent->tier == THRONG_TIER_HERO};
    if (agent->order.within > 0 && !order_is_dealt(&agent->order) && agent->order.verb != VERB_WALK_PATH) {
        const float range = arrival_distance(crowd, agent);
        request.within = range - min_float(SAME_POINT, 0.1F * range);
        request.region = target_is_region(agent->order.target) ? agent->order.target->region : NULL;
    }
    if (shares_route(crowd, agent)) request.shared_width = spread_of(agent->order.target->users);
    follower->asked = routes_request(followers->routes, &request);
    follower->asked_to = to;
    follower->asked_version = routes_version(followers->routes);
}

bool follower_asks_again(RouteFollowers *followers, int32_t slot)
{
    RouteFollower *follower = follower_of(followers, &followers->crowd->agents[slot]);
    /* Only once, or an obstacle that moves on every tick would put the answer off for ever. */
    if (follower->asked_again || follower->asked_version == routes_version(followers->routes) ||
        routes_state(followers->routes, follower->asked) == ROUTE_FOUND)
        return false;
    routes_release(followers->routes, follower->asked);
    follower->asked = NO_ROUTE;
    follower->asked_again = true;
    follower_request(followers, slot, follower->asked_to);
    return true;
}

bool follower_take_answer(RouteFollowers *followers, int32_t slot)
{
    RouteFollower *follower = follower_of(followers, &followers->crowd->agents[slot]);
    const bool found = routes_state(followers->routes, follower->asked) == ROUTE_FOUND;
    if (follower->route != NO_ROUTE) routes_release(followers->routes, follower->route);
    if (!found) routes_release(followers->routes, follower->asked);
    *follower = (RouteFollower){.route = found ? follower->asked : NO_ROUTE,
                                .to = follower->asked_to,
                                .version = follower->asked_version,
                                .asked = NO_ROUTE};
    return found;
}

bool follower_is_cramped(const RouteFollowers *followers, const Agent *agent)
{
    const RouteFollower *follower = follower_of(followers, agent);
    return follower && follower->route != NO_ROUTE && routes_is_cramped(followers->routes, follower->route);
}

void follower_drop(RouteFollowers *followers, int32_t slot)
{
    Agent *agent = &followers->crowd->agents[slot];
    RouteFollower *follower = follower_of(followers, agent);
    if (!follower) return;
    if (follower->route != NO_ROUTE) routes_release(followers->routes, follower->route);
    if (follower->asked != NO_ROUTE) routes_release(followers->routes, follower->asked);
    follower->next_spare = followers->spare;
    followers->spare = agent->order.follower;
    agent->order.follower = 0;
}

static bool is_answered(const RouteFollowers *followers, const RouteFollower *follower)
{
    return follower->asked != NO_ROUTE && routes_state(followers->routes, follower->asked) != ROUTE_PENDING;
}

static bool has_been_cut(const RouteFollowers *followers, RouteFollower *follower)
{
    if (follower->version == routes_version(followers->routes)) return false;
    if (!routes_is_still_clear(followers->routes, follower->route, &follower->cursor, follower->version)) return true;
    follower->version = routes_version(followers->routes);
    return false;
}

bool follower_cursor(const RouteFollowers *followers, const Agent *agent, RouteCursor *out_cursor)
{
    const RouteFollower *follower = follower_of(followers, agent);
    if (!follower || follower->route == NO_ROUTE) return false;
    *out_cursor = follower->cursor;
    return true;
}

RouteGuidance follower_look_ahead(const RouteFollowers *followers, const Walker *walker, RouteCursor *cursor)
{
    const RouteWalker on_route = walker_on_route(followers->crowd, walker);
    return routes_follow(followers->routes, follower_of(followers, walker->agent)->route, cursor, &on_route);
}

int32_t follower_gate_ahead(const RouteFollowers *followers, const Walker *walker, float reach)
{
    const RouteFollower *follower = follower_of(followers, walker->agent);
    if (!follower || follower->route == NO_ROUTE) return UNKNOWN_GATE;
    /* The next route may lead elsewhere, so it begins no wait before it must. */
    if (follower->asked != NO_ROUTE && !walker->agent->order.at_gate && walker->stall == 0) return UNKNOWN_GATE;
    const RouteWalker on_route = walker_on_route(followers->crowd, walker);
    return routes_gate_ahead(followers->routes, follower->route, follower->cursor, &on_route, reach);
}

void followers_prefetch(const RouteFollowers *followers, const Agent *const *agents, int32_t count)
{
    for (int32_t i = 0; i < count; i++) prefetch_bytes(follower_of(followers, agents[i]), sizeof(RouteFollower));
    for (int32_t round = 0; round < 2; round++)
        for (int32_t i = 0; i < count; i++) {
            const RouteFollower *follower = follower_of(followers, agents[i]);
            if (follower->route != NO_ROUTE)
                routes_prefetch(followers->routes, follower->route, round ? &follower->cursor : NULL);
        }
}

/* One who has drifted into a one-way area may see its route behind it. */
static bool goes_against(const Level *level, Vec2 at, Vec2 heading)
{
    static const float AHEAD = 0.1F, BACKWARD = -0.5F; /* m, and a cosine */
    return vec_dot(level_direction(level, vec_along(at, heading, AHEAD)), heading) < BACKWARD;
}

Decision follower_follow(const RouteFollowers *followers, const Walker *walker, Vec2 to, float *out_left)
{
    RouteFollower *follower = follower_of(followers, walker->agent);
    *out_left = INFINITY;
    Decision decision = {.preferred = vec_scale(walker->velocity, 0.9F)};
    bool outdated = true;
    if (follower && follower->route != NO_ROUTE) {
        const RouteGuidance way = follower_look_ahead(followers, walker, &follower->cursor);
        const float drift = vec_distance(follower->to, to);
        if (!way.lost) decision.preferred = vec_scale(way.direction, walker->speed);
        if (!way.lost && drift <= SAME_POINT) *out_left = way.distance_left;
        const bool time_to_check = walker_is_due(walker, STEPS_BETWEEN_CHECKS);
        outdated =
            time_to_check && (way.lost || drift > SAME_POINT + DRIFT_SHARE * max_float(way.distance_left - 1, 0) ||
                              has_been_cut(followers, follower) ||
                              goes_against(followers->crowd->level, walker->position, way.direction));
        if (follower->asked == NO_ROUTE && follower->version == routes_version(followers->routes))
            decision.steady_seconds = way.straight_for / max_float(walker->speed, WALKING_SPEED);
    }
    if (follower && is_answered(followers, follower)) decision.result = RESULT_ROUTE_ANSWERED;
    else if (outdated && (!follower || follower->asked == NO_ROUTE)) decision.result = RESULT_NEEDS_ROUTE;
    return decision;
}

OrderResult follower_watch(const RouteFollowers *followers, const Walker *walker, Vec2 to, bool may_retry)
{
    const RouteFollower *follower = follower_of(followers, walker->agent);
    if (is_answered(followers, follower)) return RESULT_ROUTE_ANSWERED;
    const bool changed =
        follower->version != routes_version(followers->routes) || vec_distance(follower->to, to) > SAME_POINT;
    return may_retry && changed && follower->asked == NO_ROUTE ? RESULT_NEEDS_ROUTE : RESULT_NONE;
}

bool follower_leads_to(const RouteFollowers *followers, const Agent *agent, Vec2 to)
{
    const RouteFollower *follower = follower_of(followers, agent);
    return follower && follower->route != NO_ROUTE && vec_distance(follower->to, to) <= SAME_POINT;
}

bool follower_serves(const RouteFollowers *followers, int32_t slot, Vec2 old_point, Vec2 new_point)
{
    const Crowd *crowd = followers->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Level *level = crowd->level;
    const AreaMask *mask = &agent->profile->mask;
    const float shift = vec_distance(old_point, new_point);
    if (!agent->order.follower || level_allows(level, mask, old_point) != level_allows(level, mask, new_point))
        return false;
    if (shift < SMALL_SHIFT) return level_sweep(level, old_point, new_point, 0) == 1;
    const bool matters_little = follower_of(followers, agent)->route == NO_ROUTE ||
                                shift < 2 * DRIFT_SHARE * vec_distance(crowd_position(crowd, slot), new_point);
    return matters_little && level_is_direct(level, mask, old_point, new_point, agent_radius(agent));
}
