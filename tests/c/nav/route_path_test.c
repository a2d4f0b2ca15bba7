#include "level/shapes/geometry.h"
#include "level/walls/size_class.h"
#include "support/route_fixture.h"

enum { LAWN = 1, PAVEMENT = 2 };

static RoutePath path_between(RouteFixture *fixture, Vec2 from, Vec2 to, float radius)
{
    return route_fixture_path(fixture, (RouteRequest){.from = from, to, radius, NULL, false});
}

static Vec2 last_point(RoutePath path)
{
    ck_assert_int_ge(path.count, 2);
    return path.points[path.count - 1];
}

/* The share of the path that lies where the mask does not allow. */
static float share_barred(const RouteFixture *fixture, RoutePath path, const AreaMask *mask)
{
    float barred = 0;
    for (int32_t i = 1; i < path.count; i++) {
        for (int32_t k = 0; k < 1000; k++) {
            const Vec2 point = vec_lerp(path.points[i - 1], path.points[i], (float)k / 1000);
            if (!level_allows(fixture->base.level, mask, point))
                barred += vec_distance(path.points[i - 1], path.points[i]) / 1000;
        }
    }
    return barred / path.length;
}

START_TEST(a_path_round_a_block_is_taut)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 100, 100, 1);
    route_fixture_block(&fixture, -5, -10, 10, 30);
    ck_assert_int_eq(path_between(&fixture, vec(-40, -30), vec(40, -20), 0.25F).count, 2);
    const float point_sized = 2 * sqrtf(25 * 25 + 10 * 10) + 10;
    ck_assert_float_eq_tol(path_between(&fixture, vec(-30, 0), vec(30, 0), 0.25F).length, point_sized + 0.2F, 0.1F);
    ck_assert_float_eq(path_between(&fixture, vec(20, 0), vec(20, 0), 0.25F).length, 0);
    route_fixture_close(&fixture);
}
END_TEST

/* A wall right across the level, with one gap. The ends are out of each other's sight. */
static bool passes_gap(Random *random, float radius, float gap, bool square)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 70, 70, 1);
    Vec2 middle = vec(0, random_between(random, -0.3F, 0.3F));
    middle.x = random_between(random, -0.3F, 0.3F);
    const Vec2 along = square ? vec(1, 0) : vec_from_angle(random_between(random, 0, 2 * PI));
    const float thickness = random_between(random, 0, 3);
    for (int32_t side = -1; side <= 1; side += 2) {
        const Vec2 jamb = vec_along(middle, along, (float)side * gap / 2);
        fixture_wall(&fixture.base,
                     fixture_line(&fixture.base, jamb, vec_along(jamb, along, (float)side * 60), thickness));
    }
    const Vec2 aside = vec_along(middle, along, 12);
    const RouteRequest request = {
        .from = vec_along(aside, vec_right(along), 9), vec_along(aside, vec_right(along), -9), radius, NULL, true};
    const bool passes = route_fixture_path(&fixture, request).count > 0;
    const RouteWalker walker = {request.from, radius, 1.4F, random_unit(random)};
    if (passes)
        ck_assert(route_fixture_walk(&fixture, route_fixture_route(&fixture, request), walker, NULL, NULL).arrived);
    route_fixture_close(&fixture);
    return passes;
}

START_TEST(a_gap_is_open_to_just_the_bodies_that_fit)
{
    Random random = {.seed = vary_seed(1)};
    for (int32_t i = 0; i < 200; i++) {
        const float radius = random_between(&random, 0.05F, i % 4 ? 0.5F : 3);
        ck_assert_msg(passes_gap(&random, radius, 2 * size_class_radius(radius) + 0.01F, i % 3 == 0), "case %d is shut",
                      i);
        ck_assert_msg(!passes_gap(&random, radius, 2 * radius - 0.005F, i % 3 == 0), "case %d is open", i);
    }
}
END_TEST

