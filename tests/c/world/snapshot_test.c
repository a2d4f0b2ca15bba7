/* Saving and restoring, through throng.h. */
#include "support/ledger.h"
#include "support/tampering.h"
#include "support/town.h"

#include <stdlib.h>

static const char KEPT[] = "tests/snapshots/version-1.snapshot";

static ThrongWorld *bare_world(int32_t threads, ThrongSimd simd, Ledger *ledger)
{
    DEF(World, world, def);
    def.seed = vary_seed(def.seed);
    def.threads = threads;
    def.simd = simd;
    def.allocate = ledger ? ledger_allocate : NULL;
    def.release = ledger ? ledger_release : NULL;
    def.allocator_context = ledger;
    ThrongWorld *world;
    ck_assert_int_eq(throng_world_create(&def, &world), THRONG_OK);
    return world;
}

static Snapshot save(ThrongWorld *world, const char *extra)
{
    const void *bytes;
    size_t size;
    OK(throng_world_save(world, extra, extra ? strlen(extra) : 0, &bytes, &size));
    return snapshot_copy(bytes, size);
}

/* Shoppers, and a guard on a route through the gate. */
static ThrongWorld *busy_town(void)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    ThrongWorld *world = world_of(&town.scene, NULL);
    run_seconds(world, 4);
    OK(throng_agent_go(world, spawn_at(world, "guard", 3, 3), &AT_POINT(36, 17), 0));
    run_seconds(world, 1);
    return world;
}

/* The gate shuts, and opens while the fields are being solved again. */
static uint64_t play(ThrongWorld *world, int32_t ticks)
{
    for (; ticks > 0; ticks--) {
        OK(throng_world_set_door(world, "gate", throng_world_tick(world) % 130 >= 64));
        OK(throng_world_step(world, 1));
    }
    return throng_world_hash(world);
}

START_TEST(a_world_without_a_scene_goes_on_from_any_tick)
{
    ThrongWorld *source = busy_town();
    enum { SAVES = 12, APART = 13 };
    Snapshot snapshots[SAVES];
    for (int32_t i = 0; i < SAVES; i++, play(source, APART)) snapshots[i] = save(source, NULL);
    const uint64_t expected = play(source, 60);
    for (int32_t i = 0; i < SAVES; i++) {
        ThrongWorld *world = bare_world(1 + i % 3, i % 2 ? THRONG_SIMD_SCALAR : THRONG_SIMD_BEST, NULL);
        OK(throng_world_restore(world, snapshots[i].bytes, snapshots[i].size));
        const Snapshot again = save(world, NULL);
        ck_assert(again.size == snapshots[i].size && memcmp(again.bytes, snapshots[i].bytes, again.size) == 0);
        ck_assert_uint_eq(play(world, (SAVES - i) * APART + 60), expected);
        throng_world_destroy(world);
        free(again.bytes);
        free(snapshots[i].bytes);
    }
    throng_world_destroy(source);
}
END_TEST

START_TEST(rolling_back_finishes_a_tick_in_flight_and_keeps_names)
{
    ThrongWorld *world = busy_town();
    const Snapshot snapshot = save(world, NULL);
    const char *kind = throng_world_kind_name(world, 1);
    const uint64_t expected = play(world, 90);
    const ThrongAgentId latecomer = spawn_at(world, "guard", 4, 4);
    const uint32_t scenery = throng_world_level_version(world);
    OK(throng_world_remove_thing(world, THRONG_THING_GOAL, "well"));
    OK(throng_world_begin_tick(world));
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    ck_assert(!throng_agent_alive(world, latecomer));
    ck_assert_ptr_eq(throng_world_kind_name(world, 1), kind);
    ck_assert_uint_gt(throng_world_level_version(world), scenery + 1);
    ck_assert_uint_eq(play(world, 90), expected);
    free(snapshot.bytes);
    throng_world_destroy(world);
}
END_TEST

