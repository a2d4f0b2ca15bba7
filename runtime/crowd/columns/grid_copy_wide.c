/* Copies the columns into their new order. A sort leaves most agents near their old neighbours, so a block is picked
 * out of a window of sixteen old indices at once, and only the few from elsewhere are copied singly. */
#include "base/simd/wide.h"
#include "crowd/columns/grid.h"

enum { RUN_LENGTH = 1024, WINDOW = 2 * LANES };

typedef int32_t ColumnWord __attribute__((may_alias));

/* Indices that are copied together, so that each column is read and written in long runs. */
typedef struct CopyRun {
    int32_t first, count;
    int32_t windows[RUN_LENGTH / LANES]; /* by block: the first old index */
    int32_t picks[RUN_LENGTH];           /* by new index: its place in the window */
    int32_t outliers[RUN_LENGTH];        /* new indices whose old one is outside their window */
    int32_t outlier_count;
} CopyRun;

WIDE_INLINE void plan_block(CopyRun *run, const int32_t *permutation, int32_t block, int32_t old_first)
{
    /* Arrivals from earlier rows wrap round, and so do not draw the window away from those who stay. */
    uint32_t least = UINT32_MAX;
    for (int lane = 0; lane < LANES; lane++) {
        const uint32_t along = (uint32_t)(permutation[block + lane] - old_first);
        least = along < least ? along : least;
    }
    const int32_t window = (int32_t)(least + (uint32_t)old_first);
    const Mask pick = wide_load_int(permutation + block) - window;
    run->windows[run->count / LANES] = window;
    wide_store_int(run->picks + run->count, pick & (WINDOW - 1));
    run->count += LANES;
    for (uint32_t outliers = wide_bits(pick | (WINDOW - 1 - pick)); outliers; outliers &= outliers - 1)
        run->outliers[run->outlier_count++] = block + __builtin_ctz(outliers);
}

WIDE_INLINE void copy_columns(const CopyRun *run, const ColumnStore *store, const int32_t *permutation, int first,
                              int count)
{
    const ColumnWord *from[4];
    ColumnWord *to[4];
    for (int i = 0; i < count; i++) {
        from[i] = store->now.all[first + i];
        to[i] = store->spare.all[first + i];
    }
    for (size_t block = 0, blocks = (size_t)run->count / LANES, index = (size_t)run->first; block < blocks;
         block++, index += LANES) {
        const Mask pick = wide_load_int(run->picks + block * LANES);
        const int32_t window = run->windows[block];
        for (int i = 0; i < count; i++) wide_store_int((int32_t *)to[i] + index, wide_look_up(from[i] + window, pick));
    }
    for (int32_t outlier = 0, outliers = run->outlier_count; outlier < outliers; outlier++) {
        const int32_t index = run->outliers[outlier];
        const int32_t old = permutation[index];
        for (int i = 0; i < count; i++) to[i][index] = from[i][old];
    }
}

static void copy_run(CopyRun *run, const ColumnStore *store, const int32_t *permutation)
{
    for (int column = 0; column + 4 <= COLUMN_COUNT; column += 4) copy_columns(run, store, permutation, column, 4);
    copy_columns(run, store, permutation, COLUMN_COUNT / 4 * 4, COLUMN_COUNT % 4);
    run->first += run->count;
    run->count = run->outlier_count = 0;
}

/* Its padding still repeats its last agent. */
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
    CopyRun run;
    run.first = first->first;
    run.count = run.outlier_count = 0;
    for (const GridRow *row = first; row <= last; row++)
        for (int32_t block = row->first; block < padded_count(row_end(row)); block += LANES) {
            if (run.count == RUN_LENGTH) copy_run(&run, store, grid->permutation);
            plan_block(&run, grid->permutation, block, row->old_first);
        }
    copy_run(&run, store, grid->permutation);
    for (GridRow *row = first; row <= last; row++) measure_row(row, &store->spare);
}
