/* All three tiers in one crowd, on fields, routes and a path: the same bits however it is computed, and its memory. */
#include "base/simd/backend.h"
#include "support/ledger.h"
#include "support/town.h"

#include <limits.h>

static const double RING[] = {3, 3, 17, 3, 17, 12, 3, 12};

typedef struct Run {
    int32_t threads;
    ThrongSimd simd;
    bool pipelined;
    double side;
    int32_t crowd, ticks;
    bool starves;
} Run;

static ThrongStatus apply_town(ThrongWorld *world, double side)
{
    DEF(Path, path, ring);
    ring.name = "ring";
    ring.points = RING;
    ring.point_count = LENGTH(RING) / 2;
    ring.loop = true;
    ring.width = 2;
    Town town;
    town_init(&town);
    town.scene.w = town.scene.h = side;
    town.scene.spawner_count = town.scene.path_count = 1;
    town.scene.paths = &ring;
    return throng_world_apply(world, &town.scene);
}

static ThrongStatus create(Ledger *ledger, const Run *run, ThrongWorld **out_world)
{
    ThrongWorldDef def = ledger_world_def(ledger, run->threads);
    def.seed = vary_seed(def.seed);
    def.simd = run->simd;
    return throng_world_create(&def, out_world);
}

/* Returns how many calls ran out of memory. */
static int32_t populate(ThrongWorld *world, const Run *run)
{
    const ThrongPlace goals[] = {
        AT_NAME("road"), AT_NAME("west"), AT_POINT(15, 2), {THRONG_PLACE_PATH, .name = "ring"}};
    int32_t starved = 0;
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_SHAPE(RECT(1, 1, run->side - 2, run->side - 2));
    OK(throng_world_set_focus(world, 0, 10, 10));
    for (int32_t i = 0; i < LENGTH(goals); i++)
        for (spawn.tier = THRONG_TIER_AUTO; spawn.tier <= THRONG_TIER_BACKGROUND; spawn.tier++) {
            const uint64_t hash = throng_world_hash(world);
            const int32_t count = spawn.tier == THRONG_TIER_AUTO && i < 2 ? run->crowd / 2 : 3;
            spawn.goal = goals[i];
            const ThrongStatus status = throng_agent_spawn_many(world, &spawn, count, NULL);
            if (status != THRONG_OK)
                expect_refusal(world, status, &(Refusal){THRONG_ERROR_MEMORY, "memory", hash, "", i});
            starved += status != THRONG_OK;
        }
    return starved;
}

static void play(ThrongWorld *world, const Run *run)
{
    for (int32_t tick = 0; tick < run->ticks; tick++) {
        OK(throng_world_set_focus(world, 0, 10 + 25.0 * tick / run->ticks, 10));
        if (tick % (run->ticks / 3) == 1) OK(throng_world_freeze(world, THRONG_TIER_HERO, tick < run->ticks / 3));
        if (tick == run->ticks / 2) OK(throng_world_set_door(world, "gate", false));
        ThrongStatus status = run->pipelined ? throng_world_begin_tick(world) : throng_world_step(world, 1);
        /* A shortage is reported once, and then the world goes on. */
        if (run->starves && status == THRONG_ERROR_MEMORY) status = throng_world_step(world, 1);
        OK(status);
        const ThrongInstance *instances = NULL;
        int32_t count = 0;
        if (run->pipelined) OK(throng_world_instances(world, NULL, &instances, &count));
    }
}

static uint64_t outcome(int32_t threads, ThrongSimd simd, bool pipelined)
{
    const Run run = {threads, simd, pipelined, 240, 40000, 45, false};
    Ledger ledger = ledger_open();
    ThrongWorld *world = NULL;
    ck_assert_int_eq(create(&ledger, &run, &world), THRONG_OK);
    OK(apply_town(world, run.side));
    ck_assert_int_eq(populate(world, &run), 0);
    play(world, &run);
    const uint64_t hash = throng_world_hash(world);
    const ThrongStats stats = stats_of(world);
    ck_assert(stats.hero == 12 && stats.mid > 100 && stats.background > 30000);
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
    return hash;
}

START_TEST(threads_back_ends_and_pipelining_do_not_matter)
{
    const uint64_t expected = outcome(1, THRONG_SIMD_SCALAR, false);
    ck_assert_uint_eq(outcome(4, THRONG_SIMD_BEST, true), expected);
    for (ThrongSimd simd = THRONG_SIMD_SCALAR + 1; simd <= THRONG_SIMD_AVX512; simd++)
        if (backend_available(simd)) ck_assert_uint_eq(outcome(2, simd, false), expected);
}
END_TEST

START_TEST(a_steady_tick_allocates_nothing)
{
    const Run run = {1, THRONG_SIMD_BEST, false, 40, 100, 1800, false};
    Ledger ledger = ledger_open();
    ThrongWorld *world = NULL;
    ck_assert_int_eq(create(&ledger, &run, &world), THRONG_OK);
    OK(apply_town(world, run.side));
    ck_assert_int_eq(populate(world, &run), 0);
    run_seconds(world, 180);
    const long warm = ledger.requests;
    run_seconds(world, 60);
    ck_assert_int_eq(ledger.requests, warm);
    throng_world_destroy(world);
}
END_TEST

/* Memory runs out for good at that request after the scene is up. Returns how many requests there were. */
static long starve_at(long request)
{
    const Run run = {1, THRONG_SIMD_BEST, false, 40, 60, 18, true};
    Ledger ledger = ledger_open();
    ThrongWorld *world = NULL;
    ck_assert_int_eq(create(&ledger, &run, &world), THRONG_OK);
    OK(apply_town(world, run.side));
    const ThrongAgentId id = spawn_at(world, NULL, 30, 30);
    const long before = ledger.requests;
    ledger.fail_from = before + request;
    ledger.fail_to = LONG_MAX;
    populate(world, &run);
    ck_assert_int_eq(throng_agent_pin(world, id, "witness") == THRONG_OK, info_of(world, id).pinned);
    play(world, &run);
    const ThrongStats stats = stats_of(world);
    ck_assert_int_eq(stats.hero + stats.mid + stats.background, count_of(world, NULL));
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
    return ledger.requests - before;
}

START_TEST(memory_may_run_out_at_any_allocation)
{
    const long requests = starve_at(LONG_MAX / 2);
    ck_assert_int_gt(requests, 20);
    for (long request = 1; request <= requests; request++) starve_at(request);
}
END_TEST

SUITE("tiers_mingling", threads_back_ends_and_pipelining_do_not_matter, a_steady_tick_allocates_nothing,
      memory_may_run_out_at_any_allocation)
