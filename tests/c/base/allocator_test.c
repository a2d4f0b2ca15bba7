/* A host's own allocator: who calls it, when, and what happens when it fails. */
#include "support/tour.h"

#include <limits.h>
#include <stdlib.h>

static ThrongWorldDef def_on(Ledger *ledger, int32_t threads)
{
    DEF(World, world, def);
    def.threads = threads;
    def.allocate = ledger_allocate;
    def.release = ledger_release;
    def.allocator_context = ledger;
    return def;
}

START_TEST(half_an_allocator_is_refused)
{
    Ledger ledger = ledger_open();
    ThrongWorldDef def = def_on(&ledger, 1);
    def.release = NULL;
    ThrongWorld *world = NULL;
    ck_assert_int_eq(throng_world_create(&def, &world), THRONG_ERROR_INVALID);
    ck_assert_int_eq(ledger.requests, 0);
}
END_TEST

START_TEST(a_steady_tick_allocates_nothing_and_all_is_given_back)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = def_on(&ledger, 2);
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
    const ThrongWorldDef def = def_on(&ledger, 1);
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

/* rcAllocSetCustom and dtAllocSetCustom, by their C++ names. Routes take their memory there, even on the workers. */
void set_recast_allocator(void *(*)(size_t, int),
                          void (*)(void *)) __asm__("_Z16rcAllocSetCustomPFPvm11rcAllocHintEPFvS_E");
void set_detour_allocator(void *(*)(size_t, int),
                          void (*)(void *)) __asm__("_Z16dtAllocSetCustomPFPvm11dtAllocHintEPFvS_E");

static struct {
    long requests, blocks, fail_from, refusals;
    void *newest;
    size_t newest_size, spare;
} recast;

/* As with malloc, a block that was given straight back can be had again. */
static void *recast_allocate(size_t size, int hint)
{
    (void)hint;
    const bool spared = size <= recast.spare;
    recast.spare = spared ? recast.spare - size : 0;
    if (++recast.requests >= recast.fail_from && !spared) {
        recast.refusals++;
        return NULL;
    }
    recast.blocks++;
    recast.newest_size = size;
    return recast.newest = malloc(size);
}

static void recast_release(void *block)
{
    if (block && block == recast.newest) recast.spare += recast.newest_size;
    recast.blocks -= block != NULL;
    free(block);
}

static void feed_recast(void) { recast.fail_from = LONG_MAX; }

static Tour tour_short_of_routes(long fail_from)
{
    Ledger ledger = ledger_open();
    Tour tour = {.leg = LEG_CROWD, .threads = 1, .ledger = &ledger, .hungry_ticks = 3, .feed = feed_recast};
    recast.requests = recast.refusals = 0;
    recast.spare = 0;
    recast.fail_from = fail_from;
    tour_play(&tour);
    ck_assert_msg(recast.blocks == 0, "%ld blocks leaked, failing from request %ld", recast.blocks, fail_from);
    tour.ledger = NULL;
    return tour;
}

START_TEST(memory_for_routes_may_run_out_too)
{
    set_recast_allocator(recast_allocate, recast_release);
    set_detour_allocator(recast_allocate, recast_release);
    const Tour ample = tour_short_of_routes(LONG_MAX);
    const long requests = recast.requests;
    ck_assert_int_gt(requests, 20);
    for (long request = 1; request <= requests; request++) {
        const Tour tour = tour_short_of_routes(request);
        ck_assert_msg(tour.complaints > 0 || recast.refusals == 0, "nobody is told of request %ld", request);
        expect_the_same_run(&tour, &ample, request);
    }
}
END_TEST

START_TEST(an_event_that_is_lost_is_owned_up_to_once)
{
    Ledger ledger = ledger_open();
    const ThrongWorldDef def = def_on(&ledger, 1);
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
      memory_for_routes_may_run_out_too, an_event_that_is_lost_is_owned_up_to_once)
