/* Goals that have a table over portals in place of a whole field. */
#include "nav/fields/field_cache.h"
#include "support/level_fixture.h"

#define RADIUS 0.25F
enum { HOUSES_ACROSS = 12, HOUSES = HOUSES_ACROSS * HOUSES_ACROSS };

static Vec2 house_middle(int32_t house)
{
    const int32_t row = house / HOUSES_ACROSS;
    return vec(13.0F * (float)(house % HOUSES_ACROSS) - 70, 13.0F * (float)row - 70);
}

/* Each house is 8 m square, with a doorway to the east. */
static void open_town(LevelFixture *fixture)
{
    fixture_open(fixture, 800, 800);
    for (int32_t house = 0; house < HOUSES; house++) {
        const double x = house_middle(house).x;
        const double y = house_middle(house).y;
        const double wall[] = {x + 4, y - 0.5, x + 4, y - 4, x - 4, y - 4, x - 4, y + 4, x + 4, y + 4, x + 4, y + 0.5};
        fixture_wall(fixture, fixture_shapes(fixture, &(ThrongShape){THRONG_SHAPE_LINE, 6, wall, .width = 0.2}, 1));
    }
}

static int32_t shut_door(LevelFixture *fixture, int32_t house, int32_t debounce)
{
    const Vec2 middle = house_middle(house);
    return level_add_obstacle(fixture->level, fixture_rect(fixture, middle.x + 3.9, middle.y - 0.5, 0.2, 1), true,
                              debounce);
}

static FieldId send(LevelFixture *fixture, Vec2 from, Vec2 to)
{
    const FieldId field = fields_acquire(fixture->fields, fixture_circle(fixture, to, 1), RADIUS, &ANYWHERE);
    fields_watch(fixture->fields, field, true);
    fields_ask(fixture->fields, field, from);
    return field;
}

/* A tick in which a user stands at that point, and what it is then told. */
static Flow stand(LevelFixture *fixture, FieldId field, Vec2 point, Vec2 *out_direction)
{
    fixture_tick(fixture);
    const Flow flow = fields_flow(fixture->fields, field, point, RADIUS, out_direction);
    if (flow == FLOW_PENDING) fields_ask(fixture->fields, field, point);
    else fields_report_position(fixture->fields, field, point, RADIUS);
    return flow;
}

static int32_t ticks_until(LevelFixture *fixture, FieldId field, Vec2 point, Flow flow)
{
    int32_t ticks = 1;
    while (stand(fixture, field, point, &(Vec2){0}) != flow && ticks < 1000) ticks++;
    return ticks;
}

START_TEST(everybody_in_a_town_sets_out_within_a_few_ticks_and_arrives)
{
    LevelFixture fixture;
    open_town(&fixture);
    const size_t bytes = fixture.memory.bytes;
    const int32_t shift = 30 + (int32_t)(vary_seed(0) % 80);
    for (int32_t i = 0; i < HOUSES; i++) send(&fixture, house_middle(i), house_middle((i + shift) % HOUSES));
    for (int32_t tick = 0; tick < 8; tick++) fixture_tick(&fixture);
    for (FieldId i = 0; i < HOUSES; i++) {
        Vec2 direction;
        ck_assert_int_eq(fields_flow(fixture.fields, i, house_middle(i), RADIUS, &direction), FLOW_ONWARD);
    }
    for (int32_t tick = 0; tick < 12; tick++) fixture_tick(&fixture);
    ck_assert_int_eq(fields_pending(fixture.fields), 0);
    for (FieldId i = 0; i < HOUSES; i += 12) {
        const Vec2 way = vec_sub(house_middle((i + shift) % HOUSES), house_middle(i));
        const Walk walk = fixture_walk(&fixture, i, house_middle(i), RADIUS);
        ck_assert_int_eq(walk.flow, FLOW_AT_GOAL);
        ck_assert_float_lt(walk.length, fabsf(way.x) + fabsf(way.y) + 22);
    }
    ck_assert_uint_lt(fixture.memory.bytes - bytes, 5000000);
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_door_that_is_on_no_way_costs_only_its_tile)
{
    LevelFixture fixture;
    open_town(&fixture);
    const FieldId field = send(&fixture, house_middle(0), house_middle(HOUSES - 1));
    for (int32_t tick = 0; tick < 2 * TABLE_REST_TICKS; tick++) stand(&fixture, field, house_middle(0), &(Vec2){0});
    const FieldTable *table = fixture.fields->fields.items[field].table;
    const int32_t house = 6 * HOUSES_ACROSS + 6; /* which lies wholly in one tile */
    ck_assert_int_ne(goal_table_find(&table->current, 0, 0), NO_ROW);
    shut_door(&fixture, house, 0);
    fixture_tick(&fixture);
    ck_assert(!table->outdated);
    fixture_close(&fixture);
}
END_TEST