START_TEST(events_that_the_host_has_yet_to_handle_come_first)
{
    ThrongWorld *world = town_world();
    OK(throng_world_listen(world, THRONG_EVENT_SPAWNED, true));
    spawn_at(world, "guard", 3, 3);
    const ThrongAgentId unhandled = spawn_at(world, "guard", 4, 3);
    int32_t count;
    throng_world_events(world, &count);
    const ThrongAgentId queued = spawn_at(world, "guard", 5, 3);
    ck_assert_int_eq(throng_world_set_unhandled_events(world, count + 1), THRONG_ERROR_INVALID);
    OK(throng_world_set_unhandled_events(world, 1));
    const Snapshot snapshot = save(world, "");
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    const ThrongEvent *events = throng_world_events(world, &count);
    ck_assert(count == 2 && events[0].agent == unhandled && events[1].agent == queued);
    ck_assert(throng_hash_bytes(snapshot.bytes, snapshot.size) != throng_hash_bytes(snapshot.bytes, snapshot.size - 1));
    free(snapshot.bytes);
    throng_world_destroy(world);
}
END_TEST

START_TEST(it_carries_the_hosts_bytes_and_events_that_were_not_taken)
{
    ThrongWorld *world = town_world();
    OK(throng_world_listen(world, THRONG_EVENT_REMOVED, true));
    const ThrongAgentId id = spawn_at(world, "guard", 3, 3);
    OK(throng_world_step(world, 7));
    OK(throng_agent_remove(world, id));
    const Snapshot snapshot = save(world, "score 12");
    ThrongSnapshotInfo info = {.size = sizeof info};
    OK(throng_world_inspect_snapshot(world, snapshot.bytes, snapshot.size, &info));
    ck_assert(info.version == THRONG_SNAPSHOT_VERSION && info.tick == 7 && info.same_scene);
    ck_assert(info.extra_size == 8 && memcmp(info.extra, "score 12", 8) == 0);
    throng_world_destroy(world);

    world = busy_town();
    OK(throng_world_inspect_snapshot(world, snapshot.bytes, snapshot.size, &info));
    ck_assert(!info.same_scene);
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    int32_t count;
    const ThrongEvent *events = throng_world_events(world, &count);
    ck_assert(count == 1 && events->agent == id && events->type == THRONG_EVENT_REMOVED);
    ck_assert_str_eq(events->kind, "guard");
    free(snapshot.bytes);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_damaged_frame_is_refused_with_its_cause)
{
    ThrongWorld *world = busy_town();
    const Snapshot snapshot = save(world, NULL);
    uint8_t *bytes = snapshot.bytes;
    run_seconds(world, 1);
    REFUSED(INVALID, "truncated", throng_world_restore(world, NULL, 0));
    REFUSED(INVALID, "NULL", throng_world_restore(world, NULL, 100));
    REFUSED(INVALID, "not a snapshot", throng_world_restore(world, "return {}", 9));
    REFUSED(INVALID, "truncated", throng_world_restore(world, bytes, 20));
    REFUSED(INVALID, "truncated", throng_world_restore(world, bytes, snapshot.size - 1));
    REFUSED(LIMIT, "too large", throng_world_restore(world, bytes, (size_t)THRONG_MAX_SNAPSHOT_BYTES + 1));
    bytes[8]++;
    REFUSED(UNSUPPORTED, "version 3", throng_world_restore(world, bytes, snapshot.size));
    bytes[8]--;
    bytes[snapshot.size / 2] ^= 4U;
    REFUSED(INVALID, "checksum", throng_world_restore(world, bytes, snapshot.size));
    bytes[snapshot.size / 2] ^= 4U;
    for (size_t size = 24; size < snapshot.size; size += snapshot.size / 50) {
        snapshot_repair((Snapshot){bytes, size});
        REFUSED(INVALID, "before byte", throng_world_restore(world, bytes, size));
    }
    free(bytes);
    throng_world_destroy(world);
}
END_TEST

