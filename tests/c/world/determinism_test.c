/* One run, on a crowd big enough to keep the workers busy, gives the same bits however it is computed. */
#include "support/ledger.h"
#include "support/town.h"

enum { CROWD = 6000, TICKS = 120 };

typedef void Tick(ThrongWorld *world);

static void tick_at_once(ThrongWorld *world) { OK(throng_world_step(world, 1)); }

/* It leaves out the spawner's gardeners, who appear as soon as their tick begins. */
static double checksum_of_drawing(ThrongWorld *world)
{
    const ThrongInstance *instances = NULL;
    int32_t count = 0;
    DEF(View, view, view);
    view.alpha = 1;
    OK(throng_world_instances(world, &view, &instances, &count));
    double sum = 0;
    for (const ThrongInstance *seen = instances; seen < instances + count; seen++) {
        const char *kind = throng_world_kind_name(world, seen->kind);
        if (!kind || strcmp(kind, "gardener") != 0) sum += seen->id * (seen->x + seen->heading);
    }
    return sum;
}

static void tick_while_drawing(ThrongWorld *world)
{
    const int64_t tick = throng_world_tick(world);
    const double picture = checksum_of_drawing(world);
    const int32_t agents = stats_of(world).agents;
    OK(throng_world_begin_tick(world));
    ck_assert_double_eq_tol(checksum_of_drawing(world), picture, 1e-9 * picture);
    ck_assert_int_ge(stats_of(world).agents, agents);
    ck_assert_int_eq(throng_world_tick(world), tick);
    if (tick % 2) OK(throng_world_finish_tick(world));
    else ck_assert_int_gt(count_of(world, NULL), CROWD / 2);
    ck_assert_int_eq(throng_world_tick(world), tick + 1);
}

/* The town in a corner of a bigger level, with shoppers, walkers to points, people of other sizes, and a body. */
static ThrongWorld *big_world(const ThrongWorldDef *def, ThrongAgentId *out_body)
{
    Town town;
    town_init(&town);
    town.scene.w = town.scene.h = 90;
    town.scene.spawner_count = 1;
    town.spawner.kind = "gardener";
    town.obstacles[TOWN_GATE].debounce = 0.5;
    ThrongWorld *world = world_of(&town.scene, def);
    OK(throng_body_create(world, 45, 45, 0, out_body));

    const ThrongPlace goals[] = {{0}, {0}, AT_NAME("road"), AT_POINT(70, 70), AT_AGENT(*out_body), {0}};
    const char *const kinds[LENGTH(goals)] = {"shopper", "shopper", "guard"};
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_SHAPE(RECT(1, 1, 88, 88));
    for (int32_t i = 0; i < LENGTH(goals); i++) {
        spawn.kind = kinds[i];
        spawn.goal = goals[i];
        OK(throng_agent_spawn_many(world, &spawn, CROWD / LENGTH(goals), NULL));
    }
    OK(throng_world_listen(world, THRONG_EVENT_ARRIVED, true));
    return world;
}

/* The final hash, with every event folded in. */
static uint64_t outcome(int32_t threads, ThrongSimd simd, Tick *tick)
{
    Ledger ledger = ledger_open();
    ThrongWorldDef def = ledger_world_def(&ledger, threads);
    def.simd = simd;
    ThrongAgentId body = 0;
    ThrongWorld *world = big_world(&def, &body);
    ck_assert_int_eq(stats_of(world).threads, threads);
    ck_assert(simd == THRONG_SIMD_BEST || stats_of(world).simd == simd);

    uint64_t heard = 0;
    for (int32_t i = 0; i < TICKS; i++) {
        if (i == TICKS / 3) OK(throng_world_set_door(world, "gate", false));
        OK(throng_body_slide(world, body, 0.03, 0.01));
        tick(world);
        int32_t count = 0;
        const ThrongEvent *events = throng_world_events(world, &count);
        for (int32_t k = 0; k < count; k++) heard = heard * 31 + events[k].agent;
    }
    ck_assert_uint_ne(heard, 0);
    const uint64_t hash = throng_world_hash(world);
    /* Destroying a world in mid-tick is allowed. */
    OK(throng_world_begin_tick(world));
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
    return hash ^ heard;
}

START_TEST(the_thread_count_does_not_matter)
{
    const uint64_t expected = outcome(1, THRONG_SIMD_BEST, tick_at_once);
    ck_assert_uint_eq(outcome(2, THRONG_SIMD_BEST, tick_at_once), expected);
    ck_assert_uint_eq(outcome(7, THRONG_SIMD_BEST, tick_at_once), expected);
}
END_TEST

START_TEST(drawing_during_the_tick_does_not_matter)
{
    const uint64_t expected = outcome(1, THRONG_SIMD_BEST, tick_at_once);
    ck_assert_uint_eq(outcome(1, THRONG_SIMD_BEST, tick_while_drawing), expected);
    ck_assert_uint_eq(outcome(3, THRONG_SIMD_BEST, tick_while_drawing), expected);
}
END_TEST

static bool processor_has(ThrongSimd simd)
{
#if defined(__x86_64__)
    if (simd == THRONG_SIMD_AVX512) return __builtin_cpu_supports("avx512vl");
    return simd == THRONG_SIMD_SSE2 || (simd == THRONG_SIMD_AVX2 && __builtin_cpu_supports("avx2"));
#elif defined(__aarch64__)
    return simd == THRONG_SIMD_NEON;
#else
    return false;
#endif
}

START_TEST(the_back_end_does_not_matter)
{
    const uint64_t expected = outcome(1, THRONG_SIMD_SCALAR, tick_at_once);
    for (ThrongSimd simd = THRONG_SIMD_SSE2; simd <= THRONG_SIMD_AVX512; simd++) {
        DEF(World, world, def);
        def.simd = simd;
        ThrongWorld *world = NULL;
        if (processor_has(simd)) ck_assert_uint_eq(outcome(1, simd, tick_at_once), expected);
        else ck_assert_int_eq(throng_world_create(&def, &world), THRONG_ERROR_UNSUPPORTED);
    }
}
END_TEST

START_TEST(the_hash_notices_a_millimetre)
{
    ThrongWorld *here = town_world();
    ThrongWorld *there = town_world();
    spawn_at(here, NULL, 3, 3);
    spawn_at(there, NULL, 3, 3.001);
    ck_assert_uint_ne(throng_world_hash(here), throng_world_hash(there));
    throng_world_destroy(here);
    throng_world_destroy(there);
}
END_TEST

SUITE("determinism", the_thread_count_does_not_matter, drawing_during_the_tick_does_not_matter,
      the_back_end_does_not_matter, the_hash_notices_a_millimetre)
