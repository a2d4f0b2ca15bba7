/* For kernels: lists the few agents that need scalar work after a vector pass. */
#ifndef THRONG_COLUMNS_INDEX_LISTS_H
#define THRONG_COLUMNS_INDEX_LISTS_H

#include "crowd/columns/columns.h"
#include "level/walls/level.h"

/* Lists the indices from `first` on whose bit is set, out of `count`. Returns how many it lists. */
static inline int32_t list_indices(const uint64_t *bits, int32_t first, int32_t count, int32_t *indices)
{
    int32_t listed = 0;
    for (int32_t at = 0; at < count; at += 64)
        for (uint64_t left = bits[at / 64]; left; left &= left - 1)
            indices[listed++] = first + at + __builtin_ctzll(left);
    return listed;
}

static inline void prefetch_walls(const Level *level, const Columns *c, const int32_t *indices, int32_t count)
{
    for (int32_t i = 0; i < count; i++) level_prefetch_cell(level, column_position(c, indices[i]));
    for (int32_t i = 0; i < count; i++) level_prefetch_walls(level, column_position(c, indices[i]));
}

#endif
