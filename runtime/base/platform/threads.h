/* Threads, mutexes and condition variables. */
#ifndef THRONG_PLATFORM_THREADS_H
#define THRONG_PLATFORM_THREADS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each holds the system's own object, so that none needs memory of its own. They must not move while in use. */
typedef struct Thread {
    void (*run)(void *argument);
    void *argument;
    max_align_t storage[1];
} Thread;

typedef struct ThreadMutex {
    _Alignas(max_align_t) unsigned char storage[64];
} ThreadMutex;

typedef struct ThreadCondition {
    _Alignas(max_align_t) unsigned char storage[64];
} ThreadCondition;

/* At least 1. On Linux, only those that this thread may run on, since those that it starts are held to the same. */
int32_t thread_core_count(void);

/* The thread takes none of the host's signals. Call it in the default float mode, which the thread then has too.
 * False if the system refuses. */
bool thread_start(Thread *thread, void (*run)(void *argument), void *argument);
void thread_join(Thread *thread);
void thread_yield(void);

void mutex_init(ThreadMutex *mutex);
void mutex_destroy(ThreadMutex *mutex);
void mutex_lock(ThreadMutex *mutex);
void mutex_unlock(ThreadMutex *mutex);

void condition_init(ThreadCondition *condition);
void condition_destroy(ThreadCondition *condition);
void condition_wait(ThreadCondition *condition, ThreadMutex *mutex);
void condition_broadcast(ThreadCondition *condition);

#endif
