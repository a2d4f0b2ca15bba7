/* Routes: one body's way to one goal, found on tiles that are baked on demand, and followed along a corridor.
 * They are searched at a fixed number of work units a tick, so when one appears is part of the simulation. */
#ifndef THRONG_ROUTES_ROUTES_H
#define THRONG_ROUTES_ROUTES_H

#include "base/core/pool.h"
#include "level/walls/level.h"
#include "nav/graph/cost_disc.h"
#include "nav/routes/route_types.h"

typedef struct Routes Routes;

typedef struct RouteRequest {
    Vec2 from, to; /* either may lie in or against a wall; from barred ground, the route leads out */
    float radius;
    const AreaMask *mask; /* copied; NULL allows everywhere */
    bool hero;            /* heroes have a queue and a budget of their own */
    Region *region;       /* retained; if it is given, the way ends wherever it first meets this, and not at `to` */
    float within; /* m; above 0, it ends at the cheapest place so near to the goal that has a clear line to it */
    const CostDisc *discs; /* copied; those past MOST_DISCS are left out */
    int32_t disc_count;
    bool nearest_only; /* it asks for no way, only for routes_end: the nearest place to the goal that the body can get
                          to */
    /* m. Above 0, it is for one of a company that walks so wide, to a point on ground that all costs the same, and may
     * get the route of another; see shared_route.h. */
    float shared_width;
} RouteRequest;

Routes *routes_create(Memory *memory, const Level *level);
void routes_destroy(Routes *routes);

/* Joins the back of its queue. Returns -1 when memory runs out. Releasing a pending route gives up its place, so one
 * who chases a target should let each request finish, walking the old route meanwhile. */
RouteId routes_request(Routes *routes, const RouteRequest *request);
void routes_release(Routes *routes, RouteId route);
RouteState routes_state(const Routes *routes, RouteId route);
/* Whether a found route is a shared one, and too narrow for that. */
bool routes_is_cramped(const Routes *routes, RouteId route);
/* Where a found route ends: its target, or the nearest spot to it where the body can stand. */
Vec2 routes_end(const Routes *routes, RouteId route);

/* A tick calls these in order. Plan and publish run on the calling thread. Plan returns a number of tasks, often 0,
 * and work is called once for each, on any threads at once, beside the const calls here but no others; it allocates
 * only from the C library. A job that finds no memory waits. */
int32_t routes_plan(Routes *routes);
void routes_work(Routes *routes, int32_t task);
void routes_publish(Routes *routes);

/* Answers everything that is pending, for a scene's first tick. */
void routes_finish(Routes *routes, Pool *pool);

int32_t routes_pending(const Routes *routes);
/* What the meshes hold of the C library's memory, which the world's Memory does not see; as of the last publish. */
size_t routes_mesh_bytes(const Routes *routes);

/* For a found route. It may run on many threads at once, and never allocates. */
RouteGuidance routes_follow(const Routes *routes, RouteId route, RouteCursor *cursor, const RouteWalker *walker);
/* Likewise: the first shut gate within `reach` along it, or NO_GATE. */
int32_t routes_gate_ahead(const Routes *routes, RouteId route, RouteCursor cursor, const RouteWalker *walker,
                          float reach);
/* Likewise, as fields_crossing_ahead. */
bool routes_crossing_ahead(const Routes *routes, RouteId route, RouteCursor cursor, Vec2 position, float reach,
                           Vec2 out_ends[2]);

/* Brings in the route's record, or with a cursor, once that is in, its stations there. */
void routes_prefetch(const Routes *routes, RouteId route, const RouteCursor *cursor);

/* Changes with any wall, door or area, at once: a request made after that sees the change. It is the time to check
 * found routes with routes_is_clear, and to try unreachable ones again. */
uint64_t routes_version(const Routes *routes);
/* Whether the rest of a found route can still be walked. Only the parts near a change are looked at. */
bool routes_is_clear(const Routes *routes, RouteId route, const RouteCursor *cursor);
/* The same, for a route that was found clear at that version. */
bool routes_is_still_clear(const Routes *routes, RouteId route, const RouteCursor *cursor, uint64_t version);

/* The edges of a found route's corridor at one of its stations. False past the last. */
bool routes_station(const Routes *routes, RouteId route, int32_t index, Vec2 *out_left, Vec2 *out_right);
/* For one that it has: whether the way to the next goes over a seam or by a link. */
bool routes_station_crosses(const Routes *routes, RouteId route, int32_t index);

typedef struct RoutePath {
    const Vec2 *points; /* they last until the next call to routes_path */
    int32_t count;      /* 0 when unreachable, else at least 2 */
    float length;
} RoutePath;

/* The shortest way as the level stands, at once, on meshes of its own, so that it changes nothing in the simulation.
 * False when memory runs out. */
bool routes_path(Routes *routes, const RouteRequest *request, RoutePath *out_path);

#endif
