/* Runs passes in parallel, on the host's job system or on workers of its own. A pass's tasks are claimed in any order,
 * so none may depend on another or on who runs it. */
#ifndef THRONG_CORE_POOL_H
#define THRONG_CORE_POOL_H

#include "base/core/memory.h"

typedef struct Pool Pool;

/* `worker` is below pool_threads, and no two tasks that run at once share it. */
typedef void PoolTask(void *context, int32_t task, int32_t worker);
typedef void PoolDriver(void *context);

/* Takes the def's count of threads and its job system. */
ThrongStatus pool_create(Memory *memory, const ThrongWorldDef *def, Pool **out_pool);
void pool_destroy(Pool *pool);
int32_t pool_threads(const Pool *pool);

/* Runs the tasks on the calling thread and the workers, and returns when all are done. */
void pool_run(Pool *pool, int32_t task_count, PoolTask *task, void *context);

/* Hands `driver` to a worker and returns; without workers, runs it here. Until pool_join, only it may call pool_run. */
void pool_launch(Pool *pool, PoolDriver *driver, void *context);

/* Helps with what is left, and runs the driver itself if no worker has begun to. */
void pool_join(Pool *pool);

/* Joins a driver that has returned, and waits for no other. Returns whether pool_run may now be called. */
bool pool_try_join(Pool *pool);

#endif
