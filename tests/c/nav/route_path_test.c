#include "support/course.h"

enum { LAWN = 1, PAVEMENT = 2 };

static RoutePath path_between(Course *course, Vec2 from, Vec2 to, float radius)
{
    return course_path(course, (RouteRequest){from, to, radius, NULL, false});
}

static Vec2 last_point(RoutePath path)
{
    ck_assert_int_ge(path.count, 2);
    return path.points[path.count - 1];
}

/* The share of the path that lies where the mask does not allow. */
static float share_barred(const Course *course, RoutePath path, const AreaMask *mask)
{
    float barred = 0;
    for (int32_t i = 1; i < path.count; i++) {
        for (int32_t k = 0; k < 1000; k++) {
            const Vec2 point = vec_lerp(path.points[i - 1], path.points[i], (float)k / 1000);
            if (!level_allows(course->yard.level, mask, point))
                barred += vec_distance(path.points[i - 1], path.points[i]) / 1000;
        }
    }
    return barred / path.length;
}

START_TEST(a_path_round_a_block_is_taut)
{
    Course course;
    course_open(&course, 100, 100, 1);
    course_block(&course, -5, -10, 10, 30);
    ck_assert_int_eq(path_between(&course, vec(-40, -30), vec(40, -20), 0.25F).count, 2);
    const float point_sized = 2 * sqrtf(25 * 25 + 10 * 10) + 10;
    ck_assert_float_eq_tol(path_between(&course, vec(-30, 0), vec(30, 0), 0.25F).length, point_sized + 0.2F, 0.1F);
    ck_assert_float_eq(path_between(&course, vec(20, 0), vec(20, 0), 0.25F).length, 0);
    course_close(&course);
}
END_TEST

/* A wall right across the level, with one gap. The ends are out of each other's sight. */
static bool passes_gap(Random *random, float radius, float gap, bool square)
{
    Course course;
    course_open(&course, 70, 70, 1);
    Vec2 middle = vec(0, random_between(random, -0.3F, 0.3F));
    middle.x = random_between(random, -0.3F, 0.3F);
    const Vec2 along = square ? vec(1, 0) : vec_from_angle(random_between(random, 0, 2 * PI));
    const float thickness = random_between(random, 0, 3);
    for (int32_t side = -1; side <= 1; side += 2) {
        const Vec2 jamb = vec_along(middle, along, (float)side * gap / 2);
        yard_wall(&course.yard, yard_line(&course.yard, jamb, vec_along(jamb, along, (float)side * 60), thickness));
    }
    const Vec2 aside = vec_along(middle, along, 12);
    const RouteRequest request = {vec_along(aside, vec_right(along), 9), vec_along(aside, vec_right(along), -9), radius,
                                  NULL, true};
    const bool passes = course_path(&course, request).count > 0;
    const RouteWalker walker = {request.from, radius, 1.4F, random_unit(random)};
    if (passes) ck_assert(course_walk(&course, course_route(&course, request), walker, NULL, NULL).arrived);
    course_close(&course);
    return passes;
}

START_TEST(a_gap_is_open_to_just_the_bodies_that_fit)
{
    Random random = {.seed = 1};
    for (int32_t i = 0; i < 200; i++) {
        const float radius = random_between(&random, 0.05F, i % 4 ? 0.5F : 3);
        ck_assert_msg(passes_gap(&random, radius, 2 * radius + 0.1F, i % 3 == 0), "case %d is shut", i);
        ck_assert_msg(!passes_gap(&random, radius, 2 * radius - 0.005F, i % 3 == 0), "case %d is open", i);
    }
}
END_TEST

START_TEST(a_cart_and_a_child_each_take_the_nearest_gap_that_fits)
{
    Course course;
    course_open(&course, 40, 40, 1);
    course_block(&course, 0, -20, 0.1, 22);
    course_block(&course, 0, 2.6, 0.1, 9.4);
    course_block(&course, 0, 14.5, 0.1, 5.5);
    ck_assert_float_lt(path_between(&course, vec(-5, 0), vec(5, 0), 0.18F).length, 11.2F);
    ck_assert_float_eq_tol(path_between(&course, vec(-5, 0), vec(5, 0), 0.9F).length, 28.4F, 0.6F);
    ck_assert_int_eq(path_between(&course, vec(-5, 0), vec(5, 0), 1.3F).count, 0);
    course_close(&course);
}
END_TEST

START_TEST(nobody_passes_between_squares_that_touch_at_corners)
{
    Course course;
    course_open(&course, 20, 20, 1);
    for (int32_t i = -10; i < 10; i++) course_block(&course, i, i, 1, 1);
    ck_assert_int_eq(path_between(&course, vec(-3, 3), vec(3, -3), 0.05F).count, 0);
    course_close(&course);
}
END_TEST