START_TEST(a_cart_and_a_child_each_take_the_nearest_gap_that_fits)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 40, 40, 1);
    route_fixture_block(&fixture, 0, -20, 0.1, 22);
    route_fixture_block(&fixture, 0, 2.6, 0.1, 9.4);
    route_fixture_block(&fixture, 0, 14.5, 0.1, 5.5);
    ck_assert_float_lt(path_between(&fixture, vec(-5, 0), vec(5, 0), 0.18F).length, 11.2F);
    ck_assert_float_eq_tol(path_between(&fixture, vec(-5, 0), vec(5, 0), 0.9F).length, 28.4F, 0.6F);
    ck_assert_int_eq(path_between(&fixture, vec(-5, 0), vec(5, 0), 1.3F).count, 0);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(nobody_passes_between_squares_that_touch_at_corners)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 20, 20, 1);
    for (int32_t i = -10; i < 10; i++) route_fixture_block(&fixture, i, i, 1, 1);
    ck_assert_int_eq(path_between(&fixture, vec(-3, 3), vec(3, -3), 0.05F).count, 0);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_target_in_or_against_a_wall_snaps_to_its_own_side)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 40, 40, 1);
    route_fixture_block(&fixture, 0, -20, 0.02, 30);
    fixture_wall(&fixture.base, fixture_circle(&fixture.base, vec(10, 0), 4));
    const RoutePath round = path_between(&fixture, vec(-5, 0), vec(0.04F, 0), 0.3F);
    ck_assert_float_lt(vec_distance(last_point(round), vec(0.32F, 0)), 0.02F);
    ck_assert_float_gt(round.length, 20);
    ck_assert_float_lt(vec_distance(last_point(path_between(&fixture, vec(-5, 0), vec(13, 0), 0.3F)), vec(14.3F, 0)),
                       0.5F);
    ck_assert_int_eq(path_between(&fixture, vec(-5, 0), vec(11, 0), 0.3F).count, 0);
    ck_assert_int_eq(path_between(&fixture, vec(-5, 0), vec(1e9F, 0), 0.3F).count, 0);
    ck_assert_int_eq(path_between(&fixture, vec(NAN, 0), vec(5, 0), 0.3F).count, 0);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(dear_ground_is_skirted_and_cheap_ground_sought)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 100, 60, 1);
    route_fixture_area(&fixture, LAWN, fixture_circle(&fixture.base, vec(0, 0), 6), 5);
    const RouteRequest request = {.from = {-30, 0}, {30, 0}, 0.25F, NULL, false};
    const RoutePath skirting = route_fixture_path(&fixture, request);
    ck_assert_float_lt(share_barred(&fixture, skirting, &(AreaMask){.avoid = (uint64_t[]){LAWN}, .avoid_count = 1}),
                       0.02F);
    ck_assert_float_lt(skirting.length, 62);

    route_fixture_area(&fixture, PAVEMENT, fixture_rect(&fixture.base, -40, 10, 80, 2), 0.2F);
    const AreaMask off_pavement = {.avoid = (uint64_t[]){PAVEMENT}, .avoid_count = 1};
    ck_assert_float_gt(share_barred(&fixture, route_fixture_path(&fixture, request), &off_pavement), 0.65F);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_mask_bars_ground_and_leads_out_of_it)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 100, 60, 1);
    route_fixture_area(&fixture, LAWN, fixture_rect(&fixture.base, -10, -10, 20, 20), 1);
    route_fixture_area(&fixture, PAVEMENT, fixture_line(&fixture.base, vec(-40, 0), vec(0, 25), 1), 1);
    route_fixture_area(&fixture, PAVEMENT, fixture_line(&fixture.base, vec(-1, 25), vec(40, 0), 1), 1);
    const AreaMask off_lawn = {.avoid = (uint64_t[]){LAWN}, .avoid_count = 1};
    const AreaMask on_pavement = {.only = (uint64_t[]){PAVEMENT}, .only_count = 1};

    const RoutePath round =
        route_fixture_path(&fixture, (RouteRequest){.from = {-10.05F, 1}, {30, 0}, 0.25F, &off_lawn, false});
    ck_assert_float_eq(share_barred(&fixture, round, &off_lawn), 0);
    ck_assert_float_lt(round.length, 52.5F);
    const RoutePath paved =
        route_fixture_path(&fixture, (RouteRequest){.from = {-32, 5}, {31.8F, 5}, 0.25F, &on_pavement, false});
    ck_assert_float_eq(share_barred(&fixture, paved, &on_pavement), 0);
    const RoutePath out =
        route_fixture_path(&fixture, (RouteRequest){.from = {-8, 0}, {30, 0}, 0.25F, &off_lawn, false});
    ck_assert_float_lt(share_barred(&fixture, out, &off_lawn) * out.length, 5);
    ck_assert_int_eq(
        route_fixture_path(&fixture, (RouteRequest){.from = {30, 0}, {0, 0}, 0.25F, &off_lawn, false}).count, 0);
    route_fixture_close(&fixture);
}
END_TEST

