/* Moving bodies along walls, and the exact queries. */
#include "support/level_fixture.h"

#include "level/walls/level_state.h"

#include <stdlib.h>

#define assert_near(point, x_, y_)                                                                                     \
    do {                                                                                                               \
        const Vec2 got = (point);                                                                                      \
        ck_assert_msg(vec_distance(got, vec(x_, y_)) < 2e-3F, "(%g, %g)", got.x, got.y);                               \
    } while (0)

static Vec2 push(const LevelFixture *fixture, Vec2 at, Vec2 step, float radius, int32_t times)
{
    float clearance;
    while (times-- > 0) at = level_move(fixture->level, at, vec_add(at, step), radius, &clearance);
    return at;
}

/* By brute force, and without the index. */
static float true_clearance(const LevelFixture *fixture, Vec2 point)
{
    const Box box = level_bounds(fixture->level);
    float least = min_float(box.high.x - fabsf(point.x), box.high.y - fabsf(point.y));
    for (int32_t i = 0; i < fixture->regions.count; i++)
        least = min_float(least, vec_distance(region_nearest(fixture->regions.items[i], point), point));
    return least;
}

START_TEST(a_shoved_body_stays_out_of_walls_and_knows_its_clearance)
{
    static const float radii[] = {0.05F, 0.25F, 0.6F, 5};
    for (int32_t seed = 0; seed < 40; seed++) {
        Random random = {vary_seed((uint64_t)seed), 0};
        const float radius = radii[seed % 4];
        const float side = seed % 5 ? 50 : 2000;
        const Vec2 center = vec(side / 2 - 20, side / 2 - 20);
        LevelFixture fixture;
        fixture_open(&fixture, side, side);
        fixture_clutter(&fixture, &random, radius > 1 ? 8 : 60, center, 15);
        Vec2 at;
        ck_assert(level_free_spot(fixture.level, center, radius, 30, &at));
        Vec2 step = {0, 0};
        for (int32_t tick = 0; tick < 2000; tick++) {
            const float speed = tick % 200 < 100 ? 0.05F : 1.7F;
            if (tick % 25 == 0) step = vec_scale(vec_from_angle(random_between(&random, 0, 2 * PI)), speed);
            float clearance;
            Vec2 point;
            Vec2 normal;
            const Vec2 next = level_move(fixture.level, at, vec_add(at, step), radius, &clearance);
            const float spare = true_clearance(&fixture, next) - radius;
            if (spare < -1e-3F || clearance > spare + 1e-3F || clearance < min_float(spare, 0.6F) - 1e-3F)
                ck_abort_msg("case %d: clearance %g, but %g to spare", seed, clearance, spare);
            if (vec_length(step) < radius && level_raycast(fixture.level, at, next, &point, &normal))
                ck_abort_msg("case %d crossed a wall", seed);
            at = next;
        }
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(no_speed_takes_a_body_through_a_thin_wall_or_a_narrow_gap)
{
    LevelFixture fixture;
    fixture_open(&fixture, 20, 20);
    fixture_wall(&fixture, fixture_line(&fixture, vec(0, -10), vec(0, -0.248F), 0));
    fixture_wall(&fixture, fixture_line(&fixture, vec(0, 10), vec(0, 0.248F), 0));
    for (int32_t speed = 1; speed < 10000; speed *= 3) {
        for (int32_t offset = -6; offset <= 6; offset++) {
            const Vec2 from = vec(-1, 0.05F * (float)offset);
            const Vec2 step = vec(0.01F * (float)speed, 0);
            ck_assert_float_lt(push(&fixture, from, step, 0.25F, 300).x, 0);
            ck_assert_float_eq_tol(push(&fixture, vec(-1, from.y + 3), step, 0.05F, 300).x, -0.05F, 1e-3F);
            if (abs(offset) < 3) ck_assert_float_gt(push(&fixture, from, step, 0.24F, 300).x, 1);
        }
    }
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_body_slides_past_seams_without_losing_speed)
{
    LevelFixture fixture;
    fixture_open(&fixture, 2000, 2000);
    for (int32_t i = 0; i < 40; i++) fixture_wall(&fixture, fixture_rect(&fixture, 900 + 0.7 * i, 900.1, 0.7, 1));
    const Vec2 end = push(&fixture, vec(900, 899.8F), vec(0.0625F, 0.2F), 0.3F, 400);
    ck_assert_float_eq_tol(end.x, 925, 0.05F);
    ck_assert_float_eq_tol(end.y, 899.8F, 1e-3F);
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_body_comes_to_rest_in_an_acute_corner_and_can_leave)
{
    LevelFixture fixture;
    fixture_open(&fixture, 30, 30);
    fixture_wall(&fixture, fixture_line(&fixture, vec(10, 0), vec(-10, 1), 0));
    fixture_wall(&fixture, fixture_line(&fixture, vec(10, 0), vec(-10, -1), 0));
    const Vec2 end = push(&fixture, vec(-5, 0.2F), vec(0.3F, 0.1F), 0.25F, 2000);
    ck_assert_float_eq_tol(end.x, 5, 0.03F);
    ck_assert_float_gt(true_clearance(&fixture, end), 0.249F);
    assert_near(push(&fixture, end, vec(-0.1F, 0), 0.25F, 10), end.x - 1, end.y);
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_door_is_solid_at_once_and_puts_a_body_aside)
{
    LevelFixture fixture;
    fixture_open(&fixture, 20, 20);
    const int32_t door = level_add_obstacle(fixture.level, fixture_rect(&fixture, -0.1, -10, 0.2, 20), false, 60);
    ck_assert(level_fits(fixture.level, vec(0, 0), 0.3F));
    level_set_solid(fixture.level, door, true);
    ck_assert(!level_is_open(fixture.level, vec(0, 0)) && !level_fits(fixture.level, vec(0.35F, 0), 0.3F));
    Vec2 spot;
    ck_assert(level_free_spot(fixture.level, vec(0.05F, 0), 0.3F, 2, &spot));
    assert_near(spot, 0.4F, 0);
    ck_assert(!level_free_spot(fixture.level, vec(0.05F, 0), 0.3F, 0.3F, &spot));

    /* The nearest spot is now beyond a thin wall. */
    fixture_wall(&fixture, fixture_line(&fixture, vec(0.5F, -1), vec(0.5F, 1), 0));
    ck_assert(level_free_spot(fixture.level, vec(0.4F, 0), 0.3F, 2, &spot));
    ck_assert_float_gt(fabsf(spot.y), 1);
    level_remove_obstacle(fixture.level, door);
    ck_assert(level_fits(fixture.level, vec(0, 0), 0.3F));
    fixture_close(&fixture);
}
END_TEST

START_TEST(rays_sweeps_and_side_queries_find_the_nearest_wall)
{
    LevelFixture fixture;
    fixture_open(&fixture, 40, 40);
    fixture_wall(&fixture, fixture_circle(&fixture, vec(10, 0), 3));
    fixture_wall(&fixture, fixture_rect(&fixture, -30, 2, 35, 1));
    fixture_wall(&fixture, fixture_rect(&fixture, 500, 500, 1, 1));
    Vec2 point;
    Vec2 normal;
    ck_assert(level_raycast(fixture.level, vec(0, 0), vec(100, 0), &point, &normal));
    assert_near(point, 7, 0);
    assert_near(normal, -1, 0);
    ck_assert(level_raycast(fixture.level, vec(0, 0), vec(0, -1e6F), &point, &normal));
    assert_near(normal, 0, 1);
    ck_assert(level_raycast(fixture.level, vec(10, 1), vec(0, 0), &point, &normal));
    assert_near(point, 10, 1);
    ck_assert(!level_raycast(fixture.level, vec(0, 0), vec(6, 1), &point, &normal));

    ck_assert_float_eq_tol(level_sweep(fixture.level, vec(0, 0), vec(10, 0), 1), 0.6F, 1e-4F);
    ck_assert_float_eq(level_sweep(fixture.level, vec(0, 1.5F), vec(-15, 1.5F), 0.5F), 1);
    ck_assert_float_eq(level_sweep(fixture.level, vec(0, 1.5F), vec(-15, 1.6F), 0.5F), 0);
    const SideWalls sides = level_side_walls(fixture.level, vec(0, 0), vec(1, 0), 4);
    assert_near(sides.right, 0, 2);
    assert_near(sides.left, 0, -4);
    fixture_close(&fixture);
}
END_TEST

START_TEST(new_bounds_bring_in_obstacles_that_lay_off_the_map)
{
    LevelFixture fixture;
    fixture_open(&fixture, 10, 10);
    fixture_wall(&fixture, fixture_rect(&fixture, 9000, -5, 1, 10));
    assert_near(push(&fixture, vec(0, 0), vec(1, 0), 0.5F, 10), 4.5F, 0);
    ck_assert(level_set_bounds(fixture.level, (Box){{-10000, -10000}, {10000, 10000}}));
    assert_near(push(&fixture, vec(0, 0), vec(100, 0), 0.5F, 100), 8999.5F, 0);
    ck_assert_uint_lt(fixture.memory.bytes, 8 << 20);
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_vast_slanted_strip_is_solid_all_through)
{
    Random random = {vary_seed(5), 0};
    for (int32_t turn = 0; turn < 40; turn++) {
        LevelFixture fixture;
        fixture_open(&fixture, 300, 200);
        const Vec2 end = vec_scale(vec_from_angle(0.16F * (float)turn), turn % 2 ? 120 : 30000);
        Region *strip = fixture_line(&fixture, vec_scale(end, -1), end, 1 + turn);
        fixture_wall(&fixture, strip);
        for (int32_t i = 0; i < 5000; i++) {
            Vec2 point = {random_between(&random, -150, 150), 0};
            point.y = random_between(&random, -100, 100);
            if (level_is_open(fixture.level, point) == region_contains(strip, point))
                ck_abort_msg("at (%g, %g), turn %d", point.x, point.y, turn);
        }
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(a_cell_lists_its_walls_by_falling_owner_whatever_has_come_and_gone)
{
    LevelFixture fixture;
    fixture_open(&fixture, 8, 8);
    int32_t walls[5];
    for (int32_t i = 0; i < 20; i++) {
        if (i >= 5) level_remove_obstacle(fixture.level, walls[3 * i % 5]);
        for (int32_t tick = 0; tick < 70; tick++) fixture_tick(&fixture);
        walls[3 * i % 5] = fixture_wall(&fixture, fixture_rect(&fixture, -1, -1, 1 + i % 3, 1));
        const LevelIndex *index = &fixture.level->indexes[INDEX_WALLS];
        const IndexEntry *entries = index->entries.items;
        int64_t listed = 0;
        for (int32_t cell = 0; cell < cell_grid_size(&index->grid); cell++)
            for (int32_t at = index->cells[cell].first; at; at = entries[at].next, listed++)
                ck_assert(!entries[at].next || entries[entries[at].next].owner <= entries[at].owner);
        ck_assert_int_eq(listed, index->used);
    }
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_large_block_is_solid_to_its_edges_until_it_goes)
{
    LevelFixture fixture;
    fixture_open(&fixture, 60, 60);
    Region *block = fixture_rect(&fixture, -18, -13.9, 36.1, 27.8);
    const int32_t wall = fixture_wall(&fixture, block);
    for (int32_t round = 0; round < 4; round++) {
        if (round < 3) level_set_solid(fixture.level, wall, round != 1);
        else level_remove_obstacle(fixture.level, wall);
        for (int32_t row = -99; row < 100; row++)
            for (int32_t column = -99; column < 100; column++) {
                const Vec2 point = {0.25F * (float)column, 0.25F * (float)row};
                if (level_is_open(fixture.level, point) == (round % 2 == 0 && region_contains(block, point)))
                    ck_abort_msg("at (%g, %g), round %d", point.x, point.y, round);
            }
    }
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_line_is_direct_unless_the_ground_says_otherwise)
{
    LevelFixture fixture;
    fixture_open(&fixture, 200, 200);
    const Level *level = fixture.level;
    const uint64_t key = 7;
    const AreaMask only = {.only = &key, .only_count = 1};
    const AreaMask avoid = {.avoid = &key, .avoid_count = 1};
    level_add_area(fixture.level, key, fixture_circle(&fixture, vec(0, 0), 5), 1, vec(0, 0));
    ck_assert(level_allows(level, &only, vec(1, 1)) && !level_allows(level, &avoid, vec(1, 1)));
    ck_assert(level_is_direct(level, &ANYWHERE, vec(-9, 0), vec(9, 0), 0.3F));
    ck_assert(!level_is_direct(level, &avoid, vec(-9, 0), vec(9, 0), 0.3F));
    ck_assert(level_is_direct(level, &avoid, vec(-9, 6), vec(9, 6), 0.3F));
    ck_assert(level_is_direct(level, &only, vec(-4, 0), vec(4, 0), 0.3F));
    ck_assert(!level_is_direct(level, &only, vec(-4, 0), vec(6, 0), 0.3F));

    level_add_area(fixture.level, 8, fixture_rect(&fixture, 20, 20, 40, 40), 3, vec(0, 0));
    level_add_area(fixture.level, 9, fixture_rect(&fixture, -90, -50, 180, 2), 0.5F, vec(0, 0));
    ck_assert(!level_is_direct(level, &ANYWHERE, vec(10, 30), vec(70, 30), 0.3F));
    ck_assert(level_is_direct(level, &ANYWHERE, vec(39, 40), vec(41, 40), 0.3F));
    ck_assert(!level_is_direct(level, &ANYWHERE, vec(-40, -45), vec(40, -45), 0.3F));
    ck_assert(level_is_direct(level, &ANYWHERE, vec(-40, -49), vec(40, -49), 0.3F));
    ck_assert(level_cost(level, vec(30, 30)) == 3 && level_cost(level, vec(-30, 30)) == 1 &&
              level_least_cost(level) == 0.5F);
    ck_assert(level_ground_is_uniform(level, NULL, box_around(vec(30, 30), 1)) &&
              !level_ground_is_uniform(level, NULL, box_around(vec(20, 30), 1)));
    ck_assert_float_eq(level_change_box(level, level_change_count(level) - 1).low.y, -50);
    fixture_close(&fixture);
}
END_TEST

SUITE("level walls", a_shoved_body_stays_out_of_walls_and_knows_its_clearance,
      no_speed_takes_a_body_through_a_thin_wall_or_a_narrow_gap, a_body_slides_past_seams_without_losing_speed,
      a_body_comes_to_rest_in_an_acute_corner_and_can_leave, a_door_is_solid_at_once_and_puts_a_body_aside,
      rays_sweeps_and_side_queries_find_the_nearest_wall, new_bounds_bring_in_obstacles_that_lay_off_the_map,
      a_line_is_direct_unless_the_ground_says_otherwise, a_vast_slanted_strip_is_solid_all_through,
      a_large_block_is_solid_to_its_edges_until_it_goes,
      a_cell_lists_its_walls_by_falling_owner_whatever_has_come_and_gone)
