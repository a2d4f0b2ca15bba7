/* Shapes: what is refused, and what they cover. */
#include "level/shapes/piece.h"
#include "level/shapes/region_pieces.h"
#include "support/level_fixture.h"

#include <stdlib.h>

#define POINTS(...) COUNT_OF(((const double[]){__VA_ARGS__})) / 2, ((const double[]){__VA_ARGS__})

static void assert_refused(const ThrongShape *shapes, int32_t count, const char *message)
{
    Memory memory = {0};
    Region *region = NULL;
    Error error;
    ck_assert_int_eq(region_create(&memory, &(Units){.meter = 1}, shapes, count, &error, &region),
                     THRONG_ERROR_INVALID);
    ck_assert_msg(strncmp(error.text, message, strlen(message)) == 0, "%s", error.text);
    ck_assert(!region && memory.bytes == 0);
}

START_TEST(bad_shapes_are_refused_by_key_and_value)
{
    const struct {
        ThrongShape shape;
        const char *message;
    } cases[] = {
        {{THRONG_SHAPE_RECT, .x = NAN, .w = 1, .h = 1}, "shape.x: must be a number, not nan"},
        {{THRONG_SHAPE_RECT, .y = 1e30, .w = 1, .h = 1}, "shape.y: must be from -100000 to 100000, not 1e+30"},
        {{THRONG_SHAPE_RECT, .w = 1, .h = -2}, "shape.h: must be greater than 0, not -2"},
        {{THRONG_SHAPE_CIRCLE, .radius = INFINITY}, "shape.radius: must be finite, not inf"},
        {{THRONG_SHAPE_POLYGON, POINTS(0, 0, 1, 1), .x = 0}, "shape.points: must hold from 3"},
        {{THRONG_SHAPE_POLYGON, POINTS(0, 0, 1, NAN, 2, 0), .x = 0}, "shape.points[4]: must be a number"},
        {{THRONG_SHAPE_POLYGON, POINTS(0, 0, 0.1, 0.3, 0.7, 2.1), .x = 0}, "shape.points: the polygon has no area"},
        {{THRONG_SHAPE_POLYGON, POINTS(0, 0, 2, 2, 2, 0, 0, 2), .x = 0}, "shape.points: the polygon crosses itself"},
        {{THRONG_SHAPE_POLYGON, POINTS(0, 0, 1, 1, 3, 3, 3, -1, 1, 1, 0, 2), .x = 0},
         "shape.points: the polygon crosses itself"},
        {{THRONG_SHAPE_LINE, POINTS(1, 1, 1, 1), .width = 1}, "shape.points: the line has no length"},
        {{THRONG_SHAPE_LINE, POINTS(0, 0, 1, 1), .width = -1}, "shape.width: must be from 0"},
        {{THRONG_SHAPE_LINE, .point_count = 2}, "shape.points: must not be NULL"},
        {{.type = 9}, "shape.type: 9 is not"},
    };
    for (int32_t i = 0; i < COUNT_OF(cases); i++) assert_refused(&cases[i].shape, 1, cases[i].message);
    assert_refused((ThrongShape[]){{THRONG_SHAPE_CIRCLE, .radius = 1}, {.type = THRONG_SHAPE_CIRCLE}}, 2,
                   "shape[2].radius");
    assert_refused(NULL, 0, "shape: ");
}
END_TEST

