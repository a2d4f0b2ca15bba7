/* Many fields on a large level: coarse cells, drafts and rough headings. */
#include "nav/fields/field_cache.h"
#include "support/yard.h"

#define RADIUS 0.25F

static float cell_of(const Yard *yard, FieldId field) { return 1 / fields_maps(yard->fields)[field].cells_per_metre; }

/* Blocks on a pitch of 50 m, turned about the middle, where two streets cross. */
static void open_city(Yard *yard, float street, float angle)
{
    yard_open(yard, 600, 600);
    const Vec2 along = vec_from_angle(angle);
    const float block = 50 - street;
    for (int32_t row = -4; row < 4; row++)
        for (int32_t column = -4; column < 4; column++) {
            const Vec2 middle =
                vec_along(vec_scale(along, 50 * (float)column + 25), vec_right(along), 50 * (float)row + 25);
            yard_wall(yard, yard_line(yard, vec_along(middle, along, -block / 2), vec_along(middle, along, block / 2),
                                      block));
        }
}

static Vec2 open_point(const Yard *yard, Random *random)
{
    for (;;) {
        Vec2 point;
        point.x = random_between(random, -140, 140);
        point.y = random_between(random, -140, 140);
        if (level_fits(yard->level, point, RADIUS)) return point;
    }
}

static void hold_fields(Yard *yard, int32_t count)
{
    Random random = {(uint64_t)count, 0};
    for (int32_t i = 0; i < count; i++)
        ck_assert_int_ge(fields_acquire(yard->fields, yard_point(yard, open_point(yard, &random)), RADIUS, &ANYWHERE),
                         0);
}

START_TEST(ten_times_the_goals_take_no_more_than_the_allowance)
{
    for (int32_t count = 4; count <= 40; count *= 10) {
        Yard yard;
        open_city(&yard, 20, 0);
        yard.fields->allowance = 1500000;
        hold_fields(&yard, count - 1);
        const FieldId last = yard_field(&yard, yard_point(&yard, vec(0, 0)), RADIUS, &ANYWHERE);
        int32_t cells = 0;
        for (const FlowMap *map = fields_maps(yard.fields); map <= fields_maps(yard.fields) + last; map++)
            cells += map->width * map->height;
        ck_assert_int_le(cells, yard.fields->allowance);
        ck_assert_float_eq(cell_of(&yard, last), count == 4 ? 1 : 4);
        yard_close(&yard);
    }
}
END_TEST

START_TEST(cells_grow_no_wider_than_the_streets_allow)
{
    Yard yard;
    open_city(&yard, 8, 0.3F);
    yard.fields->allowance = 1;
    const FieldId field = yard_field(&yard, yard_point(&yard, vec(0, 0)), RADIUS, &ANYWHERE);
    ck_assert_float_eq(cell_of(&yard, field), 4);
    yard_close(&yard);
}
END_TEST

/* As the background tier goes: in long steps, sliding along walls. Returns the length. */
static float stroll(const Yard *yard, FieldId field, Vec2 at, int32_t *steps, int32_t *looks)
{
    float length = 0;
    for (Flow flow = FLOW_ONWARD; flow == FLOW_ONWARD && length < 1000; ++*steps, length += 0.65F) {
        const uint8_t code = flow_rough_code(&fields_maps(yard->fields)[field], at);
        Vec2 heading = flow_heading(code);
        if (code >= FLOW_HEADINGS) flow = fields_flow(yard->fields, field, at, RADIUS, &heading);
        *looks += code >= FLOW_HEADINGS && vec_length(at) > 15;
        float room;
        at = level_move(yard->level, at, vec_along(at, heading, 0.65F), RADIUS, &room);
    }
    return length;
}

START_TEST(coarse_and_rough_ways_are_hardly_longer)
{
    for (int32_t turn = 0; turn < 3; turn++) {
        float finest = 0;
        for (int32_t cell = 1; cell <= 4; cell *= 2) {
            Yard yard;
            open_city(&yard, 10, 0.37F * (float)turn);
            yard.fields->allowance = 500000 / (cell * cell);
            const FieldId field = yard_field(&yard, yard_point(&yard, vec(0, 0)), RADIUS, &ANYWHERE);
            ck_assert_float_eq(cell_of(&yard, field), (float)cell);
            Random random = {0};
            float walked = 0;
            float strolled = 0;
            int32_t steps = 0;
            int32_t looks = 0;
            for (int32_t i = 0; i < 100; i++) {
                const Vec2 from = open_point(&yard, &random);
                const Walk walk = yard_walk(&yard, field, from, RADIUS);
                ck_assert_int_eq(walk.flow, FLOW_AT_GOAL);
                walked += walk.length;
                strolled += stroll(&yard, field, from, &steps, &looks);
            }
            if (cell == 1) finest = walked;
            ck_assert_float_lt(walked, 1.04F * finest);
            ck_assert_float_lt(strolled, 1.06F * finest);
            ck_assert_int_lt(looks, steps / (cell < 4 ? 500 : 50));
            yard_close(&yard);
        }
    }
}
END_TEST

START_TEST(those_who_wait_get_a_draft_first)
{
    enum { COUNT = 30 };
    Yard yard;
    open_city(&yard, 20, 0);
    yard.fields->allowance = COUNT * 100000;
    const Vec2 sealed = {250, 250};
    for (int32_t side = 0; side < 4; side++) {
        const Vec2 corner = vec_scale(vec_from_angle((float)side * PI / 2), 20);
        yard_wall(&yard, yard_line(&yard, vec_add(sealed, corner), vec_add(sealed, vec_right(corner)), 0));
    }
    hold_fields(&yard, COUNT);
    for (int32_t tick = 0; tick < 120; tick++) yard_tick(&yard);
    Vec2 direction;
    for (FieldId field = 0; field < COUNT; field++)
        ck_assert_int_eq(yard_walk(&yard, field, vec(0, 0), RADIUS).flow, FLOW_AT_GOAL);
    ck_assert_float_gt(cell_of(&yard, COUNT - 1), 2);
    ck_assert_int_eq(fields_flow(yard.fields, COUNT - 1, sealed, RADIUS, &direction), FLOW_PENDING);
    for (int32_t tick = 0; tick < 600; tick++) yard_tick(&yard);
    ck_assert_int_eq(fields_pending(yard.fields), 0);
    ck_assert_float_eq(cell_of(&yard, COUNT - 1), 2);
    ck_assert_int_eq(fields_flow(yard.fields, COUNT - 1, sealed, RADIUS, &direction), FLOW_UNREACHABLE);
    yard_close(&yard);
}
END_TEST

SUITE("level grain", ten_times_the_goals_take_no_more_than_the_allowance, cells_grow_no_wider_than_the_streets_allow,
      coarse_and_rough_ways_are_hardly_longer, those_who_wait_get_a_draft_first)
