/* A bare level with its routes, and a walker, for the navmesh's suites. */
#ifndef THRONG_TESTS_NAVMESH_COURSE_H
#define THRONG_TESTS_NAVMESH_COURSE_H

#include "nav/routes/routes.h"
#include "support/yard.h"

typedef struct Course {
    Yard yard;
    Pool *pool;
    Routes *routes;
} Course;

void course_open(Course *course, float width, float height, int32_t threads);
void course_close(Course *course);

int32_t course_block(Course *course, double x, double y, double w, double h);
void course_area(Course *course, uint64_t key, Region *region, float cost);

void course_tick(Course *course);
/* Ticks until the route is answered, and returns how many ticks that took. */
int32_t course_await(Course *course, RouteId route);
/* Asks, and has it answered at once. */
RouteId course_route(Course *course, RouteRequest request);

/* Fails the test if the path crosses a wall, or its body would sink into one by more than the mesh's slack. */
RoutePath course_path(Course *course, RouteRequest request);

typedef void TrailVisitor(void *context, Vec2 position, Vec2 velocity);

typedef struct Trail {
    bool arrived, lost;
    float length;
    float least_room;    /* between the body and a wall, more than 2 m from either end; at most 0.6 m */
    float sharpest_turn; /* radians a tick, more than 2 m from either end */
} Trail;

/* Walks with a person's inertia until the end, or until it is lost or stuck. `visit` may be NULL. */
Trail course_walk(const Course *course, RouteId route, RouteWalker walker, TrailVisitor *visit, void *context);

#endif