START_TEST(a_target_in_or_against_a_wall_snaps_to_its_own_side)
{
    Course course;
    course_open(&course, 40, 40, 1);
    course_block(&course, 0, -20, 0.02, 30);
    yard_wall(&course.yard, yard_circle(&course.yard, vec(10, 0), 4));
    const RoutePath round = path_between(&course, vec(-5, 0), vec(0.04F, 0), 0.3F);
    ck_assert_float_lt(vec_distance(last_point(round), vec(0.32F, 0)), 0.02F);
    ck_assert_float_gt(round.length, 20);
    ck_assert_float_lt(vec_distance(last_point(path_between(&course, vec(-5, 0), vec(13, 0), 0.3F)), vec(14.3F, 0)),
                       0.5F);
    ck_assert_int_eq(path_between(&course, vec(-5, 0), vec(11, 0), 0.3F).count, 0);
    ck_assert_int_eq(path_between(&course, vec(-5, 0), vec(1e9F, 0), 0.3F).count, 0);
    ck_assert_int_eq(path_between(&course, vec(NAN, 0), vec(5, 0), 0.3F).count, 0);
    course_close(&course);
}
END_TEST

START_TEST(dear_ground_is_skirted_and_cheap_ground_sought)
{
    Course course;
    course_open(&course, 100, 60, 1);
    course_area(&course, LAWN, yard_circle(&course.yard, vec(0, 0), 6), 5);
    const RouteRequest request = {{-30, 0}, {30, 0}, 0.25F, NULL, false};
    const RoutePath skirting = course_path(&course, request);
    ck_assert_float_lt(share_barred(&course, skirting, &(AreaMask){.avoid = (uint64_t[]){LAWN}, .avoid_count = 1}),
                       0.02F);
    ck_assert_float_lt(skirting.length, 62);

    course_area(&course, PAVEMENT, yard_rect(&course.yard, -40, 10, 80, 2), 0.2F);
    const AreaMask off_pavement = {.avoid = (uint64_t[]){PAVEMENT}, .avoid_count = 1};
    ck_assert_float_gt(share_barred(&course, course_path(&course, request), &off_pavement), 0.65F);
    course_close(&course);
}
END_TEST

START_TEST(a_mask_bars_ground_and_leads_out_of_it)
{
    Course course;
    course_open(&course, 100, 60, 1);
    course_area(&course, LAWN, yard_rect(&course.yard, -10, -10, 20, 20), 1);
    course_area(&course, PAVEMENT, yard_line(&course.yard, vec(-40, 0), vec(0, 25), 1), 1);
    course_area(&course, PAVEMENT, yard_line(&course.yard, vec(-1, 25), vec(40, 0), 1), 1);
    const AreaMask off_lawn = {.avoid = (uint64_t[]){LAWN}, .avoid_count = 1};
    const AreaMask on_pavement = {.only = (uint64_t[]){PAVEMENT}, .only_count = 1};

    const RoutePath round = course_path(&course, (RouteRequest){{-10.05F, 1}, {30, 0}, 0.25F, &off_lawn, false});
    ck_assert_float_eq(share_barred(&course, round, &off_lawn), 0);
    ck_assert_float_lt(round.length, 52.5F);
    const RoutePath paved = course_path(&course, (RouteRequest){{-32, 5}, {31.8F, 5}, 0.25F, &on_pavement, false});
    ck_assert_float_eq(share_barred(&course, paved, &on_pavement), 0);
    const RoutePath out = course_path(&course, (RouteRequest){{-8, 0}, {30, 0}, 0.25F, &off_lawn, false});
    ck_assert_float_lt(share_barred(&course, out, &off_lawn) * out.length, 5);
    ck_assert_int_eq(course_path(&course, (RouteRequest){{30, 0}, {0, 0}, 0.25F, &off_lawn, false}).count, 0);
    course_close(&course);
}
END_TEST

static Vec2 free_point(const Course *course, Random *random, float radius)
{
    for (;;) {
        Vec2 point = vec(0, random_between(random, -20, 20));
        point.x = random_between(random, -20, 20);
        if (level_fits(course->yard.level, point, radius)) return point;
    }
}

/* A body that roams at random shows what can be reached, without any help from the mesh. */
static Vec2 roam(const Course *course, Random *random, Vec2 point, float radius)
{
    for (int32_t step = 0; step < 300; step++) {
        float room;
        const Vec2 heading = vec_from_angle(random_between(random, 0, 2 * PI));
        point = level_move(course->yard.level, point, vec_along(point, heading, 3), radius, &room);
    }
    return point;
}

