/* Whether an agent stands, walks or runs. Each change comes at a higher speed than the change back, so that a speed
 * which hovers does not flicker. That takes the last gait, which the two lowest bits of the agent's stride keep: a
 * column of its own would cost every sort and every tick. */
#ifndef THRONG_COLUMNS_GAIT_H
#define THRONG_COLUMNS_GAIT_H

#include <stdint.h>
#include <string.h>

enum { GAIT_MOVES = 1, GAIT_RUNS = 2, GAIT_BITS = GAIT_MOVES | GAIT_RUNS };

/* m/s */
static const float STARTS_WALKING = 0.25F, STOPS_WALKING = 0.08F;
static const float STARTS_RUNNING = 2.3F, STOPS_RUNNING = 1.9F;

/* Adds to a stride, and keeps its gait. */
static inline float stride_advance(float stride, float metres)
{
    float sum = stride + metres;
    uint32_t before;
    uint32_t after;
    memcpy(&before, &stride, sizeof before);
    memcpy(&after, &sum, sizeof after);
    after = (after & ~(uint32_t)GAIT_BITS) | (before & GAIT_BITS);
    memcpy(&sum, &after, sizeof sum);
    return sum;
}

#endif
