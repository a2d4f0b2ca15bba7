#include "support/route_fixture.h"

static const float RADIUS = 0.25F;

static Trail walk(RouteFixture *fixture, Vec2 from, Vec2 to, float side, TrailVisitor *visit, void *context)
{
    const RouteId route = route_fixture_route(fixture, (RouteRequest){.from = from, to, RADIUS, NULL, true});
    const Trail trail = route_fixture_walk(fixture, route, (RouteWalker){from, RADIUS, 1.4F, side}, visit, context);
    ck_assert(trail.arrived);
    return trail;
}

static void cover_the_middle(void *context, Vec2 position, Vec2 velocity)
{
    (void)velocity;
    Box *covered = context;
    if (fabsf(position.x) < 20) *covered = box_union(*covered, (Box){position, position});
}

/* Of a street along the x axis, with a crossing half-way. */
static Box offset_in_street(Vec2 from, Vec2 to, float side)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 100, 40, 1);
    for (int32_t i = 0; i < 4; i++) route_fixture_block(&fixture, i % 2 ? 3 : -50, i < 2 ? 3 : -20, 47, 17);
    Box covered = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    walk(&fixture, from, to, side, cover_the_middle, &covered);
    route_fixture_close(&fixture);
    return covered;
}

START_TEST(people_keep_right_and_spread_over_their_half_of_a_street)
{
    const Box inner = offset_in_street(vec(-45, -2), vec(45, -2), 0);
    const Box outer = offset_in_street(vec(-45, 0), vec(45, 0), 1);
    ck_assert_float_gt(inner.low.y, RADIUS);
    ck_assert_float_gt(outer.low.y, inner.high.y + 1);
    ck_assert_float_lt(outer.high.y, 3 - 2 * RADIUS);
    ck_assert_float_lt(outer.high.y - outer.low.y, 0.2F);
    ck_assert_float_lt(offset_in_street(vec(45, 0), vec(-45, 0), 0).high.y, -RADIUS);
}
END_TEST

START_TEST(open_ground_is_crossed_in_a_straight_line)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 100, 100, 1);
    ck_assert_float_eq_tol(walk(&fixture, vec(-30, -20), vec(30, 25), 1, NULL, NULL).length, 75, 0.1F);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(corners_are_rounded_in_a_curve_with_clearance)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 60, 60, 1);
    route_fixture_block(&fixture, -30, -30, 30, 30);
    const Vec2 ends[] = {{-15, 1}, {1, -15}};
    for (int32_t i = 0; i < 4; i++) {
        const Trail trail = walk(&fixture, ends[i % 2], ends[1 - i % 2], i < 2 ? 0 : 1, NULL, NULL);
        ck_assert_float_gt(trail.least_clearance, 0.35F);
        ck_assert_float_lt(trail.sharpest_turn, 0.06F);
        ck_assert_float_lt(trail.length, 33);
    }
    route_fixture_close(&fixture);
}
END_TEST

static void open_room_with_door(RouteFixture *fixture)
{
    route_fixture_open(fixture, 30, 30, 1);
    route_fixture_block(fixture, 0, -15, 0.2, 14.5);
    route_fixture_block(fixture, 0, 0.5, 0.2, 14.5);
}

START_TEST(a_metre_door_is_passed_from_any_angle_without_a_touch)
{
    RouteFixture fixture;
    open_room_with_door(&fixture);
    for (int32_t i = -6; i <= 6; i++) {
        const Vec2 offset = vec_scale(vec_from_angle(0.24F * (float)i), 8);
        const Trail trail = walk(&fixture, vec(-offset.x, offset.y), offset, i % 2 ? 0 : 1, NULL, NULL);
        ck_assert_msg(trail.least_clearance > 0.01F, "at step %d it came within %g m", i, trail.least_clearance);
    }
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(one_who_is_pushed_aside_finds_the_door_and_one_carried_off_is_lost)
{
    RouteFixture fixture;
    open_room_with_door(&fixture);
    route_fixture_block(&fixture, -15, 5, 15, 0.2);
    const RouteId route = route_fixture_route(&fixture, (RouteRequest){.from = {-8, 0}, {6, 6}, RADIUS, NULL, true});
    for (int32_t y = -4; y <= 4; y++)
        ck_assert(
            route_fixture_walk(&fixture, route, (RouteWalker){{-RADIUS, (float)y}, RADIUS, 1.4F, 0.5F}, NULL, NULL)
                .arrived);
    ck_assert(route_fixture_walk(&fixture, route, (RouteWalker){{-4, 8}, RADIUS, 1.4F, 0.5F}, NULL, NULL).lost);
    route_fixture_close(&fixture);
}
END_TEST

typedef struct Patrol {
    const Level *level;
    const AreaMask *mask;
} Patrol;

static void assert_allowed(void *context, Vec2 position, Vec2 velocity)
{
    (void)velocity;
    const Patrol *patrol = context;
    if (!level_allows(patrol->level, patrol->mask, position))
        ck_abort_msg("barred at (%g, %g)", position.x, position.y);
}

START_TEST(walkers_stay_on_the_pavement)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 60, 60, 1);
    route_fixture_area(&fixture, 1, fixture_rect(&fixture.base, -20, -20, 40, 1.5), 1);
    route_fixture_area(&fixture, 1, fixture_rect(&fixture.base, 18.5, -20, 1.5, 40), 1);
    const AreaMask mask = {.only = (uint64_t[]){1}, .only_count = 1};
    const Vec2 ends[] = {{-19, -19}, {19, 19}};
    for (int32_t i = 0; i < 4; i++) {
        const RouteId route =
            route_fixture_route(&fixture, (RouteRequest){.from = ends[i % 2], ends[1 - i % 2], RADIUS, &mask, true});
        const RouteWalker walker = {ends[i % 2], RADIUS, 1.4F, i < 2 ? 0 : 1};
        ck_assert(
            route_fixture_walk(&fixture, route, walker, assert_allowed, &(Patrol){fixture.base.level, &mask}).arrived);
    }
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(the_distance_left_is_what_is_then_walked)
{
    RouteFixture fixture;
    open_room_with_door(&fixture);
    const RouteWalker walker = {{-3, -12}, RADIUS, 1.4F, 0.5F};
    const RouteId route =
        route_fixture_route(&fixture, (RouteRequest){.from = walker.position, {4, -12}, RADIUS, NULL, true});
    RouteCursor cursor = {0};
    const float left = routes_follow(fixture.routes, route, &cursor, &walker).distance_left;
    ck_assert_float_eq_tol(route_fixture_walk(&fixture, route, walker, NULL, NULL).length, left, 0.05F * left);

    const RouteId stay =
        route_fixture_route(&fixture, (RouteRequest){.from = walker.position, walker.position, RADIUS, NULL, true});
    const RouteGuidance there = routes_follow(fixture.routes, stay, &cursor, &walker);
    ck_assert(there.distance_left == 0 && vec_length(there.direction) == 0 && !there.lost);
    route_fixture_close(&fixture);
}
END_TEST

SUITE("following", people_keep_right_and_spread_over_their_half_of_a_street, open_ground_is_crossed_in_a_straight_line,
      corners_are_rounded_in_a_curve_with_clearance, a_metre_door_is_passed_from_any_angle_without_a_touch,
      one_who_is_pushed_aside_finds_the_door_and_one_carried_off_is_lost, walkers_stay_on_the_pavement,
      the_distance_left_is_what_is_then_walked)
