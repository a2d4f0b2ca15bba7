#include "support/course.h"

void course_open(Course *course, float width, float height, int32_t threads)
{
    yard_open(&course->yard, width, height);
    ck_assert_int_eq(pool_create(&course->yard.memory, threads, &course->pool), THRONG_OK);
    course->routes = routes_create(&course->yard.memory, course->yard.level);
    ck_assert_ptr_nonnull(course->routes);
}

void course_close(Course *course)
{
    routes_destroy(course->routes);
    pool_destroy(course->pool);
    yard_close(&course->yard);
}

int32_t course_block(Course *course, double x, double y, double w, double h)
{
    return yard_wall(&course->yard, yard_rect(&course->yard, x, y, w, h));
}

void course_area(Course *course, uint64_t key, Region *region, float cost)
{
    ck_assert_int_ge(level_add_area(course->yard.level, key, region, cost), 0);
}

static void work(void *routes, int32_t task, int32_t worker)
{
    (void)worker;
    routes_work(routes, task);
}

void course_tick(Course *course)
{
    level_tick(course->yard.level);
    pool_run(course->pool, routes_plan(course->routes), work, course->routes);
    routes_publish(course->routes);
}

int32_t course_await(Course *course, RouteId route)
{
    int32_t ticks = 0;
    for (; routes_state(course->routes, route) == ROUTE_PENDING && ticks < 10000; ticks++) course_tick(course);
    return ticks;
}

RouteId course_route(Course *course, RouteRequest request)
{
    const RouteId route = routes_request(course->routes, &request);
    ck_assert_int_ge(route, 0);
    routes_finish(course->routes, course->pool);
    return route;
}

RoutePath course_path(Course *course, RouteRequest request)
{
    RoutePath path;
    ck_assert(routes_path(course->routes, &request, &path));
    const float core = max_float(request.radius - 0.05F, 0.005F);
    for (int32_t i = 1; i < path.count; i++) {
        const Vec2 a = path.points[i - 1];
        const Vec2 b = path.points[i];
        if (!level_fits(course->yard.level, a, core) || level_sweep(course->yard.level, a, b, core) < 1)
            ck_abort_msg("a wall is in the way from (%g, %g) to (%g, %g)", a.x, a.y, b.x, b.y);
    }
    return path;
}

Trail course_walk(const Course *course, RouteId route, RouteWalker walker, TrailVisitor *visit, void *context)
{
    ck_assert_int_eq(routes_state(course->routes, route), ROUTE_FOUND);
    const Vec2 end = routes_end(course->routes, route);
    const float stride = walker.speed * TICK_SECONDS;
    Trail trail = {.least_room = 0.6F};
    RouteCursor cursor = {0};
    Vec2 velocity = {0, 0};
    RouteGuidance aim = routes_follow(course->routes, route, &cursor, &walker);
    for (int32_t ticks = (int32_t)(1.5F * aim.distance_left / stride) + 150; ticks > 0 && !aim.lost; ticks--) {
        trail.arrived = vec_distance(walker.position, end) < 2 * stride;
        if (trail.arrived) break;
        const Vec2 wanted = vec_scale(aim.direction, walker.speed);
        const Vec2 steered = vec_add(velocity, vec_limit(vec_sub(wanted, velocity), 3 * stride));
        float room;
        const Vec2 next = level_move(course->yard.level, walker.position,
                                     vec_along(walker.position, steered, TICK_SECONDS), walker.radius, &room);
        const Vec2 moved = vec_scale(vec_sub(next, walker.position), THRONG_TICKS_PER_SECOND);
        if (trail.length > 2 && aim.distance_left > 2) {
            trail.least_room = min_float(trail.least_room, room);
            trail.sharpest_turn =
                max_float(trail.sharpest_turn, fabsf(angle_wrap(vec_angle(moved) - vec_angle(velocity))));
        }
        trail.length += vec_distance(next, walker.position);
        walker.position = next;
        velocity = moved;
        if (visit) visit(context, next, velocity);
        aim = routes_follow(course->routes, route, &cursor, &walker);
    }
    trail.lost = aim.lost;
    return trail;
}