START_TEST(wherever_a_body_can_roam_in_clutter_it_can_be_led)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        Course course;
        course_open(&course, 40, 40, 1);
        Random random = {.seed = seed};
        yard_clutter(&course.yard, &random, 140, vec(0, 0), 20);
        if (seed % 2) course_area(&course, LAWN, yard_circle(&course.yard, vec(3, 2), 9), 1.5F);
        const float radius = random_between(&random, 0.05F, 0.5F);
        for (int32_t i = 0; i < 20; i++) {
            const Vec2 from = free_point(&course, &random, radius + 0.05F);
            const RouteRequest request = {from, roam(&course, &random, from, radius + 0.05F), radius, NULL, true};
            ck_assert_msg(course_path(&course, request).count > 0, "seed %d, pair %d: no path", (int)seed, i);
            const RouteWalker walker = {from, radius, 1.4F, random_unit(&random)};
            const Trail trail = course_walk(&course, course_route(&course, request), walker, NULL, NULL);
            ck_assert_msg(trail.arrived, "seed %d, pair %d: %s", (int)seed, i, trail.lost ? "lost" : "stuck");
        }
        course_close(&course);
    }
}
END_TEST

START_TEST(a_maze_of_more_polygons_than_detour_has_nodes_is_searched_to_its_end)
{
    enum { LANES = 128 };
    Course course;
    course_open(&course, 512, 512, 1);
    for (int32_t lane = 1; lane < LANES; lane++) {
        course_block(&course, lane % 2 ? -256 : -252, 4 * lane - 256, 508, 0.2);
        for (int32_t x = -248; x < 250; x += 4) course_block(&course, x, 4 * lane - 254.2, 0.4, 0.4);
    }
    const RoutePath path = path_between(&course, vec(-254, -254), vec(-254, 254), 0.25F);
    ck_assert_float_eq_tol(path.length, LANES * 505.0F, 1000);
    course_close(&course);
}
END_TEST

START_TEST(a_path_does_not_depend_on_the_queries_before_it)
{
    Course course;
    course_open(&course, 200, 200, 1);
    for (int32_t i = 0; i < 400; i++) course_block(&course, i % 20 * 8 - 80, (i - i % 20) * 0.4 - 80, 3, 3);
    Routes *warm = course.routes;
    Random random = {.seed = 3};
    for (int32_t i = 0; i < 40; i++) {
        const Vec2 from = vec_scale(free_point(&course, &random, 0), 4);
        const Vec2 to = vec_scale(free_point(&course, &random, 0), 4);
        const float length = path_between(&course, from, to, 0.25F).length;
        course.routes = routes_create(&course.yard.memory, course.yard.level);
        ck_assert_float_eq(path_between(&course, from, to, 0.25F).length, length);
        routes_destroy(course.routes);
        course.routes = warm;
    }
    course_close(&course);
}
END_TEST

START_TEST(the_far_corner_of_the_largest_level_is_as_exact)
{
    Course course;
    course_open(&course, THRONG_MAX_LEVEL_METERS, THRONG_MAX_LEVEL_METERS, 1);
    course_block(&course, 9970, 9970, 30, 0.1);
    course_block(&course, 9970, 9970, 0.1, 10);
    course_block(&course, 9970, 9980.6, 0.1, 19.4);
    ck_assert_float_lt(path_between(&course, vec(9960, 9990), vec(9980, 9990), 0.25F).length, 28.3F);
    ck_assert_int_gt(path_between(&course, vec(9960, 9990), vec(9980, 9990), 0.25F).count, 2);
    ck_assert_int_eq(path_between(&course, vec(0, 0), vec(9980, 9990), 0.31F).count, 0);
    course_close(&course);
}
END_TEST

SUITE("paths", a_path_round_a_block_is_taut, a_gap_is_open_to_just_the_bodies_that_fit,
      a_cart_and_a_child_each_take_the_nearest_gap_that_fits, nobody_passes_between_squares_that_touch_at_corners,
      a_target_in_or_against_a_wall_snaps_to_its_own_side, dear_ground_is_skirted_and_cheap_ground_sought,
      a_mask_bars_ground_and_leads_out_of_it, wherever_a_body_can_roam_in_clutter_it_can_be_led,
      a_maze_of_more_polygons_than_detour_has_nodes_is_searched_to_its_end,
      a_path_does_not_depend_on_the_queries_before_it, the_far_corner_of_the_largest_level_is_as_exact)
