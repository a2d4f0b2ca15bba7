#include "world/step/clock.h"

#include <math.h>

int32_t clock_elapse(WorldClock *clock, double seconds)
{
    const double ticks = clock->fraction + fmin(seconds, 1e6) * THRONG_TICKS_PER_SECOND;
    const double whole = floor(ticks + 1e-6); /* frames that add up to a tick must make one, whatever the rounding */
    clock->fraction = ticks - whole;
    clock->running |= seconds > 0;
    return (int32_t)fmin(whole, THRONG_MAX_CATCH_UP);
}

float clock_alpha(const WorldClock *clock)
{
    if (!clock->running) return 1;
    /* Pipelined drawing runs a tick behind, and must not jump ahead when some call finishes that tick early. */
    return (float)fmax(clock->fraction, 0) - (clock->pipelined && !clock->in_flight ? 1.0F : 0.0F);
}

double clock_record_tick(WorldClock *clock, int64_t tick)
{
    /* The first tick sets the scene up, and is so slow that it is left out of the average. */
    const double share = 1 / fmin(fmax((double)tick - 1, 1), THRONG_TICKS_PER_SECOND);
    double total = 0;
    for (TickPass pass = 0; pass < PASS_COUNT; pass++) {
        clock->smooth_ms[pass] += share * (clock->pass_ms[pass] - clock->smooth_ms[pass]);
        total += clock->pass_ms[pass];
    }
    return total;
}
