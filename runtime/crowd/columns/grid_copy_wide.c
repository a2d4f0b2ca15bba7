/* Copies the columns into their new order. A sort leaves most lanes near their old neighbours, so a block is picked out
 * of sixteen old lanes at once, and only the few from elsewhere are copied singly. */
#include "base/simd/wide.h"
#include "crowd/columns/grid.h"

enum { STRETCH = 1024, WINDOW = 2 * LANES };

typedef int32_t Word __attribute__((may_alias));

/* Lanes that are copied together, so that each column is read and written in long runs. */
typedef struct Stretch {
    int32_t first, count;
    int32_t windows[STRETCH / LANES]; /* by block: the first old lane */
    int32_t picks[STRETCH];           /* by lane: its place in the window */
    int32_t strays[STRETCH];          /* lanes that are not in their window */
    int32_t stray_count;
} Stretch;

WIDE_INLINE void plan_block(Stretch *stretch, const int32_t *order, int32_t block, int32_t old_first)
{
    /* Arrivals from earlier rows wrap round, and so do not draw the window away from those who stay. */
    uint32_t least = UINT32_MAX;
    for (int lane = 0; lane < LANES; lane++) {
        const uint32_t along = (uint32_t)(order[block + lane] - old_first);
        least = along < least ? along : least;
    }
    const int32_t window = (int32_t)(least + (uint32_t)old_first);
    const Mask pick = wide_load_int(order + block) - window;
    stretch->windows[stretch->count / LANES] = window;
    wide_store_int(stretch->picks + stretch->count, pick & (WINDOW - 1));
    stretch->count += LANES;
    for (uint32_t strays = wide_bits(pick | (WINDOW - 1 - pick)); strays; strays &= strays - 1)
        stretch->strays[stretch->stray_count++] = block + __builtin_ctz(strays);
}

WIDE_INLINE void copy_columns(const Stretch *stretch, const ColumnStore *store, const int32_t *order, int first,
                              int count)
{
    const Word *from[4];
    Word *to[4];
    for (int i = 0; i < count; i++) {
        from[i] = store->now.all[first + i];
        to[i] = store->spare.all[first + i];
    }
    for (size_t block = 0, blocks = (size_t)stretch->count / LANES, lane = (size_t)stretch->first; block < blocks;
         block++, lane += LANES) {
        const Mask pick = wide_load_int(stretch->picks + block * LANES);
        const int32_t window = stretch->windows[block];
        for (int i = 0; i < count; i++) wide_store_int((int32_t *)to[i] + lane, wide_look_up(from[i] + window, pick));
    }
    for (int32_t stray = 0, strays = stretch->stray_count; stray < strays; stray++) {
        const int32_t lane = stretch->strays[stray];
        const int32_t old = order[lane];
        for (int i = 0; i < count; i++) to[i][lane] = from[i][old];
    }
}

static void copy_stretch(Stretch *stretch, const ColumnStore *store, const int32_t *order)
{
    for (int column = 0; column + 4 <= COLUMN_COUNT; column += 4) copy_columns(stretch, store, order, column, 4);
    copy_columns(stretch, store, order, COLUMN_COUNT / 4 * 4, COLUMN_COUNT % 4);
    stretch->first += stretch->count;
    stretch->count = stretch->stray_count = 0;
}

/* Its padding still repeats its last lane. */
WIDE_INLINE void measure_row(GridRow *row, const Columns *c)
{
    Wide widest = wide(0);
    Wide fastest = wide(0);
    for (int32_t block = row->first, end = row_end(row); block < end; block += LANES) {
        widest = wide_max(widest, wide_load(c->radius + block));
        fastest = wide_max(fastest, wide_load(c->speed + block));
    }
    row->widest = wide_reduce_max(widest);
    row->fastest = wide_reduce_max(fastest);
}

void WIDE_NAME(grid_copy_rows)(const Grid *grid, const ColumnStore *store, GridRow *first, GridRow *last)
{
    Stretch stretch;
    stretch.first = first->first;
    stretch.count = stretch.stray_count = 0;
    for (const GridRow *row = first; row <= last; row++)
        for (int32_t block = row->first; block < padded_count(row_end(row)); block += LANES) {
            if (stretch.count == STRETCH) copy_stretch(&stretch, store, grid->order);
            plan_block(&stretch, grid->order, block, row->old_first);
        }
    copy_stretch(&stretch, store, grid->order);
    for (GridRow *row = first; row <= last; row++) measure_row(row, &store->spare);
}