START_TEST(an_untidy_outline_covers_what_a_tidy_one_does)
{
    LevelFixture fixture;
    fixture_open(&fixture, 10, 10);
    const ThrongShape ells[] = {
        {THRONG_SHAPE_POLYGON, POINTS(0, 0, 4, 0, 4, 1, 1, 1, 1, 4, 0, 4), .x = 0},
        {THRONG_SHAPE_POLYGON, POINTS(0, 2, 0, 4, 0, 4, 1, 4, 1, 1, 2, 1, 4, 1, 4, 0, 0, 0, 0, 1, 0, 2), .x = 0}};
    for (int32_t i = 0; i < COUNT_OF(ells); i++) {
        const Region *ell = fixture_shapes(&fixture, &ells[i], 1);
        ck_assert_float_eq(region_area(ell), 7);
        ck_assert(region_contains(ell, vec(0.5F, 1)) && region_contains(ell, vec(4, 1)) &&
                  !region_contains(ell, vec(2, 2)));
        ck_assert_float_eq_tol(vec_distance(region_nearest(ell, vec(3, 2)), vec(3, 1)), 0, 1e-6F);
        int32_t count;
        const ThrongShape *kept = region_shapes(ell, &count);
        ck_assert(count == 1 && kept->point_count == ells[i].point_count && kept->points != ells[i].points);
        ck_assert_mem_eq(kept->points, ells[i].points, sizeof(double) * 2 * (size_t)kept->point_count);
    }
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_huge_polygon_is_checked_for_one_crossing)
{
    enum { TEETH = THRONG_MAX_SHAPE_POINTS / 2 - 1 };
    double(*points)[2] = calloc(2 * TEETH + 2, sizeof *points);
    for (int32_t i = 0; i < 2 * TEETH; i++) {
        points[i][0] = 0.01 * i;
        points[i][1] = 1 + i % 2;
    }
    points[2 * TEETH][0] = 0.02 * TEETH;
    const ThrongShape saw = {THRONG_SHAPE_POLYGON, 2 * TEETH + 2, &points[0][0], .x = 0};
    LevelFixture fixture;
    fixture_open(&fixture, 10, 10);
    ck_assert_float_eq_tol(region_area(fixture_shapes(&fixture, &saw, 1)), 1500, 1);
    points[TEETH + 1][1] = -1;
    assert_refused(&saw, 1, "shape.points: the polygon crosses itself");
    free(points);
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_line_is_flat_at_its_ends_and_round_at_its_bends)
{
    LevelFixture fixture;
    fixture_open(&fixture, 10, 10);
    const Region *line =
        fixture_shapes(&fixture, &(ThrongShape){THRONG_SHAPE_LINE, POINTS(0, 0, 4, 0, 4, 0, 4, 4), .width = 2}, 1);
    ck_assert(region_contains(line, vec(0.01F, 0.99F)) && !region_contains(line, vec(-0.01F, 0)));
    ck_assert(region_contains(line, vec(4.7F, -0.7F)) && !region_contains(line, vec(4.8F, -0.8F)));
    fixture_close(&fixture);
}
END_TEST

START_TEST(regions_compare_by_geometry_in_metres)
{
    LevelFixture fixture;
    fixture_open(&fixture, 10, 10);
    Region *pixels;
    Error error;
    const ThrongShape rect = {THRONG_SHAPE_RECT, .x = 100, .y = 232, .w = 64, .h = 32};
    ck_assert_int_eq(region_create(&fixture.memory, &(Units){100, 200, 32}, &rect, 1, &error, &pixels), THRONG_OK);
    const Region *metres = fixture_rect(&fixture, -0.0, 1, 2, 1);
    ck_assert(region_equal(pixels, metres) && region_hash(pixels) == region_hash(metres));
    ck_assert(!region_equal(pixels, fixture_rect(&fixture, 0, 1, 2, 1.001)));
    region_release(pixels);
    fixture_close(&fixture);
}
END_TEST

START_TEST(random_points_are_even_where_shapes_overlap)
{
    LevelFixture fixture;
    fixture_open(&fixture, 10, 10);
    Region *parts[] = {fixture_rect(&fixture, 0, 0, 2, 1), fixture_line(&fixture, vec(1, 0.5F), vec(4, 0.5F), 1)};
    Region *both = region_create_union(&fixture.memory, parts, 2);
    const Region *thread = fixture_line(&fixture, vec(0, 7), vec(4, 7), 0);
    Random random = {vary_seed(1), 0};
    int32_t counts[2][4] = {0};
    for (int32_t i = 0; i < 4000; i++) {
        counts[0][min_int((int32_t)region_random_point(both, &random).x, 3)]++;
        counts[1][min_int((int32_t)region_random_point(thread, &random).x, 3)]++;
    }
    for (int32_t i = 0; i < 8; i++) ck_assert_int_lt(abs(counts[i / 4][i % 4] - 1000), 100);
    region_release(both);
    fixture_close(&fixture);
}
END_TEST

