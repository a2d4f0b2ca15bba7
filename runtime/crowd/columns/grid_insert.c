/* Puts a few newcomers into their rows without a sort. Each takes the padding that is nearest to its place in the row,
 * and those in between move over by one. */
#include "crowd/columns/grid.h"

#include <string.h>

enum { INDICES_PER_NEWCOMER = 128 /* with more newcomers than that, a sort is the cheaper */, NO_PADDING = -1 };

static int32_t nearest_padding(const Columns *c, const GridRow *row, int32_t place)
{
    const int32_t end = row->first + padded_count(row->count);
    for (int32_t after = place, before = place - 1; after < end || before >= row->first; after++, before--) {
        if (after < end && c->mode[after] == MODE_PADDING) return after;
        if (before >= row->first && c->mode[before] == MODE_PADDING) return before;
    }
    return NO_PADDING;
}

/* Closes the padding up, which frees `place`, and fills that. */
static void insert_value(float *column, int32_t padding, int32_t place, const float *value)
{
    if (padding > place) memmove(column + place + 1, column + place, (size_t)(padding - place) * sizeof *column);
    else memmove(column + padding, column + padding + 1, (size_t)(place - padding) * sizeof *column);
    memcpy(column + place, value, sizeof *column);
}

/* False if its row is full. */
static bool insert(Grid *grid, const Columns *c, int32_t newcomer, int32_t *entries)
{
    GridRow *row = &grid->rows.items[grid_row_of(grid, c->pose.y[newcomer])];
    int32_t place = grid_seek(grid, row, c->pose.x[newcomer]);
    const int32_t padding = nearest_padding(c, row, place);
    if (padding == NO_PADDING) return false;
    place -= padding < place;
    insert_value(grid->sorted_x, padding, place, c->pose.x + newcomer);
    for (int column = 0; column < COLUMN_COUNT; column++)
        insert_value(c->all[column], padding, place, (const float *)c->all[column] + newcomer);
    columns_make_padding(c, newcomer);
    for (int32_t index = min_int(place, padding); index <= max_int(place, padding); index++)
        if (c->slot[index]) entries[c->slot[index]] = index;
    row->count += padding == row_end(row);
    /* This wakes the row, so those around it list their contacts anew. */
    grid_note_traits(grid, place, c->radius[place], c->speed[place]);
    return true;
}

bool grid_insert_newcomers(Grid *grid, ColumnStore *store, int32_t *entries)
{
    if (store->used - grid->sorted > grid->sorted / INDICES_PER_NEWCOMER) return false;
    for (int32_t index = grid->sorted; index < store->used; index++)
        if (store->now.mode[index] != MODE_PADDING && !insert(grid, &store->now, index, entries)) return false;
    memset(grid->buckets, 0, (grid->bucket_mask + 1) * sizeof *grid->buckets);
    store->used = grid->sorted;
    return true;
}
