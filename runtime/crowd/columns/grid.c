#include "crowd/columns/grid.h"

#include <string.h>

enum { FEW_NEWCOMERS = 32 };

static int32_t cell_of(float v) { return (int32_t)floorf(clamp_float(v, -1e6F, 1e6F) * (1 / ROW_HEIGHT)); }

static uint32_t bucket_of(const Grid *grid, int32_t column, int32_t row)
{
    return ((uint32_t)column + (uint32_t)row * 0x9E3779B1U) & grid->bucket_mask;
}

static void chain_newcomer(Grid *grid, const ColumnStore *store, int32_t index)
{
    const Vec2 at = column_position(&store->now, index);
    int32_t *bucket = &grid->buckets[bucket_of(grid, cell_of(at.x), cell_of(at.y))];
    grid->permutation[index] = *bucket;
    *bucket = index + 1;
}

static void free_index_arrays(const Grid *grid, Memory *memory)
{
    memory_free(memory, grid->sorted_x);
    memory_free(memory, grid->keys);
    memory_free(memory, grid->arrival_keys);
    memory_free(memory, grid->permutation);
    memory_free(memory, grid->buckets);
    memory_free(memory, grid->hero_lanes);
    memory_free(memory, grid->contacts);
}

static bool match_capacity(Grid *grid, const ColumnStore *store, Memory *memory)
{
    if (grid->capacity >= store->capacity) return true;
    Grid grown = *grid;
    grown.capacity = store->capacity;
    for (grown.bucket_mask = 63; grown.bucket_mask < (uint32_t)grown.capacity / 4;)
        grown.bucket_mask = 2 * grown.bucket_mask + 1;
    grown.sorted_x = NEW(memory, float, grown.capacity + STORE_OVERREAD);
    grown.keys = NEW_SCRATCH(memory, uint64_t, grown.capacity);
    grown.arrival_keys = NEW_SCRATCH(memory, uint64_t, grown.capacity);
    grown.permutation = NEW(memory, int32_t, grown.capacity);
    grown.buckets = NEW(memory, int32_t, grown.bucket_mask + 1);
    grown.hero_lanes = NEW(memory, uint8_t, grown.capacity / LANES + 1);
    grown.contacts = NEW_SCRATCH(memory, Contact, (size_t)grown.capacity * CONTACTS_PER_AGENT);
    if (!grown.contacts || !grown.hero_lanes || !grown.sorted_x || !grown.keys || !grown.arrival_keys ||
        !grown.permutation || !grown.buckets) {
        free_index_arrays(&grown, memory);
        return false;
    }
    for (int32_t index = 0; index < grid->sorted; index++) grown.sorted_x[index] = grid->sorted_x[index];
    for (int32_t block = 0; block < grid->sorted / LANES; block++) grown.hero_lanes[block] = grid->hero_lanes[block];
    for (int32_t row_index = 0; row_index < grid->row_count; row_index++) {
        const GridRow *row = &grid->rows.items[row_index];
        if (row->contacts > 0)
            memcpy(row_contacts(&grown, row), row_contacts(grid, row), (size_t)row->contacts * sizeof(Contact));
    }
    for (int32_t index = grid->sorted; index < store->used; index++) chain_newcomer(&grown, store, index);
    free_index_arrays(grid, memory);
    *grid = grown;
    return true;
}

static bool reserve_indices(Grid *grid, ColumnStore *store, Memory *memory, int32_t rows, int32_t population,
                            int32_t more)
{
    const int32_t padded = population + PAIR_LANES * min_int(population, rows);
    return store_reserve(store, memory, max_int(padded, store->used) + more + PAIR_LANES) &&
           match_capacity(grid, store, memory);
}

bool grid_reserve(Grid *grid, ColumnStore *store, Memory *memory, int32_t population, int32_t more)
{
    return reserve_indices(grid, store, memory, grid->row_count, population, more);
}

bool grid_cover(Grid *grid, ColumnStore *store, Memory *memory, Box bounds, int32_t population)
{
    const int32_t rows = grid_rows_for(bounds);
    if (rows == grid->row_count && bounds.low.y == grid->top) return true;
    if (!ARRAY_RESERVE(memory, grid->rows, rows) || !ARRAY_RESERVE(memory, grid->bands, rows + 1) ||
        !reserve_indices(grid, store, memory, rows, population, 0))
        return false;

    grid->top = bounds.low.y;
    grid->row_count = rows;
    for (int32_t row = 0; row < rows; row++) grid->rows.items[row] = (GridRow){0};
    grid->bands.items[0] = 0;
    grid->bands.count = 1;
    for (int32_t index = 0; index < grid->sorted; index++) chain_newcomer(grid, store, index);
    grid->sorted = 0;
    grid->stale = true;
    return true;
}

void grid_free(Grid *grid, Memory *memory)
{
    free_index_arrays(grid, memory);
    ARRAY_FREE(memory, grid->rows);
    ARRAY_FREE(memory, grid->bands);
}

void grid_add_newcomer(Grid *grid, const ColumnStore *store) { chain_newcomer(grid, store, store->used - 1); }

void grid_vacate(Grid *grid, const ColumnStore *store, int32_t index)
{
    columns_make_padding(&store->now, index);
    grid_wake(grid, index);
}

bool grid_would_stray(const Grid *grid, int32_t index, Vec2 to)
{
    if (index >= grid->sorted) return false;
    const float allowed = grid_displacement(grid);
    const int32_t row = (int32_t)(grid_row_at(grid, index) - grid->rows.items);
    return fabsf(to.x - grid->sorted_x[index]) > allowed || grid_row_of(grid, to.y - allowed) > row ||
           grid_row_of(grid, to.y + allowed) < row;
}

