/* The job system is given helpers, each of which claims whatever work is left. Nobody waits for work that has not been
 * claimed, so it does not matter whether a helper runs at once, late, or only after the others. */
#include "base/core/pool.h"

#include "base/core/maths.h"
#include "base/core/monitor.h"
#include "base/core/workers.h"
#include "base/platform/float_mode.h"

enum { DEFAULT_MOST_THREADS = 8 };

typedef struct Helper {
    Pool *pool;
    int32_t worker;
    void *handle; /* the job system's; NULL if it has run already */
} Helper;

/* Each thread starts on its own range of the tasks, so that it meets the same data in its cache on each pass. */
typedef struct TaskRange {
    _Alignas(64) atomic_int next;
    int32_t end;
} TaskRange;

struct Pool {
    Memory *memory;
    int32_t threads;
    ThrongEnqueueTask *enqueue;
    ThrongFinishTask *finish;
    void *job_system;
    Workers *workers; /* NULL on the host's job system */
    Helper helpers[THRONG_MAX_THREADS - 1];
    int32_t helper_count;

    bool is_launched;
    int32_t widest_pass;   /* of the last launch, in tasks: the next asks for no more helpers than that */
    int32_t driver_worker; /* 0 outside a launch */
    void *driver_context;
    _Atomic(PoolDriver *) driver; /* until somebody claims it */
    atomic_bool is_driving;
    Monitor monitor;

    PoolTask *task;
    void *task_context;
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

/* A claim comes before any look at the pass, so a late helper can never run a task of one with another's data. */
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

static bool has_tasks_or_ended(const void *context)
{
    const Pool *pool = context;
    return atomic_load(&pool->unclaimed) > 0 || !atomic_load(&pool->is_driving);
}

/* The first to come to a launch drives it, and the others stay for its passes. */
static void take_part(Pool *pool, int32_t worker)
{
    PoolDriver *driver = atomic_exchange(&pool->driver, NULL);
    if (driver) {
        pool->driver_worker = worker;
        driver(pool->driver_context);
        pool->driver_worker = 0;
        atomic_store(&pool->is_driving, false);
        monitor_notify(&pool->monitor);
    }
    run_tasks(pool, worker);
    while (atomic_load(&pool->is_driving)) {
        monitor_await(&pool->monitor, has_tasks_or_ended, pool);
        run_tasks(pool, worker);
    }
}

static void help(void *context)
{
    USE_DEFAULT_FLOAT_MODE();
    const Helper *helper = context;
    take_part(helper->pool, helper->worker);
}

static void start_helpers(Pool *pool, int32_t wanted)
{
    pool->helper_count = min_int(wanted, pool->threads - 1);
    for (int32_t i = 0; i < pool->helper_count; i++)
        pool->helpers[i].handle = pool->enqueue(pool->job_system, help, &pool->helpers[i]);
}

static void finish_helpers(Pool *pool)
{
    for (int32_t i = 0; i < pool->helper_count; i++)
        if (pool->helpers[i].handle) pool->finish(pool->job_system, pool->helpers[i].handle);
}

/* A host that named no count gets the threads that did start, since the results do not depend on it. */
static ThrongStatus start_workers(Pool *pool, int32_t least_threads)
{
    pool->workers = workers_create(pool->memory, pool->threads - 1, &pool->unfinished);
    if (!pool->workers) return THRONG_ERROR_MEMORY;
    pool->threads = workers_count(pool->workers) + 1;
    pool->enqueue = workers_enqueue;
    pool->finish = workers_finish;
    pool->job_system = pool->workers;
    return pool->threads < least_threads ? THRONG_ERROR_THREAD : THRONG_OK;
}

ThrongStatus pool_create(Memory *memory, const ThrongWorldDef *def, Pool **out_pool)
{
    Pool *pool = NEW(memory, Pool, 1);
    if (!pool) return THRONG_ERROR_MEMORY;
    pool->memory = memory;
    pool->threads = def->threads > 0 ? def->threads : min_int(thread_core_count(), DEFAULT_MOST_THREADS);
    pool->enqueue = def->enqueue_task;
    pool->finish = def->finish_task;
    pool->job_system = def->task_context;
    pool->widest_pass = pool->threads;
    for (int32_t i = 0; i < pool->threads - 1; i++) pool->helpers[i] = (Helper){.pool = pool, .worker = i + 1};
    monitor_init(&pool->monitor, &pool->unfinished);

    const ThrongStatus status = pool->enqueue || pool->threads == 1 ? THRONG_OK : start_workers(pool, def->threads);
    if (status == THRONG_OK) *out_pool = pool;
    else pool_destroy(pool);
    return status;
}

void pool_destroy(Pool *pool)
{
    if (!pool) return;
    pool_join(pool);
    workers_destroy(pool->workers, pool->memory);
    monitor_destroy(&pool->monitor);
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

    /* A launch has its helpers already, so the job system is never called from inside one of its own tasks. */
    if (pool->is_launched) {
        pool->widest_pass = max_int(pool->widest_pass, task_count);
        monitor_notify(&pool->monitor);
    } else {
        start_helpers(pool, task_count - 1);
    }
    run_tasks(pool, pool->driver_worker);
    if (!pool->is_launched) finish_helpers(pool);
    spin_until_zero(&pool->unfinished);
}

void pool_launch(Pool *pool, PoolDriver *driver, void *context)
{
    if (pool->threads == 1) {
        driver(context);
        return;
    }
    const int32_t wanted = pool->widest_pass;
    pool->widest_pass = 1;
    pool->is_launched = true;
    pool->driver_context = context;
    atomic_store(&pool->is_driving, true);
    atomic_store(&pool->driver, driver);
    start_helpers(pool, wanted);
}

void pool_join(Pool *pool)
{
    if (!pool->is_launched) return;
    take_part(pool, 0);
    finish_helpers(pool);
    pool->is_launched = false;
}

bool pool_try_join(Pool *pool)
{
    if (!atomic_load(&pool->is_driving)) pool_join(pool);
    return !pool->is_launched;
}