START_TEST(an_entry_that_is_unknown_is_passed_over)
{
    ThrongWorld *world = busy_town();
    Snapshot snapshot = save(world, NULL);
    const uint64_t expected = play(world, 30);
    static const uint8_t NOVELTY[] = {'n', 'e', 'w', '!', 2, 0, 0, 0, 7, 7};
    uint8_t *longer = malloc(snapshot.size + sizeof NOVELTY);
    memcpy(longer + sizeof NOVELTY, snapshot.bytes, snapshot.size);
    memcpy(longer, snapshot.bytes, 24);
    memcpy(longer + 24, NOVELTY, sizeof NOVELTY);
    free(snapshot.bytes);
    snapshot = (Snapshot){longer, snapshot.size + sizeof NOVELTY};
    snapshot_repair(snapshot);
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    ck_assert_uint_eq(play(world, 30), expected);
    free(snapshot.bytes);
    throng_world_destroy(world);
}
END_TEST

START_TEST(a_formation_with_next_to_no_spacing_is_refused)
{
    static const uint32_t HEAD[] = {0xC8D3A9FEU /* the tag of "spacing" */, sizeof(float)};
    const Snapshot snapshot = snapshot_read(KEPT);
    for (uint8_t *at = snapshot.bytes; at + sizeof HEAD + sizeof(float) <= snapshot.bytes + snapshot.size; at++)
        if (memcmp(at, HEAD, sizeof HEAD) == 0) memcpy(at + sizeof HEAD, &(float){1e-44F}, sizeof(float));
    snapshot_repair(snapshot);
    ThrongWorld *world = bare_world(1, THRONG_SIMD_BEST, NULL);
    ck_assert_int_eq(throng_world_restore(world, snapshot.bytes, snapshot.size), THRONG_ERROR_INVALID);
    ck_assert_ptr_nonnull(strstr(throng_world_error(world), "spacing: is too small"));
    throng_world_destroy(world);
    free(snapshot.bytes);
}
END_TEST

typedef enum Form { FORM_VERSION_1, FORM_WITH_CACHE, FORM_WITHOUT_CACHE } Form;

/* The village, which has every sort of state. */
static Snapshot village(Form form)
{
    Snapshot snapshot = snapshot_read(KEPT);
    if (form == FORM_VERSION_1) return snapshot;
    ThrongWorld *world = bare_world(1, THRONG_SIMD_BEST, NULL);
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    free(snapshot.bytes);
    OK(throng_world_step(world, 4));
    OK(throng_world_set_door(world, "gate", true));
    OK(throng_world_step(world, 8));
    snapshot = save(world, NULL);
    throng_world_destroy(world);
    if (form == FORM_WITHOUT_CACHE) snapshot.size = snapshot_drop_cache(snapshot);
    return snapshot;
}

START_TEST(a_world_that_had_no_cache_can_be_saved_before_its_next_tick)
{
    const Snapshot snapshot = village(FORM_WITHOUT_CACHE);
    ThrongWorld *world = bare_world(1, THRONG_SIMD_BEST, NULL);
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    const Snapshot again = save(world, NULL);
    const uint64_t expected = play(world, 30);
    throng_world_destroy(world);
    world = bare_world(3, THRONG_SIMD_SCALAR, NULL);
    OK(throng_world_restore(world, again.bytes, again.size));
    ck_assert_uint_eq(play(world, 30), expected);
    throng_world_destroy(world);
    free(again.bytes);
    free(snapshot.bytes);
}
END_TEST

