/* A host whose floating-point mode is not the default, or that cannot start a thread. */
#define _GNU_SOURCE /* NOLINT: for RTLD_NEXT and feenableexcept */
#include "support/tour.h"

#include <dlfcn.h>
#include <errno.h>
#include <fenv.h>

static uint64_t digest_of_every_leg(void)
{
    uint64_t digest = 0;
    for (Leg leg = 0; leg < LEG_COUNT; leg++) {
        Ledger ledger = ledger_open();
        Tour tour = {.leg = leg, .threads = 3, .ledger = &ledger};
        tour_play(&tour);
        digest = digest * 31 + tour.digest;
    }
    return digest;
}

START_TEST(the_hosts_rounding_does_not_matter_and_stays)
{
    const uint64_t expected = digest_of_every_leg();
    const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (int32_t i = 0; i < LENGTH(modes); i++) {
        fesetround(modes[i]);
        ck_assert_uint_eq(digest_of_every_leg(), expected);
        volatile double one = 1;
        ck_assert(modes[i] == FE_UPWARD ? one + 1e-30 > 1 : one - 1e-30 < 1);
    }
    fesetround(FE_TONEAREST);
}
END_TEST

/* As a library built with -ffast-math does to the whole process. */
static void flush_denormals(void)
{
#if defined(__x86_64__)
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040U);
#elif defined(__aarch64__)
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr\n orr %0, %0, #(1 << 24)\n msr fpcr, %0" : "=&r"(mode));
#endif
}

START_TEST(flushing_denormals_does_not_matter_and_stays)
{
    const uint64_t expected = digest_of_every_leg();
    flush_denormals();
    ck_assert_uint_eq(digest_of_every_leg(), expected);
    volatile float tiny = 1e-30F;
    ck_assert(tiny * 1e-10F == 0);
}
END_TEST

/* Any call that computes outside the default mode dies here of SIGFPE. */
START_TEST(nothing_traps_in_a_host_that_traps_on_everything)
{
    const uint64_t expected = digest_of_every_leg();
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_ALL_EXCEPT);
    const uint64_t digest = digest_of_every_leg();
    fedisableexcept(FE_ALL_EXCEPT);
    ck_assert_uint_eq(digest, expected);
}
END_TEST

static int32_t threads_allowed = INT32_MAX;

/* Stands before the C library's. */
int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*routine)(void *), void *arg)
{
    if (threads_allowed-- <= 0) return EAGAIN;
    __typeof__(pthread_create) *create;
    *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    return create(thread, attr, routine, arg);
}

START_TEST(a_worker_that_cannot_start_is_an_error_that_leaves_nothing_behind)
{
    for (int32_t allowed = 0; allowed <= 3; allowed++) {
        Ledger ledger = ledger_open();
        DEF(World, world, def);
        def.threads = 4;
        def.allocate = ledger_allocate;
        def.release = ledger_release;
        def.allocator_context = &ledger;
        threads_allowed = allowed;
        ThrongWorld *world = NULL;
        ck_assert_int_eq(throng_world_create(&def, &world), allowed < 3 ? THRONG_ERROR_THREAD : THRONG_OK);
        ck_assert((world != NULL) == (allowed == 3));
        throng_world_destroy(world);
        ledger_assert_empty(&ledger);
    }
}
END_TEST

START_TEST(a_host_that_names_no_count_gets_the_threads_that_start)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    DEF(World, world, def);
    threads_allowed = 0;
    ThrongWorld *world = world_of(&town.scene, &def);
    ck_assert_int_eq(stats_of(world).threads, 1);
    OK(throng_world_begin_tick(world));
    ck_assert_int_gt(count_of(world, NULL), 0);
    throng_world_destroy(world);
}
END_TEST

static void *run_at_once(void *context, ThrongTask *task, void *argument)
{
    (void)context;
    task(argument);
    return NULL;
}

static void never_finish(void *context, void *handle)
{
    ck_abort_msg("nothing was left to finish: %p %p", context, handle);
}

START_TEST(a_world_on_the_hosts_job_system_starts_no_thread)
{
    Town town;
    town_init(&town);
    town.scene.spawner_count = 1;
    DEF(World, world, def);
    def.threads = 4;
    def.enqueue_task = run_at_once;
    def.finish_task = never_finish;
    threads_allowed = 0;
    ThrongWorld *world = world_of(&town.scene, &def);
    OK(throng_world_step(world, 1));
    OK(throng_world_begin_tick(world));
    throng_world_destroy(world);
    ck_assert_int_eq(threads_allowed, 0);
}
END_TEST

SUITE("host", the_hosts_rounding_does_not_matter_and_stays, flushing_denormals_does_not_matter_and_stays,
      nothing_traps_in_a_host_that_traps_on_everything,
      a_worker_that_cannot_start_is_an_error_that_leaves_nothing_behind,
      a_host_that_names_no_count_gets_the_threads_that_start, a_world_on_the_hosts_job_system_starts_no_thread)
