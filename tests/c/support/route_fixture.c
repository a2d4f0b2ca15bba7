#include "support/route_fixture.h"

void route_fixture_open(RouteFixture *fixture, float width, float height, int32_t threads)
{
    fixture_open(&fixture->base, width, height);
    ck_assert_int_eq(pool_create(&fixture->base.memory, &(ThrongWorldDef){.threads = threads}, &fixture->pool),
                     THRONG_OK);
    fixture->routes = routes_create(&fixture->base.memory, fixture->base.level);
    ck_assert_ptr_nonnull(fixture->routes);
}

void route_fixture_close(RouteFixture *fixture)
{
    routes_destroy(fixture->routes);
    pool_destroy(fixture->pool);
    fixture_close(&fixture->base);
}

int32_t route_fixture_block(RouteFixture *fixture, double x, double y, double w, double h)
{
    return fixture_wall(&fixture->base, fixture_rect(&fixture->base, x, y, w, h));
}

void route_fixture_area(RouteFixture *fixture, uint64_t key, Region *region, float cost)
{
    ck_assert_int_ge(level_add_area(fixture->base.level, key, region, cost, vec(0, 0)), 0);
}

static void work(void *routes, int32_t task, int32_t worker)
{
    (void)worker;
    routes_work(routes, task);
}

void route_fixture_tick(RouteFixture *fixture)
{
    level_tick(fixture->base.level);
    pool_run(fixture->pool, routes_plan(fixture->routes), work, fixture->routes);
    routes_publish(fixture->routes);
}

int32_t route_fixture_await(RouteFixture *fixture, RouteId route)
{
    int32_t ticks = 0;
    for (; routes_state(fixture->routes, route) == ROUTE_PENDING && ticks < 10000; ticks++) route_fixture_tick(fixture);
    return ticks;
}

RouteId route_fixture_route(RouteFixture *fixture, RouteRequest request)
{
    const RouteId route = routes_request(fixture->routes, &request);
    ck_assert_int_ge(route, 0);
    routes_finish(fixture->routes, fixture->pool);
    return route;
}

RoutePath route_fixture_path(RouteFixture *fixture, RouteRequest request)
{
    RoutePath path;
    ck_assert(routes_path(fixture->routes, &request, &path));
    const float core = max_float(request.radius - 0.05F, 0.005F);
    for (int32_t i = 1; i < path.count; i++) {
        const Vec2 a = path.points[i - 1];
        const Vec2 b = path.points[i];
        if (!level_fits(fixture->base.level, a, core) || level_sweep(fixture->base.level, a, b, core) < 1)
            ck_abort_msg("a wall is in the way from (%g, %g) to (%g, %g)", a.x, a.y, b.x, b.y);
    }
    return path;
}

Trail route_fixture_walk(const RouteFixture *fixture, RouteId route, RouteWalker walker, TrailVisitor *visit,
                         void *context)
{
    ck_assert_int_eq(routes_state(fixture->routes, route), ROUTE_FOUND);
    const Vec2 end = routes_end(fixture->routes, route);
    const float stride = walker.speed * TICK_SECONDS;
    Trail trail = {.least_clearance = 0.6F};
    RouteCursor cursor = {0};
    Vec2 velocity = {0, 0};
    RouteGuidance aim = routes_follow(fixture->routes, route, &cursor, &walker);
    for (int32_t ticks = (int32_t)(1.5F * aim.distance_left / stride) + 150; ticks > 0 && !aim.lost; ticks--) {
        trail.arrived = vec_distance(walker.position, end) < 2 * stride;
        if (trail.arrived) break;
        const Vec2 wanted = vec_scale(aim.direction, walker.speed);
        const Vec2 steered = vec_add(velocity, vec_limit(vec_sub(wanted, velocity), 3 * stride));
        float clearance;
        const Vec2 next = level_move(fixture->base.level, walker.position,
                                     vec_along(walker.position, steered, TICK_SECONDS), walker.radius, &clearance);
        const Vec2 moved = vec_scale(vec_sub(next, walker.position), THRONG_TICKS_PER_SECOND);
        if (trail.length > 2 && aim.distance_left > 2) {
            trail.least_clearance = min_float(trail.least_clearance, clearance);
            trail.sharpest_turn =
                max_float(trail.sharpest_turn, fabsf(angle_wrap(vec_angle(moved) - vec_angle(velocity))));
        }
        trail.length += vec_distance(next, walker.position);
        walker.position = next;
        velocity = moved;
        if (visit) visit(context, next, velocity);
        aim = routes_follow(fixture->routes, route, &cursor, &walker);
    }
    trail.lost = aim.lost;
    return trail;
}
