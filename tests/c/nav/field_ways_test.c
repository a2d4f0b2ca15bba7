/* Where fields lead a walker. */
#include "nav/fields/field_cache.h"
#include "support/level_fixture.h"

/* Levels whose fields have cells of 0.25, 0.5 and 1 m, and then coarse ones of 2 and 3 m. */
static const struct {
    float side;
    int32_t allowance;
} GROUNDS[] = {{40, CELL_ALLOWANCE}, {72, CELL_ALLOWANCE}, {550, CELL_ALLOWANCE}, {1000, 400000}, {1000, 200000}};

#define assert_arrives(walk, seed)                                                                                     \
    ck_assert_msg((walk).flow == FLOW_AT_GOAL, "case %d ends with flow %d at (%g, %g)", seed, (walk).flow,             \
                  (walk).end.x, (walk).end.y)

/* Coordinates that are turned and shifted at random. */
typedef struct Frame {
    Vec2 origin, axis;
} Frame;

static Frame random_frame(Random *random)
{
    Frame frame;
    frame.origin.x = random_unit(random);
    frame.origin.y = random_unit(random);
    frame.axis = random_unit(random) < 0.3F ? vec(1, 0) : vec_from_angle(random_between(random, 0, 2 * PI));
    return frame;
}

static Vec2 place(Frame frame, float x, float y)
{
    return vec_along(vec_along(frame.origin, frame.axis, x), vec_right(frame.axis), y);
}

/* A thin wall through the points, given as x, y, x, y. */
static void fence(LevelFixture *fixture, Frame frame, const float *points, int32_t count)
{
    for (int32_t i = 2; i < count; i += 2)
        fixture_wall(fixture, fixture_line(fixture, place(frame, points[i - 2], points[i - 1]),
                                           place(frame, points[i], points[i + 1]), 0));
}

#define FENCE(fixture, frame, ...)                                                                                     \
    fence(fixture, frame, (const float[]){__VA_ARGS__}, COUNT_OF(((const float[]){__VA_ARGS__})))

/* Set by the test that plays the others again. */
static bool by_table;

/* Keeps the solve small on a large level. */
static void open_pen(LevelFixture *fixture, int32_t ground, Frame frame)
{
    ground %= COUNT_OF(GROUNDS);
    fixture_open(fixture, GROUNDS[ground].side, GROUNDS[ground].side);
    fixture->fields->allowance = by_table ? 0 : GROUNDS[ground].allowance;
    FENCE(fixture, frame, -12, -12, 12, -12, 12, 12, -12, 12, -12, -12);
}

static void build_gap(LevelFixture *fixture, Frame frame, int32_t style, float gap, float depth)
{
    const float half = gap / 2;
    if (style == 0) { /* a door or a straight corridor */
        fixture_wall(fixture, fixture_line(fixture, place(frame, 0, -13), place(frame, 0, -half), depth));
        fixture_wall(fixture, fixture_line(fixture, place(frame, 0, 13), place(frame, 0, half), depth));
    } else if (style == 1) { /* two pillars */
        for (int32_t side = -1; side <= 1; side += 2) {
            const float y = (float)side * (half + depth / 2 + 0.1F);
            fixture_wall(fixture, fixture_circle(fixture, place(frame, 0, y), depth / 2 + 0.1F));
            FENCE(fixture, frame, 0, y, 0, (float)side * 13);
        }
    } else { /* a corridor with two bends */
        const float bend = depth / 2 + gap;
        FENCE(fixture, frame, -5, -13, -5, -half, half, -half, half, bend - half, 5, bend - half);
        FENCE(fixture, frame, -5, 13, -5, half, -half, half, -half, bend + half, 5, bend + half);
    }
}

