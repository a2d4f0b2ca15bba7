/* For kernels: walks along a row a block at a time, keeping a window of candidate neighbours in each row nearby. */
#ifndef THRONG_COLUMNS_SWEEP_H
#define THRONG_COLUMNS_SWEEP_H

#include "base/simd/wide.h"
#include "crowd/columns/grid.h"
#include "crowd/defs/model.h"

enum {
    SWEEP_MOST_ROWS = 41,
    /* A window reaches at most this many indices to either side of its block, so that a pile-up on one spot costs no
     * more than a packed crowd. */
    SWEEP_MOST_BESIDE = 48
};

typedef struct SweepWindow {
    const GridRow *row;
    float reach;       /* metres along x, between sorted positions */
    int32_t end;       /* of the row */
    int32_t low, high; /* indices in reach */
    int32_t from, to;  /* the candidates among them */
} SweepWindow;

typedef struct Sweep {
    const Grid *grid;
    const GridRow *row;
    int32_t count;
    SweepWindow windows[SWEEP_MOST_ROWS];
} Sweep;

/* Candidates are those who were sorted within `reach` metres, plus their radius times `per_radius`. Unless `exact`, the
 * outer fringe may be missed, for influences that fade there. */
WIDE_INLINE void sweep_begin(Sweep *sweep, const Grid *grid, int32_t row_index, float reach, float per_radius,
                             bool exact)
{
    const float most = reach + per_radius * grid->widest;
    const int32_t span = min_int((int32_t)(most / ROW_HEIGHT) + 1, SWEEP_MOST_ROWS / 2);
    sweep->grid = grid;
    sweep->row = &grid->rows.items[row_index];
    sweep->count = 0;
    for (int32_t other = max_int(row_index - span, 0); other <= min_int(row_index + span, grid->row_count - 1);
         other++) {
        const GridRow *row = &grid->rows.items[other];
        const float own = reach + per_radius * row->widest;
        const float between = (float)(max_int(other - row_index, row_index - other) - 1) * ROW_HEIGHT;
        if (row->count > 0 && between < own * (exact ? 1.0F : 0.8F))
            sweep->windows[sweep->count++] =
                (SweepWindow){row, own, row_end(row), .low = row->first, .high = row->first};
    }
}

WIDE_INLINE int32_t sweep_advance(const float *sorted_x, int32_t index, int32_t end, float x)
{
    for (;;) {
        uint32_t before = 0;
        for (int32_t at = 0; at < PAIR_LANES; at += WIDE_LANES)
            before |= wide_bits(wide_below(wide_load(sorted_x + index + at), wide(x))) << (uint32_t)at;
        const int32_t run = __builtin_ctz(~before);
        index = min_int(index + run, end);
        if (__builtin_expect(run < PAIR_LANES || index == end, 1)) return index;
    }
}

static __attribute__((noinline, unused)) void sweep_trim(const Sweep *sweep, SweepWindow *window, int32_t block,
                                                         float left, float right)
{
    const bool own = window->row == sweep->row;
    const int32_t first = own ? block : grid_seek(sweep->grid, window->row, left);
    const int32_t last = own ? block + LANES : grid_seek(sweep->grid, window->row, right);
    window->from = max_int(window->from, first - SWEEP_MOST_BESIDE);
    window->to = min_int(window->to, last + SWEEP_MOST_BESIDE);
}

/* Where a block was along its row at the last sort. */
typedef struct BlockExtent {
    int32_t block;
    float left, right;
} BlockExtent;

WIDE_INLINE BlockExtent sweep_extent(const Sweep *sweep, int32_t block)
{
    const float *sorted_x = sweep->grid->sorted_x;
    return (BlockExtent){block, sorted_x[block], sorted_x[min_int(block + LANES, row_end(sweep->row)) - 1]};
}

/* Blocks must come in order, though some may be skipped. */
WIDE_INLINE void sweep_slide(const Sweep *sweep, SweepWindow *window, BlockExtent extent)
{
    const float *sorted_x = sweep->grid->sorted_x;
    window->from = window->low = sweep_advance(sorted_x, window->low, window->end, extent.left - window->reach);
    window->to = window->high = sweep_advance(sorted_x, window->high, window->end, extent.right + window->reach);
    if (__builtin_expect(window->to - window->from > 2 * SWEEP_MOST_BESIDE + LANES, 0))
        sweep_trim(sweep, window, extent.block, extent.left, extent.right);
}

WIDE_INLINE void sweep_to_block(Sweep *sweep, int32_t block)
{
    const BlockExtent extent = sweep_extent(sweep, block);
    for (SweepWindow *window = sweep->windows; window < sweep->windows + sweep->count; window++)
        sweep_slide(sweep, window, extent);
}

/* For a steering pass that is `done` indices along its row: prefetches as much of the next row to have this turn, in
 * the columns `own`, and of that row and its two neighbours, in the columns `seen`. */
WIDE_INLINE void sweep_prefetch(const Grid *grid, int32_t row_index, int32_t done, const void *const *own,
                                int32_t own_count, const void *const *seen, int32_t seen_count)
{
    if (done % PAIR_LANES != 0 || row_index + STEER_TICKS >= grid->row_count) return;
    const GridRow *next = &grid->rows.items[row_index + STEER_TICKS];
    const int32_t first = next[-1].first + STEER_TICKS * done;
    if (first + STEER_TICKS * PAIR_LANES > grid->sorted) return;
    columns_prefetch(seen, seen_count, first, STEER_TICKS * PAIR_LANES);
    if (done < next->count) columns_prefetch(own, own_count, next->first + done, PAIR_LANES);
}

/* Bit n is set if `index` + n is before `to`. */
WIDE_INLINE uint32_t lanes_before(int32_t index, int32_t to)
{
    return (1U << (uint32_t)min_int(to - index, LANES)) - 1;
}

/* Positions packed into two 16-bit numbers halve the cost of a first scan for neighbours. They wrap every 512 m, so a
 * scan may let a far-off candidate through, and the exact test that follows must ignore it. */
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
