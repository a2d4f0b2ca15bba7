/* When fields are solved, how they are shared, and what happens when memory runs out. */
#include "support/level_fixture.h"

#define RADIUS 0.3F
#define START ((Vec2){-8, 4})

/* A wall with a doorway to the north, and a nearer one to the south. Returns the door of the second, which is open. */
static int32_t open_two_rooms(LevelFixture *fixture)
{
    fixture_open(fixture, 40, 30);
    fixture_wall(fixture, fixture_rect(fixture, 0, -15, 0.1, 5));
    fixture_wall(fixture, fixture_rect(fixture, 0, -9.3, 0.1, 12.3));
    fixture_wall(fixture, fixture_rect(fixture, 0, 5, 0.1, 10));
    return level_add_obstacle(fixture->level, fixture_rect(fixture, 0, 3, 0.1, 2), false, 60);
}

static FieldId acquire_east(LevelFixture *fixture)
{
    return fields_acquire(fixture->fields, fixture_point(fixture, vec(8, 4)), RADIUS, &ANYWHERE);
}

static Flow flow_at(const LevelFixture *fixture, FieldId field, Vec2 point)
{
    Vec2 direction;
    return fields_flow(fixture->fields, field, point, RADIUS, &direction);
}

static bool heads_north(const LevelFixture *fixture, FieldId field)
{
    Vec2 direction;
    ck_assert_int_eq(fields_flow(fixture->fields, field, START, RADIUS, &direction), FLOW_ONWARD);
    return direction.y < -0.5F;
}

static int32_t tick_until_solved(LevelFixture *fixture)
{
    int32_t ticks = 0;
    for (; fields_pending(fixture->fields) > 0 && ticks < 1000; ticks++) fixture_tick(fixture);
    ck_assert_int_eq(fields_pending(fixture->fields), 0);
    return ticks;
}

static uint64_t hash_codes(const LevelFixture *fixture, FieldId field)
{
    const FlowMap *map = &fields_maps(fixture->fields)[field];
    uint64_t hash = 0;
    for (int32_t i = 0; i < map->width * map->height; i++) hash = hash_mix(hash, map->codes[i]);
    return hash;
}

START_TEST(the_old_solution_serves_until_the_debounce_and_the_rebuild_are_over)
{
    LevelFixture fixture;
    const int32_t door = open_two_rooms(&fixture);
    const FieldId field = acquire_east(&fixture);
    ck_assert_int_eq(flow_at(&fixture, field, START), FLOW_PENDING);
    ck_assert_int_ge(flow_code(&fields_maps(fixture.fields)[field], START), FLOW_HEADINGS);
    ck_assert_int_le(tick_until_solved(&fixture), 3);

    level_set_solid(fixture.level, door, true);
    for (int32_t tick = 0; tick < 60; tick++) fixture_tick(&fixture);
    ck_assert(!heads_north(&fixture, field));
    ck_assert_int_le(tick_until_solved(&fixture), 12);
    ck_assert(heads_north(&fixture, field));
    ck_assert_int_eq(fixture_walk(&fixture, field, START, RADIUS).flow, FLOW_AT_GOAL);

    const uint64_t allocations = fixture.memory.allocations;
    for (int32_t tick = 0; tick < 100; tick++) fixture_tick(&fixture);
    ck_assert_uint_eq(fixture.memory.allocations, allocations);
    level_add_area(fixture.level, 1, fixture_rect(&fixture, 5, 5, 2, 2), 2, vec(0, 0));
    ck_assert_int_le(tick_until_solved(&fixture), 12);
    fixture_close(&fixture);
}
END_TEST