static Vec2 random_point(Random *random, float extent)
{
    const float x = random_between(random, -extent, extent);
    return vec(x, random_between(random, -extent, extent));
}

START_TEST(many_parts_answer_as_each_would_alone)
{
    enum { PARTS = 300 };
    LevelFixture fixture;
    fixture_open(&fixture, 10, 10);
    Random random = {vary_seed(2), 0};
    Region *parts[PARTS];
    for (int32_t i = 0; i < PARTS; i++) {
        const Vec2 at = random_point(&random, 50);
        const Vec2 to = vec_add(at, random_point(&random, 9));
        if (i % 4 == 0) parts[i] = fixture_rect(&fixture, at.x, at.y, 4, 2);
        else if (i % 4 == 1) parts[i] = fixture_circle(&fixture, at, 2);
        else parts[i] = fixture_line(&fixture, at, to, i % 2);
    }
    for (int32_t count = 1; count <= PARTS; count += 1 + count / 2) {
        Region *all = region_create_union(&fixture.memory, parts, count);
        for (int32_t i = 0; i < 200; i++) {
            const Vec2 point = random_point(&random, 60);
            float least = INFINITY;
            bool inside = false;
            for (int32_t part = 0; part < count; part++) {
                least = min_float(least, vec_distance(region_nearest(parts[part], point), point));
                inside |= region_contains(parts[part], point);
            }
            ck_assert_float_eq_tol(vec_distance(region_nearest(all, point), point), least, 1e-4F);
            ck_assert(region_contains(all, point) == inside);
        }
        region_release(all);
    }
    fixture_close(&fixture);
}
END_TEST

/* Against a look at every wall, for a flower that is wider than high and one that is higher than wide. */
START_TEST(a_large_polygon_answers_as_its_walls_do)
{
    enum { CORNERS = 700 };
    for (int32_t wide = 0; wide < 2; wide++) {
        double points[CORNERS][2];
        for (int32_t i = 0; i < CORNERS; i++) {
            const double angle = 2 * PI * i / CORNERS;
            points[i][wide] = 5 * (2 + sin(9 * angle)) * cos(angle);
            points[i][!wide] = 7 * (2 + sin(9 * angle)) * sin(angle);
        }
        Memory memory = {0};
        Region *region;
        const ThrongShape shape = {THRONG_SHAPE_POLYGON, CORNERS, points[0], .x = 0};
        ck_assert(region_create(&memory, &(Units){.meter = 1}, &shape, 1, &(Error){0}, &region) == THRONG_OK);
        const Piece *piece = region_pieces(region, &(int32_t){0});
        Random random = {vary_seed(1), 0};
        for (int32_t i = 0; i < 2000; i++) {
            const Vec2 point = random_point(&random, 25);
            double turned = 0;
            float least = INFINITY;
            for (int32_t k = 0; k < piece->corner_count; k++) {
                const Wall wall = piece_wall(piece, k);
                const Vec2 a = vec_sub(wall.a, point);
                const Vec2 b = vec_sub(wall.b, point);
                turned += atan2f(vec_cross(a, b), vec_dot(a, b));
                least = min_float(least, wall_distance(&wall, point));
            }
            const bool inside = fabs(turned) > PI;
            ck_assert(piece_contains(piece, point) == inside);
            ck_assert_float_eq_tol(piece_outline_distance(piece, point, point), least, 1e-4F);
            ck_assert_float_eq_tol(vec_distance(piece_nearest(piece, point), point), inside ? 0 : least, 1e-4F);
        }
        region_release(region);
    }
}
END_TEST

SUITE("level regions", bad_shapes_are_refused_by_key_and_value, an_untidy_outline_covers_what_a_tidy_one_does,
      a_huge_polygon_is_checked_for_one_crossing, a_line_is_flat_at_its_ends_and_round_at_its_bends,
      regions_compare_by_geometry_in_metres, random_points_are_even_where_shapes_overlap,
      many_parts_answer_as_each_would_alone, a_large_polygon_answers_as_its_walls_do)
