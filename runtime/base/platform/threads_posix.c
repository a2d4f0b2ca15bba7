#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "base/platform/threads.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <unistd.h>

_Static_assert(sizeof(pthread_t) <= sizeof(max_align_t), "a Thread is too small");
_Static_assert(sizeof(pthread_mutex_t) <= sizeof(ThreadMutex), "a ThreadMutex is too small");
_Static_assert(sizeof(pthread_cond_t) <= sizeof(ThreadCondition), "a ThreadCondition is too small");

static pthread_t *native_thread(Thread *thread) { return (pthread_t *)thread->storage; }
static pthread_mutex_t *native_mutex(ThreadMutex *mutex) { return (pthread_mutex_t *)mutex->storage; }
static pthread_cond_t *native_condition(ThreadCondition *condition) { return (pthread_cond_t *)condition->storage; }

int32_t thread_core_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return cores < 1 ? 1 : (int32_t)cores;
}

static void *run_thread(void *argument)
{
    const Thread *thread = argument;
    thread->run(thread->argument);
    return NULL;
}

bool thread_start(Thread *thread, void (*run)(void *argument), void *argument)
{
    thread->run = run;
    thread->argument = argument;
    /* The thread inherits this mask. */
    sigset_t all;
    sigset_t previous;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &previous);
    const bool started = pthread_create(native_thread(thread), NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return started;
}

void thread_join(Thread *thread) { pthread_join(*native_thread(thread), NULL); }
void thread_yield(void) { sched_yield(); }

void mutex_init(ThreadMutex *mutex) { pthread_mutex_init(native_mutex(mutex), NULL); }
void mutex_destroy(ThreadMutex *mutex) { pthread_mutex_destroy(native_mutex(mutex)); }
void mutex_lock(ThreadMutex *mutex) { pthread_mutex_lock(native_mutex(mutex)); }
void mutex_unlock(ThreadMutex *mutex) { pthread_mutex_unlock(native_mutex(mutex)); }

void condition_init(ThreadCondition *condition) { pthread_cond_init(native_condition(condition), NULL); }
void condition_destroy(ThreadCondition *condition) { pthread_cond_destroy(native_condition(condition)); }
void condition_broadcast(ThreadCondition *condition) { pthread_cond_broadcast(native_condition(condition)); }

void condition_wait(ThreadCondition *condition, ThreadMutex *mutex)
{
    pthread_cond_wait(native_condition(condition), native_mutex(mutex));
}