START_TEST(rebuilds_finish_though_changes_and_new_orders_never_stop)
{
    LevelFixture fixture;
    const int32_t door = open_two_rooms(&fixture);
    const FieldId field = acquire_east(&fixture);
    tick_until_solved(&fixture);
    level_set_solid(fixture.level, door, true);
    for (int32_t tick = 0; tick < 75; tick++) {
        const int32_t cart = fixture_wall(&fixture, fixture_rect(&fixture, 10, -12 + 0.1 * tick, 2, 2));
        fields_acquire(fixture.fields, fixture_point(&fixture, vec(-15, 0.1F * (float)tick)), RADIUS, &ANYWHERE);
        fixture_tick(&fixture);
        level_remove_obstacle(fixture.level, cart);
    }
    ck_assert(heads_north(&fixture, field));
    fixture_close(&fixture);
}
END_TEST

START_TEST(a_job_sees_only_the_level_that_it_started_on)
{
    uint64_t hashes[2];
    int32_t ticks[2] = {0};
    for (int32_t disturbed = 0; disturbed < 2; disturbed++) {
        LevelFixture fixture;
        Random random = {vary_seed(3), 0};
        fixture_open(&fixture, 150, 150);
        fixture_clutter(&fixture, &random, 400, vec(0, 0), 70);
        const int32_t area = level_add_area(fixture.level, 1, fixture_circle(&fixture, vec(-20, 0), 15), 3, vec(0, 0));
        const FieldId field = acquire_east(&fixture);
        for (; fields_maps(fixture.fields)[field].width == 1; ticks[disturbed]++) {
            fixture_tick(&fixture);
            if (!disturbed) continue;
            if (ticks[disturbed] == 0) level_remove_area(fixture.level, area);
            level_remove_obstacle(fixture.level, 1 + ticks[disturbed]);
            fixture_clutter(&fixture, &random, 3, vec(0, 0), 70);
        }
        hashes[disturbed] = hash_codes(&fixture, field);
        fixture_close(&fixture);
    }
    ck_assert(ticks[0] > 3 && ticks[0] == ticks[1] && hashes[0] == hashes[1]);
}
END_TEST

