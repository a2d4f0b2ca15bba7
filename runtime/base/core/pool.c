#include "base/core/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    DEFAULT_MOST_THREADS = 8,
    SPINS = 2000 /* some tens of microseconds: enough to bridge two passes of a tick, far less than a frame */
};

typedef struct Worker {
    Pool *pool;
    pthread_t thread;
    int32_t index;
} Worker;

/* Each thread starts on its own stretch of a job, so that from pass to pass it meets the same data in its own cache. */
typedef struct Stretch {
    _Alignas(64) atomic_int next;
    int32_t end;
} Stretch;

struct Pool {
    Memory *memory;
    int32_t threads, started;
    Worker workers[THRONG_MAX_THREADS];
    pthread_mutex_t mutex;
    pthread_cond_t work_posted, driver_done;
    bool driving; /* under the mutex */

    PoolTask *task;
    void *task_context;
    void *driver_context;
    _Atomic(PoolDriver *) driver;
    atomic_bool stopping;
    atomic_int sleepers;
    Stretch stretches[THRONG_MAX_THREADS];
    _Alignas(64) atomic_int unclaimed;
    _Alignas(64) atomic_int unfinished;
};

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

/* The caller holds a claim, so some stretch has a task left. */
static int32_t take_task(Pool *pool, int32_t worker)
{
    for (int32_t stretch = worker;; stretch = (stretch + 1) % pool->threads) {
        const int32_t task = atomic_fetch_add(&pool->stretches[stretch].next, 1);
        if (task < pool->stretches[stretch].end) return task;
    }
}

/* A claim comes before any look at the job, so a late worker can never run a task of one job with another's data. */
static void run_tasks(Pool *pool, int32_t worker)
{
    int left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->task(pool->task_context, take_task(pool, worker), worker);
        atomic_fetch_sub(&pool->unfinished, 1);
        left = atomic_load(&pool->unclaimed);
    }
}

static bool has_work(Pool *pool)
{
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->driver) || atomic_load(&pool->stopping);
}

static void await_work(Pool *pool)
{
    for (int spin = 0; spin < SPINS; spin++) {
        if (has_work(pool)) return;
        if (atomic_load(&pool->unfinished) > 0 && spin == SPINS - 1) {
            /* The pass is nearly over, and the next will follow at once. */
            sched_yield();
            spin = 0;
        }
        relax();
    }
    pthread_mutex_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_work(pool)) pthread_cond_wait(&pool->work_posted, &pool->mutex);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->mutex);
}

static void wake_workers(Pool *pool)
{
    if (atomic_load(&pool->sleepers) == 0) return;
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->mutex);
}

static void *work(void *argument)
{
    const Worker *worker = argument;
    Pool *pool = worker->pool;
    for (await_work(pool); !atomic_load(&pool->stopping); await_work(pool)) {
        PoolDriver *driver = atomic_load(&pool->driver) ? atomic_exchange(&pool->driver, NULL) : NULL;
        if (driver) {
            driver(pool->driver_context);
            pthread_mutex_lock(&pool->mutex);
            pool->driving = false;
            pthread_cond_signal(&pool->driver_done);
            pthread_mutex_unlock(&pool->mutex);
        }
        run_tasks(pool, worker->index);
    }
    return NULL;
}

static int32_t default_threads(void)
{
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    if (cores < 1) return 1;
    return cores < DEFAULT_MOST_THREADS ? (int32_t)cores : DEFAULT_MOST_THREADS;
}

ThrongStatus pool_create(Memory *memory, int32_t threads, Pool **out_pool)
{
    Pool *pool = NEW(memory, Pool, 1);
    if (!pool) return THRONG_ERROR_MEMORY;
    pool->memory = memory;
    pool->threads = threads > 0 ? threads : default_threads();
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->driver_done, NULL);

    /* Workers inherit this mask, so the host's signals go to the host's threads. */
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    while (pool->started < pool->threads - 1) {
        Worker *worker = &pool->workers[pool->started];
        *worker = (Worker){.pool = pool, .index = pool->started + 1};
        if (pthread_create(&worker->thread, NULL, work, worker) != 0) break;
        pool->started++;
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);

    /* Whoever has named no count makes do with those that start, as the run is the same. */
    if (pool->started < threads - 1) {
        pool_destroy(pool);
        return THRONG_ERROR_THREAD;
    }
    pool->threads = pool->started + 1;
    *out_pool = pool;
    return THRONG_OK;
}

void pool_destroy(Pool *pool)
{
    if (!pool) return;
    pool_join(pool);
    atomic_store(&pool->stopping, true);
    wake_workers(pool);
    for (int32_t i = 0; i < pool->started; i++) pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->driver_done);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->mutex);
    memory_free(pool->memory, pool);
}

int32_t pool_threads(const Pool *pool) { return pool->threads; }

void pool_run(Pool *pool, int32_t task_count, PoolTask *task, void *context)
{
    if (task_count <= 1 || pool->threads == 1) {
        for (int32_t i = 0; i < task_count; i++) task(context, i, 0);
        return;
    }
    pool->task = task;
    pool->task_context = context;
    for (int32_t i = 0; i < pool->threads; i++) {
        atomic_store(&pool->stretches[i].next, (int32_t)((int64_t)task_count * i / pool->threads));
        pool->stretches[i].end = (int32_t)((int64_t)task_count * (i + 1) / pool->threads);
    }
    atomic_store(&pool->unfinished, task_count);
    atomic_store(&pool->unclaimed, task_count);
    wake_workers(pool);
    run_tasks(pool, 0);
    for (int spin = 0; atomic_load(&pool->unfinished) > 0; spin++) {
        if (spin < SPINS) relax();
        else sched_yield();
    }
}

void pool_launch(Pool *pool, PoolDriver *driver, void *context)
{
    if (pool->threads == 1) {
        driver(context);
        return;
    }
    pthread_mutex_lock(&pool->mutex);
    pool->driving = true;
    pool->driver_context = context;
    atomic_store(&pool->driver, driver);
    pthread_cond_signal(&pool->work_posted);
    pthread_mutex_unlock(&pool->mutex);
}

void pool_join(Pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    while (pool->driving) pthread_cond_wait(&pool->driver_done, &pool->mutex);
    pthread_mutex_unlock(&pool->mutex);
}