START_TEST(a_hash_takes_no_memory_and_leaves_out_what_the_host_hears)
{
    const Snapshot snapshot = village(FORM_WITH_CACHE);
    Ledger ledger = ledger_open();
    ThrongWorld *world = bare_world(1, THRONG_SIMD_BEST, &ledger);
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    const uint64_t expected = play(world, 60);
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    for (ThrongEventType type = 0; type < THRONG_EVENT_TYPE_COUNT; type++) OK(throng_world_listen(world, type, true));
    play(world, 60);
    ck_assert_int_gt(throng_world_event_count(world), 0);
    const long requests = ledger.requests;
    ck_assert_uint_eq(throng_world_hash(world), expected);
    ck_assert_int_eq(ledger.requests, requests);
    throng_world_destroy(world);
    free(snapshot.bytes);
}
END_TEST

static void starve(Form form)
{
    const Snapshot snapshot = village(form);
    Ledger ledger = ledger_open();
    ThrongWorld *world = bare_world(1, THRONG_SIMD_BEST, &ledger);
    OK(throng_world_restore(world, snapshot.bytes, snapshot.size));
    OK(throng_world_step(world, 2));
    const uint64_t hash = throng_world_hash(world);
    for (int32_t restoring = 0; restoring < 2; restoring++) {
        ThrongStatus status = THRONG_ERROR_MEMORY;
        long failures = 0;
        for (; status == THRONG_ERROR_MEMORY; failures++) {
            ck_assert_uint_eq(throng_world_hash(world), hash);
            ledger.fail_from = ledger.fail_to = ledger.requests + failures + 1;
            const void *bytes;
            status = restoring ? throng_world_restore(world, snapshot.bytes, snapshot.size)
                               : throng_world_save(world, NULL, 0, &bytes, &(size_t){0});
        }
        OK(status);
        ck_assert_int_gt(failures, 20);
    }
    ledger.fail_to = 0;
    OK(throng_world_step(world, 2));
    ck_assert_uint_eq(throng_world_hash(world), hash);
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
    free(snapshot.bytes);
}

START_TEST(running_out_of_memory_changes_nothing)
{
    for (Form form = 0; form <= FORM_WITHOUT_CACHE; form++) starve(form);
}
END_TEST

static void mutate(Form form, int32_t rounds)
{
    const Snapshot snapshot = village(form);
    Ledger ledger = ledger_open();
    ThrongWorld *world = bare_world(1, THRONG_SIMD_BEST, &ledger);
    int32_t refused = 0;
    for (uint64_t seed = 0; seed < (uint64_t)rounds; seed++) {
        const Snapshot mutant = snapshot_copy(snapshot.bytes, snapshot.size);
        snapshot_mutate(mutant, vary_seed(seed));
        const uint64_t hash = throng_world_hash(world);
        if (throng_world_restore(world, mutant.bytes, mutant.size) == THRONG_OK) {
            OK(world_exercise(world, 3));
        } else {
            refused++;
            ck_assert_uint_eq(throng_world_hash(world), hash);
        }
        free(mutant.bytes);
    }
    ck_assert(refused > rounds / 10 && refused < rounds * 9 / 10);
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
    free(snapshot.bytes);
}

/* Without a cache every round solves the fields anew. */
START_TEST(a_mutated_one_is_refused_or_runs)
{
    mutate(FORM_WITH_CACHE, 200);
    mutate(FORM_WITHOUT_CACHE, 50);
    mutate(FORM_VERSION_1, 50);
}
END_TEST

SUITE("snapshot", a_world_without_a_scene_goes_on_from_any_tick, rolling_back_finishes_a_tick_in_flight_and_keeps_names,
      events_that_the_host_has_yet_to_handle_come_first, it_carries_the_hosts_bytes_and_events_that_were_not_taken,
      a_damaged_frame_is_refused_with_its_cause, an_entry_that_is_unknown_is_passed_over,
      a_formation_with_next_to_no_spacing_is_refused, a_world_that_had_no_cache_can_be_saved_before_its_next_tick,
      a_hash_takes_no_memory_and_leaves_out_what_the_host_hears, running_out_of_memory_changes_nothing,
      a_mutated_one_is_refused_or_runs)
