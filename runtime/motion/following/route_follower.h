/* An agent's route to a point that is out of sight, and the next route while that is being searched. */
#ifndef THRONG_FOLLOWING_ROUTE_FOLLOWER_H
#define THRONG_FOLLOWING_ROUTE_FOLLOWER_H

#include "motion/following/walker.h"
#include "nav/routes/routes.h"

typedef struct RouteFollower {
    RouteId route, asked;
    RouteCursor cursor;
    Vec2 to, asked_to;
    uint64_t version, asked_version; /* of the routes, when each was asked for or last found clear */
    int32_t next_spare;
    bool asked_again;
} RouteFollower;

typedef struct RouteFollowers {
    const Crowd *crowd;
    Routes *routes;
    ARRAY(RouteFollower) list;
    int32_t spare; /* the first that nobody has, counted from 1 */
} RouteFollowers;

static inline RouteWalker walker_on_route(const Crowd *crowd, const Walker *walker)
{
    return (RouteWalker){walker->position, walker->radius, walker->speed,
                         hash_unit(hash_mix(2, crowd_id(crowd, walker->slot)))};
}

/* Asks for a route unless one is being searched. Without memory the agent will ask again. */
void follower_request(RouteFollowers *followers, int32_t slot, Vec2 to);
/* For an answer: if it is that there was no way before the level changed, asks again and returns true. */
bool follower_asks_again(RouteFollowers *followers, int32_t slot);
/* Takes the answer in place of the old route, and returns whether a way was found. */
bool follower_take_answer(RouteFollowers *followers, int32_t slot);
/* Whether it has a shared route on which its company would jam. */
bool follower_is_cramped(const RouteFollowers *followers, const Agent *agent);
void follower_drop(RouteFollowers *followers, int32_t slot);
/* Whether the way to one point, or the lack of one, will do for another until the next search. */
bool follower_serves(const RouteFollowers *followers, int32_t slot, Vec2 old_point, Vec2 new_point);

/* Brings in what following them will read. Each agent must have a route follower. */
void followers_prefetch(const RouteFollowers *followers, const Agent *const *agents, int32_t count);

/* These are part of path following. The first sets `out_left` to the metres left along the route. */
Decision follower_follow(const RouteFollowers *followers, const Walker *walker, Vec2 to, float *out_left);
/* False without a route. With one, a copy of its cursor can be sent ahead of the agent. */
bool follower_cursor(const RouteFollowers *followers, const Agent *agent, RouteCursor *out_cursor);
RouteGuidance follower_look_ahead(const RouteFollowers *followers, const Walker *walker, RouteCursor *cursor);
/* As fields_gate_ahead. */
int32_t follower_gate_ahead(const RouteFollowers *followers, const Walker *walker, float reach);
/* For one who has found no way: gives a result when it is worth another try, or when a request has been answered. */
OrderResult follower_watch(const RouteFollowers *followers, const Walker *walker, Vec2 to, bool may_retry);
/* Whether it is on a route to that very point. */
bool follower_leads_to(const RouteFollowers *followers, const Agent *agent, Vec2 to);

#endif
