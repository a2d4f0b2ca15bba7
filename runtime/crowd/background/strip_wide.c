#include "crowd/background/segment_lanes.h"
#include "crowd/background/strip.h"

uint32_t WIDE_NAME(chunk_in_strip)(const Background *background, int32_t chunk, int64_t tick, const Strip *strip)
{
    const BackgroundSegment *segments = segments_of(background, chunk);
    const int32_t count = background->chunks.items[chunk].count;
    uint64_t outside = 0;
    for (int32_t i = 0; i < count; i += LANES) {
        Wide words[LANES];
        wide_load_records(segments[i].words, count - i, words);
        const WideBits timing = (WideBits)words[WORD(BackgroundSegment, timing)];
        const Wide seconds =
            wide_min(segment_ages(timing, (uint32_t)tick), segment_lengths(background, timing)) * TICK_SECONDS;
        const Wide x = words[WORD(BackgroundSegment, origin.x)] + words[WORD(BackgroundSegment, velocity.x)] * seconds -
                       strip->middle.x;
        const Wide y = words[WORD(BackgroundSegment, origin.y)] + words[WORD(BackgroundSegment, velocity.y)] * seconds -
                       strip->middle.y;
        const Wide along = x * strip->direction.x + y * strip->direction.y;
        const Wide across = y * strip->direction.x - x * strip->direction.y;
        outside |= wide_bits(wide_above(wide_abs(along), wide(strip->half_length)) |
                             wide_above(wide_abs(across), wide(strip->half_width)))
                   << (uint32_t)i;
    }
    return (uint32_t)(~outside & (((uint64_t)1 << (uint32_t)count) - 1));
}
