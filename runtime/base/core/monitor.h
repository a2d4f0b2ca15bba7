/* Lets threads wait for a change in atomic state: they spin briefly, and then sleep. */
#ifndef THRONG_CORE_MONITOR_H
#define THRONG_CORE_MONITOR_H

#include "base/platform/threads.h"

#include <stdatomic.h>

typedef struct Monitor {
    ThreadMutex mutex;
    ThreadCondition changed;
    atomic_int sleepers;
    const atomic_int *busy; /* while it is above 0 the next change is near, so nobody goes to sleep */
} Monitor;

void monitor_init(Monitor *monitor, const atomic_int *busy);
void monitor_destroy(Monitor *monitor);

/* Whoever makes `is_ready` true calls monitor_notify afterwards. */
void monitor_await(Monitor *monitor, bool (*is_ready)(const void *context), const void *context);
void monitor_notify(Monitor *monitor);

/* For a wait on another thread that is running now. It never sleeps. */
void spin_until_zero(const atomic_int *value);

#endif
