/* Positions packed into two 16-bit numbers halve the cost of a first scan for neighbours. They wrap every 512 m, so a
 * scan may let a far-off candidate through, and the exact test that follows must ignore it. */
#ifndef THRONG_COLUMNS_PACKED_POSITIONS_H
#define THRONG_COLUMNS_PACKED_POSITIONS_H

#include "base/simd/wide.h"

#define PACKED_UNITS 128.0F /* to a metre */

WIDE_INLINE WideInt packed_position(Wide x, Wide y)
{
    const Wide most = wide(1e6F); /* the position of padding would overflow */
    return wide_pack16(wide_min(x, most) * PACKED_UNITS, wide_min(y, most) * PACKED_UNITS);
}

/* To compare with the dot product of an offset and itself. It allows for the rounding of both ends. */
WIDE_INLINE WideInt packed_squared_reach(Wide metres)
{
    const Wide units = wide_min(metres * PACKED_UNITS + 2, wide(INT16_MAX));
    return __builtin_convertvector(units * units, WideInt);
}

#endif
