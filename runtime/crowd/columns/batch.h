/* For paired kernels: a troop is a run of blocks in a row, which go through each stage of a kernel together. A stage is
 * then a short loop whose rounds the processor can overlap, and it knows how often later loops will turn. */
#ifndef THRONG_COLUMNS_BATCH_H
#define THRONG_COLUMNS_BATCH_H

#include "crowd/columns/sweep.h"

enum { TROOP_BLOCKS = 16, TROOP_LANES = TROOP_BLOCKS * LANES };

/* From the first to before the end. */
typedef struct LaneRun {
    int32_t first, end;
} LaneRun;

typedef struct Troop {
    int32_t first, blocks;
    uint32_t seekers;                                  /* a bit for each block that needs neighbours */
    LaneRun candidates[SWEEP_MOST_ROWS][TROOP_BLOCKS]; /* by window; none for the other blocks */
} Troop;

WIDE_INLINE void troop_begin(Troop *troop, int32_t first)
{
    troop->first = first;
    troop->blocks = 0;
    troop->seekers = 0;
}

/* Takes in the next WIDE_BLOCKS, of which those lanes need neighbours. */
WIDE_INLINE void troop_grow(Troop *troop, Mask lanes)
{
    const uint32_t bits = wide_bits(lanes);
    for (uint32_t i = 0; i < WIDE_BLOCKS; i++)
        troop->seekers |= (uint32_t)((bits >> i * LANES & UINT8_MAX) != 0) << (uint32_t)troop->blocks++;
}

WIDE_INLINE void troop_find_candidates(Troop *troop, Sweep *sweep)
{
    for (int32_t block = 0; block < troop->blocks; block++) {
        if (!(troop->seekers >> (uint32_t)block & 1U)) {
            for (int32_t i = 0; i < sweep->count; i++) troop->candidates[i][block] = (LaneRun){INT32_MAX, 0};
            continue;
        }
        const Extent extent = sweep_extent(sweep, troop->first + block * LANES);
        for (int32_t i = 0, count = sweep->count; i < count; i++) {
            sweep_slide(sweep, &sweep->windows[i], extent);
            troop->candidates[i][block] = (LaneRun){sweep->windows[i].from, sweep->windows[i].to};
        }
    }
}

/* Those of all its blocks in one window. In a heap, a block's may begin before those of the block before it. */
WIDE_INLINE LaneRun troop_candidates(const Troop *troop, int32_t window)
{
    LaneRun all = {INT32_MAX, 0};
    for (int32_t block = 0; block < troop->blocks; block++) {
        all.first = min_int(all.first, troop->candidates[window][block].first);
        all.end = max_int(all.end, troop->candidates[window][block].end);
    }
    return all;
}

#endif
