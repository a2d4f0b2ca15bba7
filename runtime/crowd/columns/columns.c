#include "crowd/columns/columns.h"

#include <string.h>

_Static_assert(offsetof(Columns, slot) == (COLUMN_COUNT - 1) * sizeof(void *), "COLUMN_COUNT is out of date");
_Static_assert(sizeof(PoseColumns) == POSE_COLUMNS * sizeof(void *), "POSE_COLUMNS is out of date");

bool store_reserve(ColumnStore *store, Memory *memory, int32_t needed)
{
    if (needed <= store->capacity) return true;
    const int32_t capacity = max_int(needed, store->capacity + store->capacity / 2);
    /* An odd number of cache lines apart, so that one index of every column does not fall into the same cache set. */
    const size_t column_bytes = ((((size_t)capacity + STORE_OVERREAD) / 16 + 1) | 1U) * 64;
    char *block = memory_take_dense(memory, 2 * (size_t)COLUMN_COUNT, column_bytes);
    if (!block) return false;

    for (size_t column = 0; column < COLUMN_COUNT; column++) {
        char *fresh = block + column * column_bytes;
        if (store->used) memcpy(fresh, store->now.all[column], (size_t)store->used * sizeof(float));
        /* A sleeping row relies on its spare pose. */
        if (store->used && column < POSE_COLUMNS)
            memcpy(fresh + COLUMN_COUNT * column_bytes, fresh, (size_t)store->used * sizeof(float));
        store->now.all[column] = fresh;
        store->spare.all[column] = fresh + COLUMN_COUNT * column_bytes;
    }
    memory_free(memory, store->block);
    store->block = block;
    store->capacity = capacity;
    return true;
}

void store_free(ColumnStore *store, Memory *memory) { memory_free(memory, store->block); }

void store_swap_poses(ColumnStore *store)
{
    const PoseColumns old = store->now.pose;
    store->now.pose = store->spare.pose;
    store->spare.pose = old;
}

void columns_make_padding(const Columns *columns, int32_t index)
{
    for (int column = 0; column < COLUMN_COUNT; column++)
        memset((float *)columns->all[column] + index, 0, sizeof(float));
    columns->pose.x[index] = columns->pose.y[index] = columns->clearance[index] = PADDING_POSITION;
    columns->mass[index] = columns->stiffness_scale[index] = 1;
    columns->mode[index] = MODE_PADDING;
}
