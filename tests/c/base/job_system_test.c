/* Worlds on a host's own job system, however that runs their tasks. */
#include "support/ledger.h"
#include "support/town.h"

#include <fenv.h>

enum { CROWD = 3000, TICKS = 24, MOST_WORKERS = 8 };

typedef enum JobState { JOB_FREE, JOB_QUEUED, JOB_RUNNING, JOB_DONE } JobState;

typedef struct Job {
    JobState state;
    ThrongTask *task;
    void *argument;
} Job;

typedef struct Host {
    int32_t workers;  /* with none, tasks wait until one is finished, and then run from the last to the first */
    bool runs_inline; /* inside enqueue_task */
    bool is_late;     /* its workers take a task only once that is waited for */

    int32_t threads;
    pthread_t owner;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    Job jobs[THRONG_MAX_THREADS];
    Job *awaited;
    long tasks_run, faults;
    bool stopping;
} Host;

static Job *last_job(Host *host, JobState state)
{
    for (int32_t i = host->threads - 2; i >= 0; i--)
        if (host->jobs[i].state == state) return &host->jobs[i];
    return NULL;
}

/* With the mutex held. Each task starts in a float mode that would change the bits, and must leave that as it was. */
static void run_job(Host *host, Job *job)
{
    job->state = JOB_RUNNING;
    pthread_mutex_unlock(&host->mutex);
    fesetround(FE_UPWARD);
    job->task(job->argument);
    volatile double one = 1;
    volatile double sum = one + 1e-30;
    fesetround(FE_TONEAREST);
    pthread_mutex_lock(&host->mutex);
    job->state = JOB_DONE;
    host->tasks_run++;
    host->faults += sum == 1;
    pthread_cond_broadcast(&host->changed);
}

static void *work(void *context)
{
    Host *host = context;
    pthread_mutex_lock(&host->mutex);
    while (!host->stopping) {
        Job *job = host->is_late ? host->awaited : last_job(host, JOB_QUEUED);
        if (job && job->state == JOB_QUEUED) run_job(host, job);
        else pthread_cond_wait(&host->changed, &host->mutex);
    }
    pthread_mutex_unlock(&host->mutex);
    return NULL;
}

static void *enqueue_task(void *context, ThrongTask *task, void *argument)
{
    Host *host = context;
    pthread_mutex_lock(&host->mutex);
    host->faults += !pthread_equal(pthread_self(), host->owner);
    Job *job = last_job(host, JOB_FREE);
    ck_assert_msg(job, "the world has more tasks in flight than threads - 1");
    *job = (Job){JOB_QUEUED, task, argument};
    if (host->runs_inline) {
        run_job(host, job);
        job->state = JOB_FREE;
    }
    pthread_cond_broadcast(&host->changed);
    pthread_mutex_unlock(&host->mutex);
    return host->runs_inline ? NULL : job;
}

static void finish_task(void *context, void *handle)
{
    Host *host = context;
    Job *job = handle;
    pthread_mutex_lock(&host->mutex);
    host->faults += !pthread_equal(pthread_self(), host->owner);
    ck_assert(job && job->state != JOB_FREE);
    host->awaited = job;
    pthread_cond_broadcast(&host->changed);
    while (job->state != JOB_DONE) {
        if (host->workers == 0) run_job(host, last_job(host, JOB_QUEUED));
        else pthread_cond_wait(&host->changed, &host->mutex);
    }
    job->state = JOB_FREE;
    host->awaited = NULL;
    pthread_mutex_unlock(&host->mutex);
}

