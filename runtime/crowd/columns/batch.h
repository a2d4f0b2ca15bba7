/* For paired kernels: a batch is a run of blocks in a row, which go through each step of a kernel together.
 *
 * Each step is then a short loop whose iterations the processor can overlap, and it knows how long later loops are. */
#ifndef THRONG_COLUMNS_BATCH_H
#define THRONG_COLUMNS_BATCH_H

#include "crowd/columns/sweep.h"

enum { BATCH_BLOCKS = 16, BATCH_AGENTS = BATCH_BLOCKS * LANES };

/* Indices from `first` to before `end`. */
typedef struct IndexRun {
    int32_t first, end;
} IndexRun;

typedef struct BlockBatch {
    int32_t first, blocks;
    uint32_t querying;                                  /* a bit for each block that needs neighbours */
    IndexRun candidates[SWEEP_MOST_ROWS][BATCH_BLOCKS]; /* by window; none for the other blocks */
} BlockBatch;

WIDE_INLINE void batch_begin(BlockBatch *batch, int32_t first)
{
    batch->first = first;
    batch->blocks = 0;
    batch->querying = 0;
}

/* Adds the next WIDE_BLOCKS blocks, of which those lanes need neighbours. */
WIDE_INLINE void batch_grow(BlockBatch *batch, Mask lanes)
{
    const uint32_t bits = wide_bits(lanes);
    for (uint32_t i = 0; i < WIDE_BLOCKS; i++)
        batch->querying |= (uint32_t)((bits >> i * LANES & UINT8_MAX) != 0) << (uint32_t)batch->blocks++;
}

WIDE_INLINE void batch_find_candidates(BlockBatch *batch, Sweep *sweep)
{
    for (int32_t block = 0; block < batch->blocks; block++) {
        if (!(batch->querying >> (uint32_t)block & 1U)) {
            for (int32_t i = 0; i < sweep->count; i++) batch->candidates[i][block] = (IndexRun){INT32_MAX, 0};
            continue;
        }
        const BlockExtent extent = sweep_extent(sweep, batch->first + block * LANES);
        for (int32_t i = 0, count = sweep->count; i < count; i++) {
            sweep_slide(sweep, &sweep->windows[i], extent);
            batch->candidates[i][block] = (IndexRun){sweep->windows[i].from, sweep->windows[i].to};
        }
    }
}

/* The candidates of all its blocks in one window. In a pile-up, a block's may begin before the last block's do. */
WIDE_INLINE IndexRun batch_candidates(const BlockBatch *batch, int32_t window)
{
    IndexRun all = {INT32_MAX, 0};
    for (int32_t block = 0; block < batch->blocks; block++) {
        all.first = min_int(all.first, batch->candidates[window][block].first);
        all.end = max_int(all.end, batch->candidates[window][block].end);
    }
    return all;
}

#endif
