/* Few agents change rows between two sorts, and the rest stay nearly in order. So each row sorts those who stay and
 * those who arrive apart, and merges the two; only the few who change rows are handled on one thread. */
#include "base/core/sort.h"
#include "crowd/columns/grid.h"

enum { BAND_SIZE = 1024 }; /* enough work to be worth waking a thread for */

typedef struct Sorter {
    Grid *grid;
    ColumnStore *store;
    int32_t *entries;
    RowCopy *copy_rows;
} Sorter;

/* In the row's own part of `keys`, stayers fill the front, and leavers the back as their new row and old index. */
static void split_row(const Grid *grid, const Columns *columns, int32_t row_index)
{
    GridRow *row = &grid->rows.items[row_index];
    uint64_t *front = grid->keys + row->first;
    uint64_t *back = front + row->count;
    for (int32_t index = row->first, end = row_end(row); index < end; index++) {
        if (columns->slot[index] == 0) continue;
        const int32_t now = grid_row_of(grid, columns->pose.y[index]);
        if (now == row_index) *front++ = sort_key(columns->pose.x[index], index);
        else *--back = (uint64_t)now << 32U | (uint32_t)index;
    }
    row->stayers = (int32_t)(front - grid->keys) - row->first;
    row->leavers = row_end(row) - (int32_t)(back - grid->keys);
    sort_keys(grid->keys + row->first, row->stayers);
}

static void split_band(void *context, int32_t band, int32_t worker)
{
    (void)worker;
    const Sorter *sorter = context;
    const int32_t *bands = sorter->grid->bands.items;
    for (int32_t row = bands[band]; row < bands[band + 1]; row++) split_row(sorter->grid, &sorter->store->now, row);
}

static void add_arrival(Grid *grid, int32_t to_row, uint32_t index, bool counting)
{
    GridRow *row = &grid->rows.items[to_row];
    if (!counting) grid->arrival_keys[row->first_arrival + row->arrivals] = index;
    row->arrivals++;
}

static void add_all_arrivals(Grid *grid, const ColumnStore *store, bool counting)
{
    for (int32_t row_index = 0; row_index < grid->row_count; row_index++) {
        const GridRow *row = &grid->rows.items[row_index];
        for (int32_t at = row_end(row) - row->leavers, end = row_end(row); at < end; at++)
            add_arrival(grid, (int32_t)(grid->keys[at] >> 32U), (uint32_t)grid->keys[at], counting);
    }
    for (int32_t index = grid->sorted; index < store->used; index++)
        if (store->now.mode[index] != MODE_PADDING)
            add_arrival(grid, grid_row_of(grid, store->now.pose.y[index]), (uint32_t)index, counting);
}

static void list_arrivals(Grid *grid, const ColumnStore *store)
{
    for (int32_t row_index = 0; row_index < grid->row_count; row_index++) grid->rows.items[row_index].arrivals = 0;
    add_all_arrivals(grid, store, true);
    for (int32_t row_index = 0, total = 0; row_index < grid->row_count; row_index++) {
        GridRow *row = &grid->rows.items[row_index];
        row->first_arrival = total;
        total += row->arrivals;
        row->arrivals = 0;
    }
    add_all_arrivals(grid, store, false);
}

static int32_t members_of(const GridRow *row) { return row->stayers + row->arrivals; }

/* Returns how many indices the rows take. While newcomers keep coming, a row that would be full ends with a vacancy. */
static int32_t lay_out_rows(Grid *grid, bool has_newcomers)
{
    int32_t used = 0;
    int32_t band_start = 0;
    grid->bands.count = 1;
    for (int32_t row_index = 0; row_index < grid->row_count; row_index++) {
        GridRow *row = &grid->rows.items[row_index];
        row->old_first = row->first;
        row->first = used;
        row->count = members_of(row);
        row->count += has_newcomers && row->count > 0 && row->count % PAIR_LANES == 0;
        used += padded_count(row->count);
        if (used - band_start >= BAND_SIZE || row_index == grid->row_count - 1) {
            grid->bands.items[grid->bands.count++] = row_index + 1;
            band_start = used;
        }
    }
    return used;
}

static void merge_row(const Grid *grid, const Columns *old, const GridRow *row)
{
    uint64_t *arrival = grid->arrival_keys + row->first_arrival;
    for (int32_t i = 0; i < row->arrivals; i++) arrival[i] = sort_key(old->pose.x[arrival[i]], (int32_t)arrival[i]);
    sort_keys(arrival, row->arrivals);

    const uint64_t *stayer = grid->keys + row->old_first;
    const uint64_t *stayers_end = stayer + row->stayers;
    int32_t *permutation = grid->permutation + row->first;
    for (int32_t i = 0; i < row->arrivals; i++) {
        while (stayer < stayers_end && *stayer < arrival[i]) *permutation++ = (int32_t)(uint32_t)*stayer++;
        *permutation++ = (int32_t)(uint32_t)arrival[i];
    }
    while (stayer < stayers_end) *permutation++ = (int32_t)(uint32_t)*stayer++;
    for (int32_t spare = members_of(row); spare < padded_count(row->count); spare++, permutation++)
        *permutation = permutation[-1];
}

static void finish_row(const Sorter *sorter, GridRow *row)
{
    const Columns *fresh = &sorter->store->spare;
    const int32_t end = row->first + members_of(row);
    for (int32_t index = row->first; index < end; index++)
        if (fresh->slot[index]) sorter->entries[fresh->slot[index]] = index;
    row->idle_ticks = ROW_WOKEN;
    row->contacts = 0;
    for (int32_t index = end; index < padded_count(row_end(row)); index++) columns_make_padding(fresh, index);
    memcpy(sorter->grid->sorted_x + row->first, fresh->pose.x + row->first,
           (size_t)padded_count(row->count) * sizeof(float));
    if (end < row_end(row)) sorter->grid->sorted_x[end] = fresh->pose.x[end - 1];
}

static void fill_band(void *context, int32_t band, int32_t worker)
{
    (void)worker;
    const Sorter *sorter = context;
    const Grid *grid = sorter->grid;
    GridRow *first = grid->rows.items + grid->bands.items[band];
    GridRow *last = grid->rows.items + grid->bands.items[band + 1] - 1;
    for (const GridRow *row = first; row <= last; row++) merge_row(grid, &sorter->store->now, row);
    sorter->copy_rows(grid, sorter->store, first, last);
    for (GridRow *row = first; row <= last; row++) finish_row(sorter, row);
}

void grid_sort(Grid *grid, ColumnStore *store, Pool *pool, ThrongSimd simd, int32_t *entries)
{
    Sorter sorter = {grid, store, .copy_rows = WIDE_PICK(simd, grid_copy_rows)};
    sorter.entries = entries;
    if (store->used > grid->sorted) memset(grid->buckets, 0, (grid->bucket_mask + 1) * sizeof *grid->buckets);
    pool_run(pool, grid_band_count(grid), split_band, &sorter);
    list_arrivals(grid, store);
    const int32_t used = lay_out_rows(grid, store->used > grid->sorted);
    pool_run(pool, grid_band_count(grid), fill_band, &sorter);

    const Columns old = store->now;
    store->now = store->spare;
    store->spare = old;
    store->used = grid->sorted = used;
    grid->widest = grid->fastest = grid->slack = grid->drift = 0;
    for (const GridRow *row = grid->rows.items; row < grid->rows.items + grid->row_count; row++) {
        grid->widest = max_float(grid->widest, row->widest);
        grid->fastest = max_float(grid->fastest, row->fastest);
    }
    grid->stale = false;
}
