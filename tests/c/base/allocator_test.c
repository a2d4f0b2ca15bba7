/* A host's own allocator: who calls it, when, and what happens when it fails. */
#include "support/tour.h"

#include <limits.h>
#include <stdlib.h>

START_TEST(half_an_allocator_is_refused)
{
    Ledger ledger = ledger_open();
    ThrongWorldDef def = ledger_world_def(&ledger, 1);
    def.release = NULL;
    ThrongWorld *world = NULL;
    ck_assert_int_eq(throng_world_create(&def, &world), THRONG_ERROR_INVALID);
    ck_assert_int_eq(ledger.requests, 0);
}
END_TEST

START_TEST(a_steady_tick_allocates_nothing_and_all_is_given_back)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = ledger_world_def(&ledger, 2);
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    ThrongWorld *world = world_of(&town.scene, &def);
    ThrongWorld *plain = world_of(&town.scene, NULL);
    run_seconds(world, 120);
    const long warm = ledger.requests;
    run_seconds(world, 120);
    ck_assert_int_eq(ledger.requests, warm);
    ck_assert_double_eq(stats_of(world).allocations, (double)ledger.requests);
    ck_assert_double_eq(stats_of(world).bytes, (double)ledger.bytes);

    run_seconds(plain, 240);
    ck_assert_uint_eq(throng_world_hash(world), throng_world_hash(plain));
    throng_world_destroy(plain);
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
}
END_TEST

START_TEST(orders_and_overrides_do_not_pile_up)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = ledger_world_def(&ledger, 1);
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, &def);
    size_t halfway = 0;
    for (int32_t i = 0; i < 4000; i++) {
        const ThrongAgentId id = spawn_at(world, "guard", 3, 3);
        set_trait(world, id, THRONG_TRAIT_SPEED, 1 + i * 1e-4);
        OK(throng_agent_go(world, id, &AT_POINT(8, 3 + i * 1e-3), 0));
        OK(throng_world_step(world, 1));
        OK(throng_agent_remove(world, id));
        if (i == 2000) halfway = ledger.bytes;
    }
    ck_assert_uint_le(ledger.bytes, halfway);
    throng_world_destroy(world);
}
END_TEST

/* Whoever has not been told that a tick went short has the run that ample memory gives. */
static void expect_the_same_run(const Tour *tour, const Tour *ample, long request)
{
    ck_assert_msg(tour->went_short || tour->digest == ample->digest, "leg %d goes another way after request %ld",
                  tour->leg, request);
}

/* Each request fails in turn: alone, or with all that follow until a call owns up, and for some ticks more. */
static void starve_each_request(bool alone)
{
    for (Leg leg = 0; leg < LEG_COUNT; leg++) {
        Ledger accounts = ledger_open();
        Tour ample = {.leg = leg, .threads = 1, .ledger = &accounts};
        tour_play(&ample);
        ck_assert_int_gt(accounts.requests, ample.opening_requests + 10);
        long complaints = 0;
        for (long request = ample.opening_requests + 1; request <= accounts.requests; request++) {
            Ledger ledger = ledger_open();
            ledger.fail_from = request;
            ledger.fail_to = alone ? request : LONG_MAX;
            Tour tour = {.leg = leg, .threads = 1, .ledger = &ledger, .hungry_ticks = alone ? 0 : 6};
            tour_play(&tour);
            expect_the_same_run(&tour, &ample, request);
            complaints += tour.complaints;
        }
        ck_assert_int_gt(complaints, 10);
    }
}

START_TEST(any_one_allocation_may_fail) { starve_each_request(true); }
END_TEST

START_TEST(memory_may_run_out_at_any_allocation) { starve_each_request(false); }
END_TEST

START_TEST(an_event_that_is_lost_is_owned_up_to_once)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = ledger_world_def(&ledger, 1);
    Town town;
    town_init(&town);
    ThrongWorld *world = world_of(&town.scene, &def);
    const ThrongAgentId id = spawn_at(world, NULL, 3, 3);
    OK(throng_world_listen(world, THRONG_EVENT_REMOVED, true));
    ledger.fail_to = LONG_MAX;
    OK(throng_agent_remove(world, id));
    ledger.fail_to = 0;
    ck_assert_int_eq(throng_world_event_count(world), 0);
    REFUSED(MEMORY, "events may be lost", throng_world_update(world, 0.1));
    OK(throng_world_update(world, 0.1));
    ck_assert_int_eq(throng_world_tick(world), 3);
    throng_world_destroy(world);
}
END_TEST

SUITE("allocator", half_an_allocator_is_refused, a_steady_tick_allocates_nothing_and_all_is_given_back,
      orders_and_overrides_do_not_pile_up, any_one_allocation_may_fail, memory_may_run_out_at_any_allocation,
      an_event_that_is_lost_is_owned_up_to_once)
