/* A host that is short of threads or cores. Only Linux lets a program stand in for a function of the C library's. */
#define _GNU_SOURCE /* NOLINT: for RTLD_NEXT and sched_setaffinity */
#include "support/tour.h"

#include <dlfcn.h>
#include <errno.h>
#include <sched.h>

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
        const ThrongWorldDef def = ledger_world_def(&ledger, 4);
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

START_TEST(a_host_that_is_held_to_one_core_gets_one_thread)
{
    cpu_set_t before;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    ck_assert(sched_getaffinity(0, sizeof before, &before) == 0 && sched_setaffinity(0, sizeof one, &one) == 0);
    Town town;
    town_init(&town);
    DEF(World, world, def);
    threads_allowed = INT32_MAX;
    ThrongWorld *world = world_of(&town.scene, &def);
    ck_assert_int_eq(sched_setaffinity(0, sizeof before, &before), 0);
    ck_assert_int_eq(stats_of(world).threads, 1);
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

SUITE("thread start", a_worker_that_cannot_start_is_an_error_that_leaves_nothing_behind,
      a_host_that_names_no_count_gets_the_threads_that_start, a_host_that_is_held_to_one_core_gets_one_thread,
      a_world_on_the_hosts_job_system_starts_no_thread)