static Vec2 free_point(const RouteFixture *fixture, Random *random, float radius)
{
    for (;;) {
        Vec2 point = vec(0, random_between(random, -20, 20));
        point.x = random_between(random, -20, 20);
        if (level_fits(fixture->base.level, point, radius)) return point;
    }
}

/* A body that roams at random shows what can be reached, without any help from the mesh. */
static Vec2 roam(const RouteFixture *fixture, Random *random, Vec2 point, float radius)
{
    for (int32_t step = 0; step < 300; step++) {
        float clearance;
        const Vec2 heading = vec_from_angle(random_between(random, 0, 2 * PI));
        point = level_move(fixture->base.level, point, vec_along(point, heading, 3), radius, &clearance);
    }
    return point;
}

START_TEST(wherever_a_body_can_roam_in_clutter_it_can_be_led)
{
    for (uint64_t seed = 0; seed < 30; seed++) {
        RouteFixture fixture;
        route_fixture_open(&fixture, 40, 40, 1);
        Random random = {.seed = vary_seed(seed)};
        fixture_clutter(&fixture.base, &random, 140, vec(0, 0), 20);
        if (seed % 2) route_fixture_area(&fixture, LAWN, fixture_circle(&fixture.base, vec(3, 2), 9), 1.5F);
        const float radius = random_between(&random, 0.05F, 0.5F);
        for (int32_t i = 0; i < 20; i++) {
            const Vec2 from = free_point(&fixture, &random, radius + 0.05F);
            const RouteRequest request = {
                .from = from, roam(&fixture, &random, from, radius + 0.05F), radius, NULL, true};
            ck_assert_msg(route_fixture_path(&fixture, request).count > 0, "seed %d, pair %d: no path", (int)seed, i);
            const RouteWalker walker = {from, radius, 1.4F, random_unit(&random)};
            const Trail trail =
                route_fixture_walk(&fixture, route_fixture_route(&fixture, request), walker, NULL, NULL);
            ck_assert_msg(trail.arrived, "seed %d, pair %d: %s", (int)seed, i, trail.lost ? "lost" : "stuck");
        }
        route_fixture_close(&fixture);
    }
}
END_TEST

