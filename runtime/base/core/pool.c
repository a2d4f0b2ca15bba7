#include "base/core/pool.h"

#include "base/core/maths.h"
#include "base/platform/cpu.h"
#include "base/platform/threads.h"

#include <stdatomic.h>

enum {
    DEFAULT_MOST_THREADS = 8,
    SPINS = 2000 /* some tens of microseconds: enough to bridge two passes of a tick, far less than a frame */
};

typedef struct PoolWorker {
    Pool *pool;
    Thread thread;
    int32_t index;
} PoolWorker;

/* Each thread starts on its own range of the tasks, so that it meets the same data in its cache on each pass. */
typedef struct TaskRange {
    _Alignas(64) atomic_int next;
    int32_t end;
} TaskRange;

struct Pool {
    Memory *memory;
    int32_t threads, started;
    PoolWorker workers[THRONG_MAX_THREADS];
    ThreadMutex mutex;
    ThreadCondition work_posted, driver_done;
    bool driving; /* under the mutex */

    PoolTask *task;
    void *task_context;
    void *driver_context;
    _Atomic(PoolDriver *) driver;
    atomic_bool stopping;
    atomic_int sleepers;
    TaskRange ranges[THRONG_MAX_THREADS];
    _Alignas(64) atomic_int unclaimed;
    _Alignas(64) atomic_int unfinished;
};

/* The caller holds a claim, so some range has a task left. */
static int32_t take_task(Pool *pool, int32_t worker)
{
    for (int32_t range = worker;; range = (range + 1) % pool->threads) {
        const int32_t task = atomic_fetch_add(&pool->ranges[range].next, 1);
        if (task < pool->ranges[range].end) return task;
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
            thread_yield();
            spin = 0;
        }
        cpu_relax();
    }
    mutex_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_work(pool)) condition_wait(&pool->work_posted, &pool->mutex);
    atomic_fetch_sub(&pool->sleepers, 1);
    mutex_unlock(&pool->mutex);
}

static void wake_workers(Pool *pool)
{
    if (atomic_load(&pool->sleepers) == 0) return;
    mutex_lock(&pool->mutex);
    condition_broadcast(&pool->work_posted);
    mutex_unlock(&pool->mutex);
}

static void work(void *argument)
{
    const PoolWorker *worker = argument;
    Pool *pool = worker->pool;
    for (await_work(pool); !atomic_load(&pool->stopping); await_work(pool)) {
        PoolDriver *driver = atomic_load(&pool->driver) ? atomic_exchange(&pool->driver, NULL) : NULL;
        if (driver) {
            driver(pool->driver_context);
            mutex_lock(&pool->mutex);
            pool->driving = false;
            condition_signal(&pool->driver_done);
            mutex_unlock(&pool->mutex);
        }
        run_tasks(pool, worker->index);
    }
}

ThrongStatus pool_create(Memory *memory, int32_t threads, Pool **out_pool)
{
    Pool *pool = NEW(memory, Pool, 1);
    if (!pool) return THRONG_ERROR_MEMORY;
    pool->memory = memory;
    pool->threads = threads > 0 ? threads : min_int(thread_core_count(), DEFAULT_MOST_THREADS);
    mutex_init(&pool->mutex);
    condition_init(&pool->work_posted);
    condition_init(&pool->driver_done);

    while (pool->started < pool->threads - 1) {
        PoolWorker *worker = &pool->workers[pool->started];
        *worker = (PoolWorker){.pool = pool, .index = pool->started + 1};
        if (!thread_start(&worker->thread, work, worker)) break;
        pool->started++;
    }

    /* A host that named no count gets the threads that did start, since the results do not depend on it. */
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
    for (int32_t i = 0; i < pool->started; i++) thread_join(&pool->workers[i].thread);
    condition_destroy(&pool->driver_done);
    condition_destroy(&pool->work_posted);
    mutex_destroy(&pool->mutex);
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
        atomic_store(&pool->ranges[i].next, (int32_t)((int64_t)task_count * i / pool->threads));
        pool->ranges[i].end = (int32_t)((int64_t)task_count * (i + 1) / pool->threads);
    }
    atomic_store(&pool->unfinished, task_count);
    atomic_store(&pool->unclaimed, task_count);
    wake_workers(pool);
    run_tasks(pool, 0);
    for (int spin = 0; atomic_load(&pool->unfinished) > 0; spin++) {
        if (spin < SPINS) cpu_relax();
        else thread_yield();
    }
}

void pool_launch(Pool *pool, PoolDriver *driver, void *context)
{
    if (pool->threads == 1) {
        driver(context);
        return;
    }
    mutex_lock(&pool->mutex);
    pool->driving = true;
    pool->driver_context = context;
    atomic_store(&pool->driver, driver);
    condition_signal(&pool->work_posted);
    mutex_unlock(&pool->mutex);
}

void pool_join(Pool *pool)
{
    mutex_lock(&pool->mutex);
    while (pool->driving) condition_wait(&pool->driver_done, &pool->mutex);
    mutex_unlock(&pool->mutex);
}
