#include "support/course.h"

static const float RADIUS = 0.25F;

static Trail walk(Course *course, Vec2 from, Vec2 to, float side, TrailVisitor *visit, void *context)
{
    const RouteId route = course_route(course, (RouteRequest){from, to, RADIUS, NULL, true});
    const Trail trail = course_walk(course, route, (RouteWalker){from, RADIUS, 1.4F, side}, visit, context);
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
static Box lane_in_street(Vec2 from, Vec2 to, float side)
{
    Course course;
    course_open(&course, 100, 40, 1);
    for (int32_t i = 0; i < 4; i++) course_block(&course, i % 2 ? 3 : -50, i < 2 ? 3 : -20, 47, 17);
    Box covered = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    walk(&course, from, to, side, cover_the_middle, &covered);
    course_close(&course);
    return covered;
}

START_TEST(people_keep_right_and_spread_over_their_half_of_a_street)
{
    const Box inner = lane_in_street(vec(-45, -2), vec(45, -2), 0);
    const Box outer = lane_in_street(vec(-45, 0), vec(45, 0), 1);
    ck_assert_float_gt(inner.low.y, RADIUS);
    ck_assert_float_gt(outer.low.y, inner.high.y + 1);
    ck_assert_float_lt(outer.high.y, 3 - 2 * RADIUS);
    ck_assert_float_lt(outer.high.y - outer.low.y, 0.2F);
    ck_assert_float_lt(lane_in_street(vec(45, 0), vec(-45, 0), 0).high.y, -RADIUS);
}
END_TEST

START_TEST(open_ground_is_crossed_in_a_straight_line)
{
    Course course;
    course_open(&course, 100, 100, 1);
    ck_assert_float_eq_tol(walk(&course, vec(-30, -20), vec(30, 25), 1, NULL, NULL).length, 75, 0.1F);
    course_close(&course);
}
END_TEST

START_TEST(corners_are_rounded_in_a_curve_with_room_to_spare)
{
    Course course;
    course_open(&course, 60, 60, 1);
    course_block(&course, -30, -30, 30, 30);
    const Vec2 ends[] = {{-15, 1}, {1, -15}};
    for (int32_t i = 0; i < 4; i++) {
        const Trail trail = walk(&course, ends[i % 2], ends[1 - i % 2], i < 2 ? 0 : 1, NULL, NULL);
        ck_assert_float_gt(trail.least_room, 0.35F);
        ck_assert_float_lt(trail.sharpest_turn, 0.06F);
        ck_assert_float_lt(trail.length, 33);
    }
    course_close(&course);
}
END_TEST

static void open_room_with_door(Course *course)
{
    course_open(course, 30, 30, 1);
    course_block(course, 0, -15, 0.2, 14.5);
    course_block(course, 0, 0.5, 0.2, 14.5);
}

START_TEST(a_metre_door_is_passed_from_any_angle_without_a_touch)
{
    Course course;
    open_room_with_door(&course);
    for (int32_t i = -6; i <= 6; i++) {
        const Vec2 offset = vec_scale(vec_from_angle(0.24F * (float)i), 8);
        const Trail trail = walk(&course, vec(-offset.x, offset.y), offset, i % 2 ? 0 : 1, NULL, NULL);
        ck_assert_msg(trail.least_room > 0.01F, "at step %d it came within %g m", i, trail.least_room);
    }
    course_close(&course);
}
END_TEST

START_TEST(one_who_is_pushed_aside_finds_the_door_and_one_carried_off_is_lost)
{
    Course course;
    open_room_with_door(&course);
    course_block(&course, -15, 5, 15, 0.2);
    const RouteId route = course_route(&course, (RouteRequest){{-8, 0}, {6, 6}, RADIUS, NULL, true});
    for (int32_t y = -4; y <= 4; y++)
        ck_assert(
            course_walk(&course, route, (RouteWalker){{-RADIUS, (float)y}, RADIUS, 1.4F, 0.5F}, NULL, NULL).arrived);
    ck_assert(course_walk(&course, route, (RouteWalker){{-4, 8}, RADIUS, 1.4F, 0.5F}, NULL, NULL).lost);
    course_close(&course);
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
    Course course;
    course_open(&course, 60, 60, 1);
    course_area(&course, 1, yard_rect(&course.yard, -20, -20, 40, 1.5), 1);
    course_area(&course, 1, yard_rect(&course.yard, 18.5, -20, 1.5, 40), 1);
    const AreaMask mask = {.only = (uint64_t[]){1}, .only_count = 1};
    const Vec2 ends[] = {{-19, -19}, {19, 19}};
    for (int32_t i = 0; i < 4; i++) {
        const RouteId route = course_route(&course, (RouteRequest){ends[i % 2], ends[1 - i % 2], RADIUS, &mask, true});
        const RouteWalker walker = {ends[i % 2], RADIUS, 1.4F, i < 2 ? 0 : 1};
        ck_assert(course_walk(&course, route, walker, assert_allowed, &(Patrol){course.yard.level, &mask}).arrived);
    }
    course_close(&course);
}
END_TEST

START_TEST(the_distance_left_is_what_is_then_walked)
{
    Course course;
    open_room_with_door(&course);
    const RouteWalker walker = {{-3, -12}, RADIUS, 1.4F, 0.5F};
    const RouteId route = course_route(&course, (RouteRequest){walker.position, {4, -12}, RADIUS, NULL, true});
    RouteCursor cursor = {0};
    const float left = routes_follow(course.routes, route, &cursor, &walker).distance_left;
    ck_assert_float_eq_tol(course_walk(&course, route, walker, NULL, NULL).length, left, 0.05F * left);

    const RouteId stay = course_route(&course, (RouteRequest){walker.position, walker.position, RADIUS, NULL, true});
    const RouteGuidance there = routes_follow(course.routes, stay, &cursor, &walker);
    ck_assert(there.distance_left == 0 && vec_length(there.direction) == 0 && !there.lost);
    course_close(&course);
}
END_TEST

SUITE("following", people_keep_right_and_spread_over_their_half_of_a_street, open_ground_is_crossed_in_a_straight_line,
      corners_are_rounded_in_a_curve_with_room_to_spare, a_metre_door_is_passed_from_any_angle_without_a_touch,
      one_who_is_pushed_aside_finds_the_door_and_one_carried_off_is_lost, walkers_stay_on_the_pavement,
      the_distance_left_is_what_is_then_walked)
