/* Worker threads. Tasks are claimed in any order, so none may depend on another or on who runs it. */
#ifndef THRONG_CORE_POOL_H
#define THRONG_CORE_POOL_H

#include "base/core/memory.h"

typedef struct Pool Pool;

/* `worker` is below pool_threads, and no two tasks that run at once share it. */
typedef void PoolTask(void *context, int32_t task, int32_t worker);
typedef void PoolDriver(void *context);

/* `threads` includes the caller's; 0 picks one per core, up to 8. */
ThrongStatus pool_create(Memory *memory, int32_t threads, Pool **out_pool);
void pool_destroy(Pool *pool);
int32_t pool_threads(const Pool *pool);

/* Runs the tasks on the calling thread and the workers, and returns when all are done. */
void pool_run(Pool *pool, int32_t task_count, PoolTask *task, void *context);

/* Hands `driver` to a worker and returns; without workers, runs it here. Until pool_join, only it may call pool_run. */
void pool_launch(Pool *pool, PoolDriver *driver, void *context);
void pool_join(Pool *pool);

#endif
