/* A bare level with its routes, and a walker, for the navmesh's suites. */
#ifndef THRONG_SUPPORT_ROUTE_FIXTURE_H
#define THRONG_SUPPORT_ROUTE_FIXTURE_H

#include "nav/routes/routes.h"
#include "support/level_fixture.h"

typedef struct RouteFixture {
    LevelFixture base;
    Pool *pool;
    Routes *routes;
} RouteFixture;

void route_fixture_open(RouteFixture *fixture, float width, float height, int32_t threads);
void route_fixture_close(RouteFixture *fixture);

int32_t route_fixture_block(RouteFixture *fixture, double x, double y, double w, double h);
void route_fixture_area(RouteFixture *fixture, uint64_t key, Region *region, float cost);

void route_fixture_tick(RouteFixture *fixture);
/* Ticks until the route is answered, and returns how many ticks that took. */
int32_t route_fixture_await(RouteFixture *fixture, RouteId route);
/* Asks, and has it answered at once. */
RouteId route_fixture_route(RouteFixture *fixture, RouteRequest request);

/* Fails the test if the path crosses a wall, or its body would sink into one by more than the mesh's slack. */
RoutePath route_fixture_path(RouteFixture *fixture, RouteRequest request);

typedef void TrailVisitor(void *context, Vec2 position, Vec2 velocity);

typedef struct Trail {
    bool arrived, lost;
    float length;
    float least_clearance; /* between the body and a wall, more than 2 m from either end; at most 0.6 m */
    float sharpest_turn;   /* radians a tick, more than 2 m from either end */
} Trail;

/* Walks with a person's inertia until the end, or until it is lost or stuck. `visit` may be NULL. */
Trail route_fixture_walk(const RouteFixture *fixture, RouteId route, RouteWalker walker, TrailVisitor *visit,
                         void *context);

#endif
