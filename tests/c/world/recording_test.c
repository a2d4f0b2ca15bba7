#include "support/ledger.h"
#include "support/town.h"

static ThrongStatus open_bytes(const ThrongRecorderInfo *finished, Ledger *ledger, ThrongRecording **out_recording)
{
    DEF(Recording, recording, def);
    def.bytes = finished->bytes;
    def.byte_count = (size_t)finished->byte_count;
    def.allocate = ledger_allocate;
    def.release = ledger_release;
    def.allocator_context = ledger;
    return throng_recording_open(&def, out_recording, NULL, 0);
}

static ThrongWorld *town_on(Ledger *ledger)
{
    Town town;
    town_init(&town);
    const ThrongWorldDef def = ledger_world_def(ledger, 1);
    return world_of(&town.scene, &def);
}

START_TEST(a_walk_plays_back_where_it_went)
{
    Ledger ledger = ledger_open();
    ThrongWorld *world = town_on(&ledger);
    const ThrongAgentId walker = spawn_at(world, "shopper", 3, 3);
    ThrongRecorderId recorder;
    OK(throng_world_record(world, NULL, &recorder));
    run_seconds(world, 2);
    const ThrongAgentInfo halfway = info_of(world, walker);
    run_seconds(world, 2);
    ThrongRecorderInfo finished = {.size = sizeof finished};
    OK(throng_recorder_finish(world, recorder, &finished));
    REFUSED(GONE, "has ended", throng_recorder_finish(world, recorder, NULL));
    ck_assert_int_eq(finished.frames, 41);

    ThrongRecording *recording;
    ThrongPlaybackId playback;
    ck_assert_int_eq(open_bytes(&finished, &ledger, &recording), THRONG_OK);
    OK(throng_world_play(world, recording, NULL, &playback));
    throng_recording_close(recording);
    run_seconds(world, 2);
    const ThrongInstance *instances;
    int32_t count;
    OK(throng_world_instances(world, NULL, &instances, &count));
    ck_assert_int_eq(count, 2);
    ck_assert_double_eq(instances[1].id, 0x1p46 + (double)walker);
    ck_assert_double_lt(hypot(instances[1].x - halfway.x, instances[1].y - halfway.y), 0.001);
    ck_assert_double_gt(hypot(halfway.x - 3, halfway.y - 3), 1);
    ck_assert_str_eq(throng_world_kind_name(world, instances[1].kind), "shopper");

    ThrongPlaybackDef def = {.size = sizeof def};
    OK(throng_playback_get(world, playback, &def));
    ck_assert_double_eq(def.time, 2);
    def.speed = NAN;
    REFUSED(INVALID, "speed", throng_playback_set(world, playback, &def));
    REFUSED(INVALID, "recording", throng_world_play(world, NULL, NULL, &playback));
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
}
END_TEST

START_TEST(recording_leaves_the_instances_that_the_host_holds)
{
    ThrongWorld *world = town_world();
    spawn_at(world, "shopper", 3, 3);
    const ThrongInstance *instances;
    int32_t count;
    OK(throng_world_instances(world, NULL, &instances, &count));
    ThrongRecorderId recorder;
    OK(throng_world_record(world, NULL, &recorder));
    for (int32_t i = 0; i < 30; i++) spawn_at(world, "guard", 2 + i, 19);
    run_seconds(world, 1);
    ck_assert_float_eq_tol(instances[0].x, 3, 1e-4);
    throng_world_destroy(world);
}
END_TEST

static void record_and_play(ThrongWorld *world, Ledger *ledger)
{
    ThrongRecorderId recorder;
    ThrongRecorderInfo finished = {.size = sizeof finished};
    ThrongRecording *recording = NULL;
    ThrongPlaybackId playback;
    const ThrongInstance *instances;
    int32_t count = 0;
    ThrongStatus status = throng_world_record(world, NULL, &recorder);
    OK(throng_world_step(world, 9));
    if (status == THRONG_OK) status = throng_recorder_finish(world, recorder, &finished);
    if (status == THRONG_OK) status = open_bytes(&finished, ledger, &recording);
    if (status == THRONG_OK) status = throng_world_play(world, recording, NULL, &playback);
    if (status == THRONG_OK) status = throng_world_instances(world, NULL, &instances, &count);
    throng_recording_close(recording);
    ck_assert(status == THRONG_OK ? count == 2 : status == THRONG_ERROR_MEMORY);
}

START_TEST(any_allocation_may_fail)
{
    long failures = 0;
    for (bool done = false; !done;) {
        Ledger ledger = ledger_open();
        ThrongWorld *world = town_on(&ledger);
        spawn_at(world, "guard", 3, 3);
        OK(throng_world_step(world, 3));
        ledger.fail_from = ledger.fail_to = ledger.requests + 1 + failures++;
        record_and_play(world, &ledger);
        done = ledger.requests < ledger.fail_from;
        throng_world_destroy(world);
        ledger_assert_empty(&ledger);
    }
    ck_assert_int_gt(failures, 20);
}
END_TEST

SUITE("recording", a_walk_plays_back_where_it_went, recording_leaves_the_instances_that_the_host_holds,
      any_allocation_may_fail)