START_TEST(a_maze_of_65_km_is_searched_to_its_end)
{
    enum { OFFSETS = 128 };
    RouteFixture fixture;
    route_fixture_open(&fixture, 512, 512, 1);
    for (int32_t offset = 1; offset < OFFSETS; offset++) {
        route_fixture_block(&fixture, offset % 2 ? -256 : -252, 4 * offset - 256, 508, 0.2);
        for (int32_t x = -248; x < 250; x += 4) route_fixture_block(&fixture, x, 4 * offset - 254.2, 0.4, 0.4);
    }
    const RoutePath path = path_between(&fixture, vec(-254, -254), vec(-254, 254), 0.25F);
    ck_assert_float_eq_tol(path.length, OFFSETS * 505.0F, 1000);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_path_does_not_depend_on_the_queries_before_it)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 200, 200, 1);
    for (int32_t i = 0; i < 400; i++) route_fixture_block(&fixture, i % 20 * 8 - 80, (i - i % 20) * 0.4 - 80, 3, 3);
    Routes *warm = fixture.routes;
    Random random = {.seed = vary_seed(3)};
    for (int32_t i = 0; i < 40; i++) {
        const Vec2 from = vec_scale(free_point(&fixture, &random, 0), 4);
        const Vec2 to = vec_scale(free_point(&fixture, &random, 0), 4);
        const float length = path_between(&fixture, from, to, 0.25F).length;
        fixture.routes = routes_create(&fixture.base.memory, fixture.base.level);
        ck_assert_float_eq(path_between(&fixture, from, to, 0.25F).length, length);
        routes_destroy(fixture.routes);
        fixture.routes = warm;
    }
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(the_far_corner_of_the_largest_level_is_as_exact)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, THRONG_MAX_LEVEL_METERS, THRONG_MAX_LEVEL_METERS, 1);
    route_fixture_block(&fixture, 9970, 9970, 30, 0.1);
    route_fixture_block(&fixture, 9970, 9970, 0.1, 10);
    route_fixture_block(&fixture, 9970, 9980.6, 0.1, 19.4);
    ck_assert_float_lt(path_between(&fixture, vec(9960, 9990), vec(9980, 9990), 0.25F).length, 28.3F);
    ck_assert_int_gt(path_between(&fixture, vec(9960, 9990), vec(9980, 9990), 0.25F).count, 2);
    ck_assert_int_eq(path_between(&fixture, vec(0, 0), vec(9980, 9990), 0.31F).count, 0);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_detour_of_kilometres_is_found)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 3000, 3000, 1);
    route_fixture_block(&fixture, 0, -1500, 1, 2990);
    ck_assert_float_eq_tol(path_between(&fixture, vec(-5, -1495), vec(5, -1495), 0.25F).length, 5972, 5);
    route_fixture_close(&fixture);
}
END_TEST

static float least_distance(RoutePath path, Vec2 point)
{
    float least = INFINITY;
    for (int32_t i = 1; i < path.count; i++)
        least = min_float(least, vec_length(segment_offset(path.points[i - 1], path.points[i], point)));
    return least;
}

