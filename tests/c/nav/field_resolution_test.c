/* Many fields on a large level: coarse cells and rough headings. */
#include "nav/fields/field_cache.h"
#include "support/level_fixture.h"

#define RADIUS 0.25F

static float cell_of(const LevelFixture *fixture, FieldId field)
{
    return 1 / fields_maps(fixture->fields)[field].cells_per_metre;
}

/* Blocks on a pitch of 50 m, turned about the middle, where two streets cross. */
static void open_city(LevelFixture *fixture, float street, float angle)
{
    fixture_open(fixture, 600, 600);
    const Vec2 along = vec_from_angle(angle);
    const float block = 50 - street;
    for (int32_t row = -4; row < 4; row++)
        for (int32_t column = -4; column < 4; column++) {
            const Vec2 middle =
                vec_along(vec_scale(along, 50 * (float)column + 25), vec_right(along), 50 * (float)row + 25);
            fixture_wall(fixture, fixture_line(fixture, vec_along(middle, along, -block / 2),
                                               vec_along(middle, along, block / 2), block));
        }
}

static Vec2 open_point(const LevelFixture *fixture, Random *random)
{
    for (;;) {
        Vec2 point;
        point.x = random_between(random, -140, 140);
        point.y = random_between(random, -140, 140);
        if (level_fits(fixture->level, point, RADIUS)) return point;
    }
}

static void hold_fields(LevelFixture *fixture, int32_t count)
{
    Random random = {vary_seed((uint64_t)count), 0};
    for (int32_t i = 0; i < count; i++)
        ck_assert_int_ge(
            fields_acquire(fixture->fields, fixture_point(fixture, open_point(fixture, &random)), RADIUS, &ANYWHERE),
            0);
}

START_TEST(ten_times_the_goals_take_no_more_than_the_allowance)
{
    for (int32_t count = 4; count <= 40; count *= 10) {
        LevelFixture fixture;
        open_city(&fixture, 20, 0);
        fixture.fields->allowance = 1500000;
        hold_fields(&fixture, count - 1);
        const FieldId last = fixture_field(&fixture, fixture_point(&fixture, vec(0, 0)), RADIUS, &ANYWHERE);
        int32_t cells = 0;
        for (const FlowMap *map = fields_maps(fixture.fields); map <= fields_maps(fixture.fields) + last; map++)
            cells += map->width * map->height;
        ck_assert_int_le(cells, fixture.fields->allowance);
        ck_assert_float_eq(cell_of(&fixture, last), count == 4 ? 1 : 4);
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(cells_grow_no_wider_than_the_streets_allow)
{
    LevelFixture fixture;
    open_city(&fixture, 8, 0.3F);
    fixture.fields->allowance = 1;
    const FieldId field = fixture_field(&fixture, fixture_point(&fixture, vec(0, 0)), RADIUS, &ANYWHERE);
    ck_assert_float_eq(cell_of(&fixture, field), 4);
    fixture_close(&fixture);
}
END_TEST

/* As the background tier goes: in long steps, sliding along walls. Returns the length. */
static float stroll(LevelFixture *fixture, FieldId field, Vec2 at, int32_t *steps, int32_t *looks)
{
    float length = 0;
    for (Flow flow = FLOW_ONWARD; flow == FLOW_ONWARD && length < 1000; ++*steps, length += 0.65F) {
        const uint8_t code = flow_rough_code(&fields_maps(fixture->fields)[field], at);
        Vec2 heading = flow_heading(code);
        if (code >= FLOW_HEADINGS) flow = fields_flow(fixture->fields, field, at, RADIUS, &heading);
        *looks += code >= FLOW_HEADINGS && vec_length(at) > 15;
        float clearance;
        at = level_move(fixture->level, at, vec_along(at, heading, 0.65F), RADIUS, &clearance);
    }
    return length;
}

START_TEST(coarse_and_rough_ways_are_hardly_longer)
{
    for (int32_t turn = 0; turn < 3; turn++) {
        float finest = 0;
        for (int32_t cell = 1; cell <= 4; cell *= 2) {
            LevelFixture fixture;
            open_city(&fixture, 10, 0.37F * (float)turn);
            fixture.fields->allowance = 500000 / (cell * cell);
            const FieldId field = fixture_field(&fixture, fixture_point(&fixture, vec(0, 0)), RADIUS, &ANYWHERE);
            ck_assert_float_eq(cell_of(&fixture, field), (float)cell);
            Random random = {vary_seed(0), 0};
            float walked = 0;
            float strolled = 0;
            int32_t steps = 0;
            int32_t looks = 0;
            for (int32_t i = 0; i < 100; i++) {
                const Vec2 from = open_point(&fixture, &random);
                const Walk walk = fixture_walk(&fixture, field, from, RADIUS);
                ck_assert_int_eq(walk.flow, FLOW_AT_GOAL);
                walked += walk.length;
                strolled += stroll(&fixture, field, from, &steps, &looks);
            }
            if (cell == 1) finest = walked;
            ck_assert_float_lt(walked, 1.04F * finest);
            ck_assert_float_lt(strolled, 1.06F * finest);
            ck_assert_int_lt(looks, steps / (cell < 4 ? 500 : 50));
            fixture_close(&fixture);
        }
    }
}
END_TEST

SUITE("field resolution", ten_times_the_goals_take_no_more_than_the_allowance,
      cells_grow_no_wider_than_the_streets_allow, coarse_and_rough_ways_are_hardly_longer)
