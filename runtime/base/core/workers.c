#include "base/core/workers.h"

#include "base/core/monitor.h"

typedef enum WorkerState { WORKER_IDLE, WORKER_POSTED, WORKER_RUNNING, WORKER_STOPPING } WorkerState;

typedef struct Worker {
    _Alignas(64) atomic_int state;
    bool is_taken; /* from enqueueing to finishing; only the world's thread looks */
    ThrongTask *task;
    void *task_context;
    Monitor monitor;
    Thread thread;
} Worker;

struct Workers {
    int32_t count;
    Worker items[THRONG_MAX_THREADS - 1];
};

static bool is_called(const void *context)
{
    const Worker *worker = context;
    const int state = atomic_load(&worker->state);
    return state == WORKER_POSTED || state == WORKER_STOPPING;
}

static void run_if_posted(Worker *worker)
{
    int posted = WORKER_POSTED;
    if (!atomic_compare_exchange_strong(&worker->state, &posted, WORKER_RUNNING)) return;
    worker->task(worker->task_context);
    atomic_store(&worker->state, WORKER_IDLE);
}

static void work(void *argument)
{
    Worker *worker = argument;
    while (atomic_load(&worker->state) != WORKER_STOPPING) {
        monitor_await(&worker->monitor, is_called, worker);
        run_if_posted(worker);
    }
}

Workers *workers_create(Memory *memory, int32_t count, const atomic_int *busy)
{
    Workers *workers = NEW(memory, Workers, 1);
    while (workers && workers->count < count) {
        Worker *worker = &workers->items[workers->count];
        monitor_init(&worker->monitor, busy);
        if (!thread_start(&worker->thread, work, worker)) {
            monitor_destroy(&worker->monitor);
            break;
        }
        workers->count++;
    }
    return workers;
}

void workers_destroy(Workers *workers, Memory *memory)
{
    for (int32_t i = 0; workers && i < workers->count; i++) {
        Worker *worker = &workers->items[i];
        atomic_store(&worker->state, WORKER_STOPPING);
        monitor_notify(&worker->monitor);
        thread_join(&worker->thread);
        monitor_destroy(&worker->monitor);
    }
    memory_free(memory, workers);
}

int32_t workers_count(const Workers *workers) { return workers->count; }

/* The first free worker takes it, so that the same part of each pass goes to the same core. */
void *workers_enqueue(void *context, ThrongTask *task, void *task_context)
{
    Workers *workers = context;
    Worker *worker = workers->items;
    while (worker->is_taken) worker++;
    worker->is_taken = true;
    worker->task = task;
    worker->task_context = task_context;
    atomic_store(&worker->state, WORKER_POSTED);
    monitor_notify(&worker->monitor);
    return worker;
}

/* A task whose worker has not woken yet is run here, rather than waited for. */
void workers_finish(void *context, void *handle)
{
    (void)context;
    Worker *worker = handle;
    run_if_posted(worker);
    spin_until_zero(&worker->state);
    worker->is_taken = false;
}
