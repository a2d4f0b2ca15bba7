/* When fields are solved, how they are shared, and what happens when memory runs out. */
#include "support/yard.h"

#define RADIUS 0.3F
#define START ((Vec2){-8, 4})

/* A wall with a doorway to the north, and a nearer one to the south. Returns the door of the second, which is open. */
static int32_t open_two_rooms(Yard *yard)
{
    yard_open(yard, 40, 30);
    yard_wall(yard, yard_rect(yard, 0, -15, 0.1, 5));
    yard_wall(yard, yard_rect(yard, 0, -9.3, 0.1, 12.3));
    yard_wall(yard, yard_rect(yard, 0, 5, 0.1, 10));
    return level_add_obstacle(yard->level, yard_rect(yard, 0, 3, 0.1, 2), false, 60);
}

static FieldId acquire_east(Yard *yard)
{
    return fields_acquire(yard->fields, yard_point(yard, vec(8, 4)), RADIUS, &ANYWHERE);
}

static Flow flow_at(const Yard *yard, FieldId field, Vec2 point)
{
    Vec2 direction;
    return fields_flow(yard->fields, field, point, RADIUS, &direction);
}

static bool heads_north(const Yard *yard, FieldId field)
{
    Vec2 direction;
    ck_assert_int_eq(fields_flow(yard->fields, field, START, RADIUS, &direction), FLOW_ONWARD);
    return direction.y < -0.5F;
}

static int32_t tick_until_solved(Yard *yard)
{
    int32_t ticks = 0;
    for (; fields_pending(yard->fields) > 0 && ticks < 1000; ticks++) yard_tick(yard);
    ck_assert_int_eq(fields_pending(yard->fields), 0);
    return ticks;
}

static uint64_t hash_codes(const Yard *yard, FieldId field)
{
    const FlowMap *map = &fields_maps(yard->fields)[field];
    uint64_t hash = 0;
    for (int32_t i = 0; i < map->width * map->height; i++) hash = hash_mix(hash, map->codes[i]);
    return hash;
}

START_TEST(the_old_solution_serves_until_the_debounce_and_the_rebuild_are_over)
{
    Yard yard;
    const int32_t door = open_two_rooms(&yard);
    const FieldId field = acquire_east(&yard);
    ck_assert_int_eq(flow_at(&yard, field, START), FLOW_PENDING);
    ck_assert_int_ge(flow_code(&fields_maps(yard.fields)[field], START), FLOW_HEADINGS);
    ck_assert_int_le(tick_until_solved(&yard), 3);

    level_set_solid(yard.level, door, true);
    for (int32_t tick = 0; tick < 60; tick++) yard_tick(&yard);
    ck_assert(!heads_north(&yard, field));
    ck_assert_int_le(tick_until_solved(&yard), 12);
    ck_assert(heads_north(&yard, field));
    ck_assert_int_eq(yard_walk(&yard, field, START, RADIUS).flow, FLOW_AT_GOAL);

    const uint64_t allocations = yard.memory.allocations;
    for (int32_t tick = 0; tick < 100; tick++) yard_tick(&yard);
    ck_assert_uint_eq(yard.memory.allocations, allocations);
    level_add_area(yard.level, 1, yard_rect(&yard, 5, 5, 2, 2), 2);
    ck_assert_int_le(tick_until_solved(&yard), 12);
    yard_close(&yard);
}
END_TEST

START_TEST(rebuilds_finish_though_changes_and_new_orders_never_stop)
{
    Yard yard;
    const int32_t door = open_two_rooms(&yard);
    const FieldId field = acquire_east(&yard);
    tick_until_solved(&yard);
    level_set_solid(yard.level, door, true);
    for (int32_t tick = 0; tick < 75; tick++) {
        const int32_t cart = yard_wall(&yard, yard_rect(&yard, 10, -12 + 0.1 * tick, 2, 2));
        fields_acquire(yard.fields, yard_point(&yard, vec(-15, 0.1F * (float)tick)), RADIUS, &ANYWHERE);
        yard_tick(&yard);
        level_remove_obstacle(yard.level, cart);
    }
    ck_assert(heads_north(&yard, field));
    yard_close(&yard);
}
END_TEST

START_TEST(a_job_sees_only_the_level_that_it_started_on)
{
    uint64_t hashes[2];
    int32_t ticks[2] = {0};
    for (int32_t disturbed = 0; disturbed < 2; disturbed++) {
        Yard yard;
        Random random = {3, 0};
        yard_open(&yard, 150, 150);
        yard_clutter(&yard, &random, 400, vec(0, 0), 70);
        const int32_t area = level_add_area(yard.level, 1, yard_circle(&yard, vec(-20, 0), 15), 3);
        const FieldId field = acquire_east(&yard);
        for (; fields_maps(yard.fields)[field].width == 1; ticks[disturbed]++) {
            yard_tick(&yard);
            if (!disturbed) continue;
            if (ticks[disturbed] == 0) level_remove_area(yard.level, area);
            level_remove_obstacle(yard.level, 1 + ticks[disturbed]);
            yard_clutter(&yard, &random, 3, vec(0, 0), 70);
        }
        hashes[disturbed] = hash_codes(&yard, field);
        yard_close(&yard);
    }
    ck_assert(ticks[0] > 3 && ticks[0] == ticks[1] && hashes[0] == hashes[1]);
}
END_TEST

