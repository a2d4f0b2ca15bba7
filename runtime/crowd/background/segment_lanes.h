/* For kernels: what the timings of eight segments say, in ticks. */
#ifndef THRONG_BACKGROUND_SEGMENT_LANES_H
#define THRONG_BACKGROUND_SEGMENT_LANES_H

#include "base/simd/wide_records.h"
#include "crowd/background/background.h"

WIDE_INLINE Wide segment_ages(WideBits timing, uint32_t tick)
{
    return wide_bit_field(tick - (timing >> TICK_SHIFT), 0, 32 - TICK_SHIFT);
}

WIDE_INLINE Wide segment_lengths(const Background *background, WideBits timing)
{
    return (1 + wide_bit_field(timing, TURN_BITS, ROUND_BITS)) * (float)background->segment_ticks;
}

/* As far as they have turned at those ages. It may lie up to a half turn outside -pi to pi. */
WIDE_INLINE Wide segment_headings(Wide headings, WideBits timing, Wide ages)
{
    const Wide steps = wide_bit_field(timing, 0, TURN_BITS) - (float)TURN_STEPS;
    return headings - steps * wide_clamp((float)TURN_TICKS - ages, 0, TURN_TICKS) * (PI / TURN_STEPS / TURN_TICKS);
}

#endif