/* Fields, routes and sorting all go through the pool, and every other tick is pipelined. */
static uint64_t outcome(ThrongWorldDef def)
{
    Ledger ledger = ledger_open();
    def.allocate = ledger_allocate;
    def.release = ledger_release;
    def.allocator_context = &ledger;
    Town town;
    town_init(&town);
    town.scene.w = town.scene.h = 70;
    ThrongWorld *world = world_of(&town.scene, &def);
    const ThrongPlace goals[] = {AT_NAME("well"), AT_NAME("road"), AT_POINT(60, 60)};
    DEF(Spawn, spawn, spawn);
    spawn.at = AT_SHAPE(RECT(1, 1, 68, 68));
    for (int32_t i = 0; i < LENGTH(goals); i++) {
        spawn.goal = goals[i];
        OK(throng_agent_spawn_many(world, &spawn, CROWD / LENGTH(goals), NULL));
    }
    for (int32_t tick = 0; tick < TICKS; tick++) {
        if (tick == TICKS / 3) OK(throng_world_set_door(world, "gate", false));
        OK(tick % 2 ? throng_world_begin_tick(world) : throng_world_step(world, 1));
        const ThrongInstance *instances;
        int32_t count;
        OK(throng_world_instances(world, NULL, &instances, &count));
    }
    const uint64_t hash = throng_world_hash(world);
    OK(throng_world_begin_tick(world));
    throng_world_destroy(world);
    ledger_assert_empty(&ledger);
    return hash;
}

static uint64_t outcome_alone(void)
{
    DEF(World, world, def);
    def.threads = 1;
    return outcome(def);
}

static uint64_t outcome_on(Host host, int32_t threads)
{
    host.threads = threads;
    host.owner = pthread_self();
    pthread_mutex_init(&host.mutex, NULL);
    pthread_cond_init(&host.changed, NULL);
    pthread_t workers[MOST_WORKERS];
    const int32_t worker_count = host.workers;
    for (int32_t i = 0; i < worker_count; i++) ck_assert_int_eq(pthread_create(&workers[i], NULL, work, &host), 0);

    DEF(World, world, def);
    def.threads = threads;
    def.enqueue_task = enqueue_task;
    def.finish_task = finish_task;
    def.task_context = &host;
    const uint64_t hash = outcome(def);

    pthread_mutex_lock(&host.mutex);
    for (int32_t i = 0; i < threads; i++) ck_assert_int_eq(host.jobs[i].state, JOB_FREE);
    host.stopping = true;
    pthread_cond_broadcast(&host.changed);
    pthread_mutex_unlock(&host.mutex);
    for (int32_t i = 0; i < worker_count; i++) pthread_join(workers[i], NULL);
    pthread_cond_destroy(&host.changed);
    pthread_mutex_destroy(&host.mutex);
    ck_assert_int_gt(host.tasks_run, TICKS);
    ck_assert_int_eq(host.faults, 0);
    return hash;
}

START_TEST(pools_of_one_two_and_eight_workers_give_the_same_hash)
{
    const uint64_t expected = outcome_alone();
    ck_assert_uint_eq(outcome_on((Host){.workers = 1}, 2), expected);
    ck_assert_uint_eq(outcome_on((Host){.workers = 2}, 3), expected);
    ck_assert_uint_eq(outcome_on((Host){.workers = MOST_WORKERS}, MOST_WORKERS + 1), expected);
}
END_TEST

START_TEST(tasks_may_run_at_once_late_or_one_after_another)
{
    const uint64_t expected = outcome_alone();
    ck_assert_uint_eq(outcome_on((Host){.runs_inline = true}, 4), expected);
    ck_assert_uint_eq(outcome_on((Host){.workers = 0}, 4), expected);
    ck_assert_uint_eq(outcome_on((Host){.workers = 1}, THRONG_MAX_THREADS), expected);
    ck_assert_uint_eq(outcome_on((Host){.workers = 2, .is_late = true}, 4), expected);
}
END_TEST

START_TEST(one_callback_without_the_other_is_refused)
{
    ThrongWorld *world = NULL;
    DEF(World, world, def);
    def.enqueue_task = enqueue_task;
    ck_assert_int_eq(throng_world_create(&def, &world), THRONG_ERROR_INVALID);
    def.enqueue_task = NULL;
    def.finish_task = finish_task;
    ck_assert_int_eq(throng_world_create(&def, &world), THRONG_ERROR_INVALID);
}
END_TEST

SUITE("job_system", pools_of_one_two_and_eight_workers_give_the_same_hash,
      tasks_may_run_at_once_late_or_one_after_another, one_callback_without_the_other_is_refused)