int32_t grid_make_newcomer(Grid *grid, ColumnStore *store, int32_t index)
{
    const int32_t newcomer = store->used++;
    for (int column = 0; column < COLUMN_COUNT; column++)
        memcpy((float *)store->now.all[column] + newcomer, (float *)store->now.all[column] + index, sizeof(float));
    grid_vacate(grid, store, index);
    grid_add_newcomer(grid, store);
    return newcomer;
}

void grid_relocate(Grid *grid, const ColumnStore *store, int32_t index, Vec2 to)
{
    if (grid_would_stray(grid, index, to)) grid->slack += vec_distance(column_position(&store->now, index), to);
    grid_displace(grid, store, index, to);
}

void grid_displace(Grid *grid, const ColumnStore *store, int32_t index, Vec2 to)
{
    const Vec2 from = column_position(&store->now, index);
    store->now.pose.x[index] = to.x;
    store->now.pose.y[index] = to.y;
    if (index < grid->sorted) {
        grid_wake(grid, index);
        return;
    }
    int32_t *link = &grid->buckets[bucket_of(grid, cell_of(from.x), cell_of(from.y))];
    while (*link != index + 1) link = &grid->permutation[*link - 1];
    *link = grid->permutation[index];
    chain_newcomer(grid, store, index);
}

GridRow *grid_row_at(const Grid *grid, int32_t index)
{
    GridRow *row = grid->rows.items;
    for (int32_t count = grid->row_count; count > 1; count -= count / 2)
        if (row[count / 2].first <= index) row += count / 2;
    return row;
}

void grid_note_traits(Grid *grid, int32_t index, float radius, float speed)
{
    grid->widest = max_float(grid->widest, radius);
    grid->fastest = max_float(grid->fastest, speed);
    if (index >= grid->sorted) return;
    GridRow *row = grid_row_at(grid, index);
    row->widest = max_float(row->widest, radius);
    row->fastest = max_float(row->fastest, speed);
    row->idle_ticks = ROW_WOKEN;
}

void grid_wake(Grid *grid, int32_t index)
{
    if (index < grid->sorted) grid_row_at(grid, index)->idle_ticks = ROW_WOKEN;
}

void grid_end_tick(Grid *grid)
{
    float step = 0;
    for (GridRow *row = grid->rows.items; row < grid->rows.items + grid->row_count; row++) {
        step = max_float(step, row->step);
        row->idle_ticks = row->changed ? ROW_MOVING : min_int(row->idle_ticks + 1, ROW_ASLEEP);
        row->step = 0;
        row->changed = false;
    }
    grid->drift += step;
}

int32_t grid_seek(const Grid *grid, const GridRow *row, float x)
{
    /* It halves down to a pair of blocks and counts in that, since no branch on a comparison could be predicted. */
    if (row->count == 0) return row->first;
    const float *pair = grid->sorted_x + row->first;
    for (int32_t pairs = padded_count(row->count) / PAIR_LANES; pairs > 1; pairs -= pairs / 2) {
        const int32_t half = pairs / 2 * PAIR_LANES;
        pair += half & -(int32_t)(pair[half - 1] < x);
    }
    int32_t before = 0;
    for (int lane = 0; lane < PAIR_LANES; lane++) before += pair[lane] < x;
    return min_int((int32_t)(pair - grid->sorted_x) + before, row_end(row));
}

bool grid_visit_newcomers(const Grid *grid, const ColumnStore *store, Box box, IndexVisitor *visit, void *context)
{
    const int32_t newcomers = store->used - grid->sorted;
    const int32_t left = cell_of(box.low.x);
    const int32_t right = cell_of(box.high.x);
    const int32_t top = cell_of(box.low.y);
    const int32_t bottom = cell_of(box.high.y);
    if ((int64_t)(right - left + 1) * (bottom - top + 1) + FEW_NEWCOMERS > newcomers) {
        for (int32_t index = grid->sorted; index < store->used; index++)
            if (box_contains(box, column_position(&store->now, index)) && !visit(context, index)) return false;
        return true;
    }
    for (int32_t row = top; row <= bottom; row++)
        for (int32_t column = left; column <= right; column++)
            for (int32_t link = grid->buckets[bucket_of(grid, column, row)]; link; link = grid->permutation[link - 1]) {
                const Vec2 at = column_position(&store->now, link - 1);
                const bool found = box_contains(box, at) && cell_of(at.x) == column && cell_of(at.y) == row;
                if (found && !visit(context, link - 1)) return false;
            }
    return true;
}

bool grid_visit(const Grid *grid, const ColumnStore *store, Box box, IndexVisitor *visit, void *context)
{
    if (box.low.x > box.high.x || box.low.y > box.high.y) return true;
    box.high = vec(min_float(box.high.x, PADDING_POSITION / 2), min_float(box.high.y, PADDING_POSITION / 2));
    const Box wide = box_grow(box, grid_displacement(grid) + 1e-3F);
    const GridRow *last = &grid->rows.items[grid_row_of(grid, wide.high.y)];
    for (const GridRow *row = &grid->rows.items[grid_row_of(grid, wide.low.y)]; row <= last; row++) {
        const int32_t end = row_end(row);
        for (int32_t index = grid_seek(grid, row, wide.low.x); index < end && grid->sorted_x[index] <= wide.high.x;
             index++)
            if (box_contains(box, column_position(&store->now, index)) && !visit(context, index)) return false;
    }
    return grid->sorted == store->used || grid_visit_newcomers(grid, store, box, visit, context);
}