START_TEST(solving_at_once_on_threads_gives_what_the_ticks_do)
{
    uint64_t hashes[2] = {0};
    for (int32_t at_once = 0; at_once < 2; at_once++) {
        Yard yard;
        open_two_rooms(&yard);
        for (int32_t i = 0; i < 7; i++)
            fields_acquire(yard.fields, yard_circle(&yard, vec(8, (float)i), 1), 0.2F + 0.02F * (float)i, &ANYWHERE);
        yard_tick(&yard);
        Pool *pool;
        ck_assert_int_eq(pool_create(&yard.memory, 3, &pool), THRONG_OK);
        if (at_once) fields_finish(yard.fields, pool);
        pool_destroy(pool);
        ck_assert((tick_until_solved(&yard) == 0) == at_once);
        for (FieldId id = 0; id < 7; id++) hashes[at_once] = hash_mix(hashes[at_once], hash_codes(&yard, id));
        yard_close(&yard);
    }
    ck_assert_uint_eq(hashes[0], hashes[1]);
}
END_TEST

START_TEST(what_a_stale_field_does_not_know_is_pending)
{
    Yard yard;
    yard_open(&yard, 40, 30);
    const int32_t wall = yard_wall(&yard, yard_rect(&yard, -3, -15, 6, 30));
    const FieldId field = acquire_east(&yard);
    tick_until_solved(&yard);
    ck_assert_int_eq(flow_at(&yard, field, START), FLOW_UNREACHABLE);
    level_remove_obstacle(yard.level, wall);
    ck_assert_int_eq(flow_at(&yard, field, vec(0, 0)), FLOW_PENDING);
    fields_release(yard.fields, field);
    ck_assert_int_eq(acquire_east(&yard), field);
    ck_assert_int_eq(flow_at(&yard, field, START), FLOW_PENDING);
    ck_assert_int_le(tick_until_solved(&yard), 3);
    ck_assert_int_eq(flow_at(&yard, field, START), FLOW_ONWARD);
    yard_close(&yard);
}
END_TEST

START_TEST(new_bounds_restart_the_job_in_hand)
{
    Yard yard;
    yard_open(&yard, 200, 200);
    const FieldId field = acquire_east(&yard);
    for (int32_t tick = 0; tick < 3; tick++) yard_tick(&yard);
    ck_assert(level_set_bounds(yard.level, (Box){{-150, -10}, {150, 10}}));
    tick_until_solved(&yard);
    ck_assert_int_eq(yard_walk(&yard, field, vec(-140, 0), RADIUS).flow, FLOW_AT_GOAL);
    yard_close(&yard);
}
END_TEST

START_TEST(fields_are_shared_and_idle_ones_are_capped)
{
    Yard yard;
    yard_open(&yard, 10, 10);
    for (int32_t i = 1; i <= 60; i++)
        fields_acquire(yard.fields, yard_point(&yard, vec(0, 0)), 0.22F + 0.001F * (float)i, &ANYWHERE);
    ck_assert_int_eq(fields_count(yard.fields), 2);
    for (int32_t i = 0; i < 300; i++) {
        const FieldId field =
            fields_acquire(yard.fields, yard_point(&yard, vec(1, 0.01F * (float)i)), RADIUS, &ANYWHERE);
        tick_until_solved(&yard);
        fields_release(yard.fields, field);
    }
    yard_tick(&yard);
    ck_assert_int_eq(fields_count(yard.fields), 2 + 256);
    ck_assert_int_eq(
        flow_at(&yard, fields_acquire(yard.fields, yard_point(&yard, vec(1, 2)), RADIUS, &ANYWHERE), vec(-4, 0)),
        FLOW_ONWARD);
    ck_assert_int_eq(
        flow_at(&yard, fields_acquire(yard.fields, yard_point(&yard, vec(1, 0)), RADIUS, &ANYWHERE), vec(-4, 0)),
        FLOW_PENDING);
    yard_close(&yard);
}
END_TEST

START_TEST(any_one_allocation_may_fail)
{
    uint64_t expected = 0;
    for (long failing = 0, requests = 1; failing <= requests; failing++) {
        Yard yard;
        const int32_t door = open_two_rooms(&yard);
        Region *goal = yard_point(&yard, vec(8, 4));
        Region *ring = yard_circle(&yard, vec(-10, -5), 9);
        const long before = yard.ledger.requests;
        if (failing) yard.ledger.fail_from = yard.ledger.fail_to = before + failing;

        level_set_solid(yard.level, door, true);
        while (!level_set_bounds(yard.level, (Box){{-25, -15}, {20, 15}}))
            ck_assert(!level_is_open(yard.level, vec(-22, 0)));
        while (level_add_obstacle(yard.level, ring, true, 0) < 0) ck_assert(level_is_open(yard.level, vec(-10, -5)));
        while (level_add_area(yard.level, 1, ring, 2) < 0) ck_assert(level_cost(yard.level, vec(-10, -5)) == 1);
        while (fields_acquire(yard.fields, goal, RADIUS, &ANYWHERE) < 0) ck_assert_int_eq(fields_count(yard.fields), 0);
        tick_until_solved(&yard);
        if (!failing) {
            requests = yard.ledger.requests - before;
            expected = hash_codes(&yard, 0);
        }
        ck_assert_uint_eq(hash_codes(&yard, 0), expected);
        yard_close(&yard);
    }
}
END_TEST

SUITE("level schedule", the_old_solution_serves_until_the_debounce_and_the_rebuild_are_over,
      rebuilds_finish_though_changes_and_new_orders_never_stop, a_job_sees_only_the_level_that_it_started_on,
      solving_at_once_on_threads_gives_what_the_ticks_do, what_a_stale_field_does_not_know_is_pending,
      new_bounds_restart_the_job_in_hand, fields_are_shared_and_idle_ones_are_capped, any_one_allocation_may_fail)