START_TEST(no_way_is_believed_once_the_debounce_is_over_and_until_the_door_opens)
{
    for (int32_t at_goal = 0; at_goal < 2; at_goal++) {
        LevelFixture fixture;
        open_town(&fixture);
        while (fixture.level->due_version != fixture.level->version) fixture_tick(&fixture);
        const Vec2 home = house_middle(3);
        const FieldId field = send(&fixture, home, house_middle(40));
        ck_assert_int_le(ticks_until(&fixture, field, home, FLOW_ONWARD), 2);
        const int32_t door = shut_door(&fixture, at_goal ? 40 : 3, 90);
        const int32_t ticks = ticks_until(&fixture, field, home, FLOW_UNREACHABLE);
        ck_assert_msg(ticks >= 90 && ticks < 95, "case %d: after %d ticks", at_goal, ticks);
        level_set_solid(fixture.level, door, false);
        ck_assert_int_le(ticks_until(&fixture, field, home, FLOW_ONWARD), 5);
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(a_cart_that_moves_on_every_tick_starves_nobody)
{
    LevelFixture fixture;
    open_town(&fixture);
    shut_door(&fixture, 5, 0);
    const Vec2 home = house_middle(2);
    const FieldId open = send(&fixture, home, house_middle(100));
    const FieldId sealed = send(&fixture, home, house_middle(5));
    int32_t onward = 0;
    int32_t cut_off = 0;
    for (int32_t tick = 0; tick < 120; tick++) {
        const double x = house_middle(4).x + 0.1 * tick;
        const int32_t cart = fixture_wall(&fixture, fixture_rect(&fixture, x, -64.5, 2, 1));
        onward += stand(&fixture, open, home, &(Vec2){0}) == FLOW_ONWARD;
        cut_off += stand(&fixture, sealed, home, &(Vec2){0}) == FLOW_UNREACHABLE;
        level_remove_obstacle(fixture.level, cart);
    }
    ck_assert_int_ge(onward, 117);
    ck_assert_int_ge(cut_off, 30);
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_new_wall_turns_a_walker_soon_on_a_level_of_any_size)
{
    for (int32_t users = 1; users <= 1000; users *= 1000) {
        LevelFixture fixture;
        fixture_open(&fixture, users == 1 ? 8000 : 540, users == 1 ? 8000 : 540);
        const Vec2 from = {-200, 3};
        FieldId field = 0;
        for (int32_t i = 0; i < users; i++) field = send(&fixture, from, vec(200, 3));
        Vec2 direction;
        do stand(&fixture, field, from, &direction);
        while (fields_pending(fixture.fields) > 0);
        ck_assert(direction.x > 0.98F && fields_must_be_asked(fixture.fields, field) == (users == 1));
        level_add_obstacle(fixture.level, fixture_rect(&fixture, -185, -60, 1, 130), true, 0);
        for (int32_t tick = 0; tick < 35; tick++) stand(&fixture, field, from, &direction);
        ck_assert_float_gt(fabsf(direction.y), 0.9F);
        fixture_close(&fixture);
    }
}
END_TEST

START_TEST(any_one_allocation_may_fail)
{
    for (long failing = 0, requests = 1; failing <= requests; failing++) {
        LevelFixture fixture;
        fixture_open(&fixture, 1000, 1000);
        fixture_wall(&fixture, fixture_rect(&fixture, 10, -5, 1, 18));
        const Vec2 from = {2, 3};
        const FieldId field = send(&fixture, from, vec(20, 3));
        Region *crate = fixture_rect(&fixture, 22, 5, 1, 1);
        const long before = fixture.ledger.requests;
        if (failing) fixture.ledger.fail_from = fixture.ledger.fail_to = before + failing;
        Vec2 direction;
        for (int32_t tick = 0; tick < TABLE_REST_TICKS + 10; tick++) {
            while (tick == 4 && level_add_obstacle(fixture.level, crate, true, 0) < 0) {
            }
            ck_assert_int_ne(stand(&fixture, field, from, &direction), FLOW_UNREACHABLE);
        }
        ck_assert_float_lt(direction.y, -0.5F);
        if (!failing) requests = fixture.ledger.requests - before;
        fixture_close(&fixture);
    }
}
END_TEST

SUITE("field tables", everybody_in_a_town_sets_out_within_a_few_ticks_and_arrives,
      a_door_that_is_on_no_way_costs_only_its_tile,
      no_way_is_believed_once_the_debounce_is_over_and_until_the_door_opens,
      a_cart_that_moves_on_every_tick_starves_nobody, a_new_wall_turns_a_walker_soon_on_a_level_of_any_size,
      any_one_allocation_may_fail)