START_TEST(solving_at_once_on_threads_gives_what_the_ticks_do)
{
    uint64_t hashes[2] = {0};
    for (int32_t at_once = 0; at_once < 2; at_once++) {
        LevelFixture fixture;
        open_two_rooms(&fixture);
        for (int32_t i = 0; i < 7; i++)
            fields_acquire(fixture.fields, fixture_circle(&fixture, vec(8, (float)i), 1), 0.2F + 0.02F * (float)i,
                           &ANYWHERE);
        fixture_tick(&fixture);
        Pool *pool;
        ck_assert_int_eq(pool_create(&fixture.memory, &(ThrongWorldDef){.threads = 3}, &pool), THRONG_OK);
        if (at_once) fields_finish(fixture.fields, pool);
        pool_destroy(pool);
        ck_assert((tick_until_solved(&fixture) == 0) == at_once);
        for (FieldId id = 0; id < 7; id++) hashes[at_once] = hash_mix(hashes[at_once], hash_codes(&fixture, id));
        fixture_close(&fixture);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

START_TEST(what_a_stale_field_does_not_know_is_pending)
{
    LevelFixture fixture;
    fixture_open(&fixture, 40, 30);
    const int32_t wall = fixture_wall(&fixture, fixture_rect(&fixture, -3, -15, 6, 30));
    const FieldId field = acquire_east(&fixture);
    tick_until_solved(&fixture);
    ck_assert_int_eq(flow_at(&fixture, field, START), FLOW_UNREACHABLE);
    level_remove_obstacle(fixture.level, wall);
    ck_assert_int_eq(flow_at(&fixture, field, vec(0, 0)), FLOW_PENDING);
    fields_release(fixture.fields, field);
    ck_assert_int_eq(acquire_east(&fixture), field);
    ck_assert_int_eq(flow_at(&fixture, field, START), FLOW_PENDING);
    ck_assert_int_le(tick_until_solved(&fixture), 3);
    ck_assert_int_eq(flow_at(&fixture, field, START), FLOW_ONWARD);
    fixture_close(&fixture);
}
END_TEST

START_TEST(new_bounds_restart_the_current_job)
{
    LevelFixture fixture;
    fixture_open(&fixture, 200, 200);
    const FieldId field = acquire_east(&fixture);
    for (int32_t tick = 0; tick < 3; tick++) fixture_tick(&fixture);
    ck_assert(level_set_bounds(fixture.level, (Box){{-150, -10}, {150, 10}}));
    tick_until_solved(&fixture);
    ck_assert_int_eq(fixture_walk(&fixture, field, vec(-140, 0), RADIUS).flow, FLOW_AT_GOAL);
    fixture_close(&fixture);
}
END_TEST

START_TEST(fields_are_shared_and_idle_ones_are_capped)
{
    LevelFixture fixture;
    fixture_open(&fixture, 10, 10);
    for (int32_t i = 1; i <= 60; i++)
        fields_acquire(fixture.fields, fixture_point(&fixture, vec(0, 0)), 0.22F + 0.001F * (float)i, &ANYWHERE);
    ck_assert_int_eq(fields_count(fixture.fields), 2);
    for (int32_t i = 0; i < 300; i++) {
        const FieldId field =
            fields_acquire(fixture.fields, fixture_point(&fixture, vec(1, 0.01F * (float)i)), RADIUS, &ANYWHERE);
        tick_until_solved(&fixture);
        fields_release(fixture.fields, field);
    }
    fixture_tick(&fixture);
    ck_assert_int_eq(fields_count(fixture.fields), 2 + 256);
    ck_assert_int_eq(flow_at(&fixture,
                             fields_acquire(fixture.fields, fixture_point(&fixture, vec(1, 2)), RADIUS, &ANYWHERE),
                             vec(-4, 0)),
                     FLOW_ONWARD);
    ck_assert_int_eq(flow_at(&fixture,
                             fields_acquire(fixture.fields, fixture_point(&fixture, vec(1, 0)), RADIUS, &ANYWHERE),
                             vec(-4, 0)),
                     FLOW_PENDING);
    fixture_close(&fixture);
}
END_TEST

START_TEST(any_one_allocation_may_fail)
{
    uint64_t expected = 0;
    for (long failing = 0, requests = 1; failing <= requests; failing++) {
        LevelFixture fixture;
        const int32_t door = open_two_rooms(&fixture);
        Region *goal = fixture_point(&fixture, vec(8, 4));
        Region *ring = fixture_circle(&fixture, vec(-10, -5), 9);
        const long before = fixture.ledger.requests;
        if (failing) fixture.ledger.fail_from = fixture.ledger.fail_to = before + failing;

        level_set_solid(fixture.level, door, true);
        while (!level_set_bounds(fixture.level, (Box){{-25, -15}, {20, 15}}))
            ck_assert(!level_is_open(fixture.level, vec(-22, 0)));
        while (level_add_obstacle(fixture.level, ring, true, 0) < 0)
            ck_assert(level_is_open(fixture.level, vec(-10, -5)));
        while (level_add_area(fixture.level, 1, ring, 2, vec(0, 0)) < 0)
            ck_assert(level_cost(fixture.level, vec(-10, -5)) == 1);
        while (fields_acquire(fixture.fields, goal, RADIUS, &ANYWHERE) < 0)
            ck_assert_int_eq(fields_count(fixture.fields), 0);
        tick_until_solved(&fixture);
        if (!failing) {
            requests = fixture.ledger.requests - before;
            expected = hash_codes(&fixture, 0);
        }
        ck_assert_uint_eq(hash_codes(&fixture, 0), expected);
        fixture_close(&fixture);
    }
}
END_TEST

SUITE("field schedule", the_old_solution_serves_until_the_debounce_and_the_rebuild_are_over,
      rebuilds_finish_though_changes_and_new_orders_never_stop, a_job_sees_only_the_level_that_it_started_on,
      solving_at_once_on_threads_gives_what_the_ticks_do, what_a_stale_field_does_not_know_is_pending,
      new_bounds_restart_the_current_job, fields_are_shared_and_idle_ones_are_capped, any_one_allocation_may_fail)