START_TEST(a_row_of_discs_is_skirted_by_the_one_search_that_names_it)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 80, 80, 1);
    CostDisc row[21];
    for (int32_t i = 0; i < COUNT_OF(row); i++) row[i] = (CostDisc){{0.3F, 0.6F * (float)(i - 10)}, 0.3F, 50};
    RouteRequest request = {.from = {-10, 1}, {10, 1}, 0.25F, .discs = row, .disc_count = COUNT_OF(row)};
    const RoutePath path = route_fixture_path(&fixture, request);
    for (int32_t i = 0; i < COUNT_OF(row); i++) ck_assert_float_gt(least_distance(path, row[i].center), 0.45F);
    ck_assert_float_lt(path.length, 24);
    const RouteWalker walker = {request.from, 0.25F, 1.4F, 0.5F};
    const Trail trail = route_fixture_walk(&fixture, route_fixture_route(&fixture, request), walker, NULL, NULL);
    ck_assert(trail.arrived && trail.length > 22.5F);
    ck_assert_int_eq(path_between(&fixture, request.from, request.to, 0.25F).count, 2);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_disc_in_a_door_sends_a_way_to_the_other_unless_that_is_shut)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 60, 60, 1);
    route_fixture_block(&fixture, 3, -30, 0.3, 30);
    route_fixture_block(&fixture, 3, 1, 0.3, 19);
    route_fixture_block(&fixture, 3, 21, 0.3, 9);
    const CostDisc jam = {{3.15F, 0.5F}, 0.5F, MOST_DISC_COST};
    const RouteRequest request = {.from = {-5, 3}, {10, 3}, 0.25F, .discs = &jam, .disc_count = 1};
    ck_assert_float_lt(least_distance(route_fixture_path(&fixture, request), vec(3.15F, 20.5F)), 0.5F);
    ck_assert_float_lt(path_between(&fixture, request.from, request.to, 0.25F).length, 17);
    route_fixture_block(&fixture, 3, 20, 0.3, 1);
    ck_assert_float_lt(least_distance(route_fixture_path(&fixture, request), jam.center), 0.5F);
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_way_ends_within_range_across_a_river_but_not_behind_a_wall)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 80, 80, 1);
    route_fixture_area(&fixture, LAWN, fixture_rect(&fixture.base, 0, -40, 3, 80), 1);
    const AreaMask dry = {.avoid = (uint64_t[]){LAWN}, .avoid_count = 1};
    RouteRequest request = {.from = {-20, 25}, {6, 0}, 0.25F, &dry, .within = 8};
    const Vec2 bank = last_point(route_fixture_path(&fixture, request));
    ck_assert(bank.x < 0 && bank.y > 4 && vec_distance(bank, request.to) <= 8);
    request.within = 5;
    ck_assert_int_eq(route_fixture_path(&fixture, request).count, 0);

    route_fixture_block(&fixture, -0.5, -1, 0.2, 20);
    request.within = 8;
    const Vec2 end = last_point(route_fixture_path(&fixture, request));
    ck_assert(vec_distance(end, request.to) <= 8 && level_in_sight(fixture.base.level, end, request.to));
    route_fixture_close(&fixture);
}
END_TEST

START_TEST(a_way_to_a_region_ends_where_it_first_meets_it)
{
    RouteFixture fixture;
    route_fixture_open(&fixture, 100, 100, 1);
    route_fixture_block(&fixture, 9, -50, 1, 70);
    RouteRequest request = {.from = {0, 0}, .radius = 0.25F, .region = fixture_rect(&fixture.base, 10, -30, 30, 60)};
    const RoutePath round = route_fixture_path(&fixture, request);
    ck_assert_float_lt(round.length, 23.8F);
    ck_assert_float_lt(vec_distance(last_point(round), region_nearest(request.region, last_point(round))), 0.01F);

    /* A building is reached at its side. */
    request.region = fixture_rect(&fixture.base, 20, -10, 6, 6);
    fixture_wall(&fixture.base, request.region);
    const Vec2 side = last_point(route_fixture_path(&fixture, request));
    ck_assert_float_lt(vec_distance(side, region_nearest(request.region, side)), 0.4F);
    route_fixture_close(&fixture);
}
END_TEST

SUITE("paths", a_detour_of_kilometres_is_found, a_row_of_discs_is_skirted_by_the_one_search_that_names_it,
      a_disc_in_a_door_sends_a_way_to_the_other_unless_that_is_shut,
      a_way_ends_within_range_across_a_river_but_not_behind_a_wall, a_way_to_a_region_ends_where_it_first_meets_it,
      a_path_round_a_block_is_taut, a_gap_is_open_to_just_the_bodies_that_fit,
      a_cart_and_a_child_each_take_the_nearest_gap_that_fits, nobody_passes_between_squares_that_touch_at_corners,
      a_target_in_or_against_a_wall_snaps_to_its_own_side, dear_ground_is_skirted_and_cheap_ground_sought,
      a_mask_bars_ground_and_leads_out_of_it, wherever_a_body_can_roam_in_clutter_it_can_be_led,
      a_maze_of_65_km_is_searched_to_its_end, a_path_does_not_depend_on_the_queries_before_it,
      the_far_corner_of_the_largest_level_is_as_exact)