START_TEST(a_gap_is_open_exactly_when_the_body_fits)
{
    static const float radii[] = {0.05F, 0.15F, 0.2F, 0.25F, 0.3F, 0.5F, 1};
    for (int32_t seed = 0; seed < 252; seed++) {
        Random random = {vary_seed((uint64_t)seed), 0};
        const Frame frame = random_frame(&random);
        const float radius = radii[seed % 7];
        const bool fits = seed % 4 != 0;
        const float slack = fits ? 0.05F + (seed % 4 == 1 ? random_unit(&random) : 0) : -0.01F;
        const float depth = random_unit(&random) < 0.3F ? 0 : random_between(&random, 0.05F, 6);
        LevelFixture fixture;
        open_pen(&fixture, seed / 3, frame);
        build_gap(&fixture, frame, seed % 3, 2 * radius + slack, depth);
        const FieldId field = fixture_field(&fixture, fixture_point(&fixture, place(frame, 9, 3)), radius, &ANYWHERE);
        for (int32_t y = -9; y <= 9; y += 6) {
            const Walk walk = fixture_walk(&fixture, field, place(frame, -9, (float)y), radius);
            if (fits) assert_arrives(walk, seed);
            else ck_assert_msg(walk.flow == FLOW_UNREACHABLE && walk.length == 0, "case %d leaks", seed);
        }
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(a_thin_wall_blocks_a_body_that_stands_against_it)
{
    for (int32_t seed = 0; seed < 36; seed++) {
        Random random = {vary_seed((uint64_t)seed), 0};
        const Frame frame = random_frame(&random);
        const float radius = seed % 2 ? 0.05F : 0.3F;
        const float width = seed % 4 < 2 ? 0 : 0.1F;
        LevelFixture fixture;
        open_pen(&fixture, seed, frame);
        fixture_wall(&fixture, fixture_line(&fixture, place(frame, 0, -13), place(frame, 0, 8), width));
        const FieldId field =
            fixture_field(&fixture, fixture_point(&fixture, place(frame, width / 2 + 0.02F, 0)), radius, &ANYWHERE);
        for (int32_t y = -4; y <= 4; y++) {
            const Walk walk = fixture_walk(&fixture, field, place(frame, -width / 2 - radius, 0.3F * (float)y), radius);
            assert_arrives(walk, seed);
            ck_assert_float_gt(walk.length, 14);
            ck_assert_float_lt(vec_distance(walk.end, place(frame, width / 2 + radius, 0)), 0.5F);
        }
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(squares_that_touch_at_their_corners_block)
{
    for (int32_t i = 0; i < COUNT_OF(GROUNDS); i++) {
        LevelFixture fixture;
        open_pen(&fixture, i, (Frame){.axis = {1, 0}});
        for (int32_t k = -13; k < 8; k++) fixture_wall(&fixture, fixture_rect(&fixture, k + 0.1, k + 0.1, 1, 1));
        const Walk walk =
            fixture_walk(&fixture, fixture_field(&fixture, fixture_point(&fixture, vec(3, -3)), 0.05F, &ANYWHERE),
                         vec(-3, 3), 0.05F);
        assert_arrives(walk, i);
        ck_assert_float_gt(walk.covered.high.y, 8);
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(a_walker_rounds_a_corner_with_clearance)
{
    LevelFixture fixture;
    fixture_open(&fixture, 20, 20);
    fixture_wall(&fixture, fixture_rect(&fixture, 0, 0, 5, 5));
    const Walk walk =
        fixture_walk(&fixture, fixture_field(&fixture, fixture_point(&fixture, vec(4.5F, -0.6F)), 0.5F, &ANYWHERE),
                     vec(-0.6F, 4), 0.5F);
    assert_arrives(walk, 0);
    ck_assert_float_lt(walk.length, 10.5F);
    ck_assert_float_lt(walk.covered.low.x, -0.7F);
    fixture_close(&fixture);
}
END_TEST

START_TEST(open_ground_is_crossed_straight_at_any_angle)
{
    LevelFixture fixture;
    fixture_open(&fixture, 100, 100);
    const FieldId field = fixture_field(&fixture, fixture_point(&fixture, vec(0.1F, 0.2F)), 0.25F, &ANYWHERE);
    for (int32_t degrees = 0; degrees < 360; degrees += 7) {
        const Vec2 way = vec_from_angle((float)degrees * PI / 180);
        const Vec2 from = vec_along(vec(0.1F, 0.2F), way, -45);
        Vec2 direction;
        ck_assert_int_eq(fields_flow(fixture.fields, field, from, 0.25F, &direction), FLOW_ONWARD);
        ck_assert_float_gt(vec_dot(direction, way), 0.998F);
        ck_assert_int_lt(flow_code(&fields_maps(fixture.fields)[field], from), FLOW_HEADINGS);
        ck_assert_float_lt(fixture_walk(&fixture, field, from, 0.25F).length, 45.1F);
        ck_assert_int_eq(fields_flow(fixture.fields, field, vec_scale(way, 2), 0.25F, &direction), FLOW_NEAR);
    }
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_corridor_is_walked_across_its_width)
{
    LevelFixture fixture;
    fixture_open(&fixture, 60, 4);
    const FieldId field = fixture_field(&fixture, fixture_rect(&fixture, 28, -2, 2, 4), 0.25F, &ANYWHERE);
    for (int32_t job = -7; job <= 7; job++) {
        const Walk walk = fixture_walk(&fixture, field, vec(-28, 0.25F * (float)job), 0.25F);
        assert_arrives(walk, job);
        ck_assert_float_eq_tol(walk.end.y, clamp_float(0.25F * (float)job, -1.5F, 1.5F), 0.06F);
    }
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_goal_in_an_obstacle_is_reached_from_its_open_sides)
{
    for (int32_t i = 0; i < 3 * COUNT_OF(GROUNDS); i++) {
        LevelFixture fixture;
        open_pen(&fixture, i / 3, (Frame){.axis = {1, 0}});
        Region *stall = fixture_rect(&fixture, 0.1, -1.4, 3, 3);
        fixture_wall(&fixture, stall);
        fixture_wall(&fixture, fixture_rect(&fixture, 3.1, -6, 0.1, 12));
        Region *goals[] = {stall, fixture_point(&fixture, vec(1.9F, 0.1F)), fixture_rect(&fixture, 1.5, 0, 0.2, 0.2)};
        const FieldId field = fixture_field(&fixture, goals[i % 3], 0.3F, &ANYWHERE);
        for (int32_t k = 0; k < 8; k++) {
            const Walk walk = fixture_walk(&fixture, field, vec_scale(vec_from_angle((float)k * PI / 4), 9), 0.3F);
            assert_arrives(walk, i);
            ck_assert_float_lt(walk.end.x, 3.1F);
            ck_assert_float_lt(vec_distance(region_nearest(stall, walk.end), walk.end), 0.6F);
        }
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(each_part_of_a_goal_draws_those_nearest_to_it)
{
    LevelFixture fixture;
    fixture_open(&fixture, 80, 80);
    const ThrongShape exits[] = {{THRONG_SHAPE_RECT, .x = -40, .y = -2, .w = 0.1, .h = 4},
                                 {THRONG_SHAPE_CIRCLE, .x = 30, .y = 0, .radius = 2}};
    const FieldId field = fixture_field(&fixture, fixture_shapes(&fixture, exits, 2), 0.3F, &ANYWHERE);
    ck_assert_float_eq_tol(fixture_walk(&fixture, field, vec(-8, 0), 0.3F).end.x, -39.7F, 0.06F);
    ck_assert_float_eq_tol(fixture_walk(&fixture, field, vec(-4, 0), 0.3F).end.x, 28, 0.06F);
    fixture_close(&fixture);
}
END_TEST

START_TEST(costs_and_masks_choose_the_way)
{
    LevelFixture fixture;
    fixture_open(&fixture, 40, 40);
    const uint64_t keys[] = {1, 2, 3};
    Region *goal = fixture_point(&fixture, vec(15, 0));
    const int32_t mud = level_add_area(fixture.level, 1, fixture_rect(&fixture, -5, -8, 10, 20), 5, vec(0, 0));
    ck_assert_float_lt(
        fixture_walk(&fixture, fixture_field(&fixture, goal, 0.3F, &ANYWHERE), vec(-15, 0), 0.3F).covered.low.y, -7.7F);
    level_remove_area(fixture.level, mud);
    ck_assert_float_lt(fixture_walk(&fixture, fixture_field(&fixture, goal, 0.3F, &ANYWHERE), vec(-15, 0), 0.3F).length,
                       30.1F);

    level_add_area(fixture.level, 2, fixture_rect(&fixture, 0.01, -10, 0.02, 30), 1, vec(0, 0));
    const AreaMask not_the_strip = {.avoid = &keys[1], .avoid_count = 1};
    Walk walk = fixture_walk(&fixture, fixture_field(&fixture, goal, 0.3F, &not_the_strip), vec(-15, 0), 0.3F);
    assert_arrives(walk, 0);
    ck_assert_float_lt(walk.covered.low.y, -10);

    const double bend[] = {-15, 0, 0, 15, 16, -1};
    level_add_area(fixture.level, 3,
                   fixture_shapes(&fixture, &(ThrongShape){THRONG_SHAPE_LINE, 3, bend, .width = 2}, 1), 1, vec(0, 0));
    const AreaMask only_the_path = {.only = &keys[2], .only_count = 1};
    const FieldId on_path = fixture_field(&fixture, goal, 0.3F, &only_the_path);
    walk = fixture_walk(&fixture, on_path, vec(-15, 0), 0.3F);
    assert_arrives(walk, 1);
    ck_assert_float_gt(walk.covered.high.y, 13);
    Vec2 direction;
    ck_assert_int_eq(fields_flow(fixture.fields, on_path, vec(-12, 12), 0.3F, &direction), FLOW_ONWARD);
    ck_assert_float_gt(vec_dot(direction, vec_unit(vec(1, -1))), 0.99F);

    Region *lawn = fixture_rect(&fixture, 5, -15, 4, 4);
    level_add_area(fixture.level, 2, lawn, 1, vec(0, 0));
    ck_assert_int_eq(fixture_walk(&fixture, fixture_field(&fixture, lawn, 0.3F, &not_the_strip), vec(15, 0), 0.3F).flow,
                     FLOW_UNREACHABLE);
    ck_assert_int_eq(fixture_walk(&fixture, fixture_field(&fixture, lawn, 0.3F, &only_the_path), vec(15, 0), 0.3F).flow,
                     FLOW_UNREACHABLE);
    fixture_close(&fixture);
}
END_TEST

enum { FLOOD_SIDE = 200 };

static Vec2 flood_point(int32_t cell)
{
    const int32_t row = cell / FLOOD_SIDE;
    return vec(0.12F * (float)(cell % FLOOD_SIDE) - 12, 0.12F * (float)row - 12);
}

/* The places that a body can get to, by brute force. Returns how many. */
static int32_t flood(const Level *level, int32_t start, float radius, int32_t *cells)
{
    static bool seen[FLOOD_SIDE * FLOOD_SIDE];
    memset(seen, 0, sizeof seen);
    int32_t count = 0;
    cells[count++] = start;
    for (int32_t i = 0; i < count; i++) {
        const int32_t around[] = {cells[i] + 1, cells[i] - 1, cells[i] + FLOOD_SIDE, cells[i] - FLOOD_SIDE};
        for (int32_t k = 0; k < 4; k++) {
            const int32_t next = around[k];
            if (next < 0 || next >= COUNT_OF(seen) || seen[next] || next == start) continue;
            if (level_sweep(level, flood_point(cells[i]), flood_point(next), radius) < 1) continue;
            seen[next] = true;
            cells[count++] = next;
        }
    }
    return count;
}

START_TEST(in_clutter_everyone_who_can_arrive_does)
{
    static int32_t cells[FLOOD_SIDE * FLOOD_SIDE];
    for (int32_t seed = 0; seed < 45; seed++) {
        Random random = {vary_seed((uint64_t)seed), 0};
        const float radius = 0.1F + 0.1F * (float)(seed / 5 % 5);
        LevelFixture fixture;
        open_pen(&fixture, seed, (Frame){.axis = {1, 0}});
        fixture_clutter(&fixture, &random, 50, vec(0, 0), 12);
        int32_t goal = 0;
        while (!level_fits(fixture.level, flood_point(goal), radius + 0.03F))
            goal = (int32_t)(random_bits(&random) % COUNT_OF(cells));
        const int32_t count = flood(fixture.level, goal, radius + 0.025F, cells);
        const FieldId field = fixture_field(&fixture, fixture_point(&fixture, flood_point(goal)), radius, &ANYWHERE);
        for (int32_t i = 0; i < 20; i++) {
            const Walk walk =
                fixture_walk(&fixture, field, flood_point(cells[random_bits(&random) % (uint64_t)count]), radius);
            assert_arrives(walk, seed);
        }
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(in_clutter_nobody_sets_out_in_vain)
{
    for (int32_t seed = 0; seed < 30; seed++) {
        Random random = {vary_seed((uint64_t)seed), 1000};
        const float radius = 0.1F + 0.15F * (float)(seed % 4);
        LevelFixture fixture;
        open_pen(&fixture, seed, (Frame){.axis = {1, 0}});
        fixture_clutter(&fixture, &random, 60, vec(0, 0), 12);
        const uint64_t key = 1;
        level_add_area(fixture.level, 0, fixture_circle(&fixture, vec(4, 4), 4), seed % 2 ? 0.3F : 6, vec(0, 0));
        level_add_area(fixture.level, key, fixture_line(&fixture, vec(-9, -5), vec(-4, 6), 2), 1, vec(0, 0));
        Region *goal = fixture.regions.items[4 + seed % 60]; /* one of the obstacles */
        const FieldId field =
            fixture_field(&fixture, goal, radius, &(AreaMask){.avoid = &key, .avoid_count = seed / 5 % 3 == 0});
        for (int32_t i = 0; i < 20; i++) {
            const Vec2 from = flood_point((int32_t)(random_bits(&random) % ((uint64_t)FLOOD_SIDE * FLOOD_SIDE)));
            /* Tiles widen barred ground, so a way out of it may lead by a strip that the walker then counts as in. */
            const bool barred = !level_allows(fixture.level, &fixture.fields->fields.items[field].spec.mask, from);
            if (!level_fits(fixture.level, from, radius) || (barred && by_table)) continue;
            const Walk walk = fixture_walk(&fixture, field, from, radius);
            if (walk.length > 0) assert_arrives(walk, seed);
        }
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(a_town_of_narrow_alleys_is_open_at_any_angle)
{
    for (int32_t seed = 0; seed < 12; seed++) {
        Random random = {vary_seed((uint64_t)seed), 0};
        const Frame frame = random_frame(&random);
        const float block = random_between(&random, 1, 4);
        const float across = block + 0.65F;
        const float down = across + (seed % 2 ? random_unit(&random) : 0);
        LevelFixture fixture;
        open_pen(&fixture, seed, frame);
        for (int32_t row = -4; row <= 4; row++) {
            for (int32_t column = -4; column <= 4; column++) {
                const Vec2 at = vec(across * (float)column + 0.325F, down * ((float)row + 0.5F));
                fixture_wall(&fixture,
                             fixture_line(&fixture, place(frame, at.x, at.y), place(frame, at.x + block, at.y), block));
            }
        }
        const FieldId field =
            fixture_field(&fixture, fixture_point(&fixture, place(frame, 0, down / 2)), 0.3F, &ANYWHERE);
        for (int32_t i = -2; i <= 2; i++) {
            const Walk walk = fixture_walk(&fixture, field, place(frame, across * (float)i, -1.4F * down), 0.3F);
            assert_arrives(walk, seed);
        }
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(a_table_leads_where_a_whole_field_does)
{
    const TTest *const tests[] = {
        a_gap_is_open_exactly_when_the_body_fits,    a_thin_wall_blocks_a_body_that_stands_against_it,
        squares_that_touch_at_their_corners_block,   a_goal_in_an_obstacle_is_reached_from_its_open_sides,
        in_clutter_everyone_who_can_arrive_does,     in_clutter_nobody_sets_out_in_vain,
        a_town_of_narrow_alleys_is_open_at_any_angle};
    by_table = true;
    for (int32_t i = 0; i < COUNT_OF(tests); i++) tests[i]->fn(0);
    by_table = false;
}
END_TEST

SUITE("field ways", a_table_leads_where_a_whole_field_does, in_clutter_nobody_sets_out_in_vain,
      a_town_of_narrow_alleys_is_open_at_any_angle, a_gap_is_open_exactly_when_the_body_fits,
      a_thin_wall_blocks_a_body_that_stands_against_it, squares_that_touch_at_their_corners_block,
      a_walker_rounds_a_corner_with_clearance, open_ground_is_crossed_straight_at_any_angle,
      a_corridor_is_walked_across_its_width, a_goal_in_an_obstacle_is_reached_from_its_open_sides,
      each_part_of_a_goal_draws_those_nearest_to_it, costs_and_masks_choose_the_way,
      in_clutter_everyone_who_can_arrive_does)
