#include "base/platform/threads.h"

#include <process.h>
#include <windows.h>

_Static_assert(sizeof(HANDLE) <= sizeof(max_align_t), "a Thread is too small");
_Static_assert(sizeof(SRWLOCK) <= sizeof(ThreadMutex), "a ThreadMutex is too small");
_Static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(ThreadCondition), "a ThreadCondition is too small");

static HANDLE *native_thread(Thread *thread) { return (HANDLE *)thread->storage; }
static SRWLOCK *native_mutex(ThreadMutex *mutex) { return (SRWLOCK *)mutex->storage; }
static CONDITION_VARIABLE *native_condition(ThreadCondition *condition)
{
    return (CONDITION_VARIABLE *)condition->storage;
}

int32_t thread_core_count(void)
{
    const DWORD cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return cores < 1 ? 1 : (int32_t)cores;
}

static unsigned __stdcall run_thread(void *argument)
{
    const Thread *thread = argument;
    thread->run(thread->argument);
    return 0;
}

bool thread_start(Thread *thread, void (*run)(void *argument), void *argument)
{
    thread->run = run;
    thread->argument = argument;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    *native_thread(thread) = (HANDLE)_beginthreadex(NULL, 0, run_thread, thread, 0, NULL);
    return *native_thread(thread) != NULL;
}

void thread_join(Thread *thread)
{
    WaitForSingleObject(*native_thread(thread), INFINITE);
    CloseHandle(*native_thread(thread));
}

void thread_yield(void) { SwitchToThread(); }

void mutex_init(ThreadMutex *mutex) { InitializeSRWLock(native_mutex(mutex)); }
void mutex_destroy(ThreadMutex *mutex) { (void)mutex; }
void mutex_lock(ThreadMutex *mutex) { AcquireSRWLockExclusive(native_mutex(mutex)); }
void mutex_unlock(ThreadMutex *mutex) { ReleaseSRWLockExclusive(native_mutex(mutex)); }

void condition_init(ThreadCondition *condition) { InitializeConditionVariable(native_condition(condition)); }
void condition_destroy(ThreadCondition *condition) { (void)condition; }
void condition_broadcast(ThreadCondition *condition) { WakeAllConditionVariable(native_condition(condition)); }

void condition_wait(ThreadCondition *condition, ThreadMutex *mutex)
{
    SleepConditionVariableSRW(native_condition(condition), native_mutex(mutex), INFINITE, 0);
}
