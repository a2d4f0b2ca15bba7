/* The gaits of gait.h, for kernels. */
#ifndef THRONG_COLUMNS_GAIT_LANES_H
#define THRONG_COLUMNS_GAIT_LANES_H

#include "base/simd/wide.h"
#include "crowd/columns/gait.h"

WIDE_INLINE WideInt gait_bit(Wide stride, Wide squared_speed, int32_t bit, float starts, float stops)
{
    const Wide least = wide_pick(wide_is_zero((WideInt)stride & bit), wide(starts * starts), wide(stops * stops));
    return wide_int_only(wide_above(squared_speed, least), wide_int(bit));
}

/* The gait at that speed, after the one that the stride keeps. */
WIDE_INLINE WideInt gait_after(Wide stride, Wide squared_speed)
{
    return gait_bit(stride, squared_speed, GAIT_MOVES, STARTS_WALKING, STOPS_WALKING) |
           gait_bit(stride, squared_speed, GAIT_RUNS, STARTS_RUNNING, STOPS_RUNNING);
}

WIDE_INLINE Wide stride_with_gait(Wide stride, WideInt gait) { return (Wide)(((WideInt)stride & ~GAIT_BITS) | gait); }

#endif
