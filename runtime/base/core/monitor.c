#include "base/core/monitor.h"

#include "base/platform/cpu.h"

enum { SPINS = 2000 }; /* some tens of microseconds: enough to bridge two passes of a tick, far less than a frame */

void monitor_init(Monitor *monitor, const atomic_int *busy)
{
    mutex_init(&monitor->mutex);
    condition_init(&monitor->changed);
    atomic_init(&monitor->sleepers, 0);
    monitor->busy = busy;
}

void monitor_destroy(Monitor *monitor)
{
    condition_destroy(&monitor->changed);
    mutex_destroy(&monitor->mutex);
}

void monitor_await(Monitor *monitor, bool (*is_ready)(const void *context), const void *context)
{
    for (int spin = 0; spin < SPINS; spin++) {
        if (is_ready(context)) return;
        if (spin == SPINS - 1 && atomic_load(monitor->busy) > 0) {
            thread_yield();
            spin = 0;
        }
        cpu_relax();
    }
    mutex_lock(&monitor->mutex);
    atomic_fetch_add(&monitor->sleepers, 1);
    while (!is_ready(context)) condition_wait(&monitor->changed, &monitor->mutex);
    atomic_fetch_sub(&monitor->sleepers, 1);
    mutex_unlock(&monitor->mutex);
}

void monitor_notify(Monitor *monitor)
{
    if (atomic_load(&monitor->sleepers) == 0) return;
    mutex_lock(&monitor->mutex);
    condition_broadcast(&monitor->changed);
    mutex_unlock(&monitor->mutex);
}

void spin_until_zero(const atomic_int *value)
{
    for (int spin = 0; spin < SPINS && atomic_load(value) != 0; spin++) cpu_relax();
    while (atomic_load(value) != 0) thread_yield();
}
