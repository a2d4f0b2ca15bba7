#include "base/sort.h"

#include <stdbool.h>

/* Insertion sort over every `gap`th key. Gives up, with all keys still there, once it has shifted `budget` of them. */
static inline bool insert_all(uint64_t *keys, int32_t count, int32_t gap, int64_t budget)
{
    for (int32_t i = gap; i < count && budget >= 0; i++) {
        const uint64_t key = keys[i];
        int32_t at = i;
        for (; at >= gap && keys[at - gap] > key; at -= gap, budget--) keys[at] = keys[at - gap];
        keys[at] = key;
    }
    return budget >= 0;
}

void sort_keys(uint64_t *keys, int32_t count)
{
    if (insert_all(keys, count, 1, 4 * (int64_t)count + 256)) return;
    /* Shell's method; gaps that shrink by about 2.25 and stay odd do well on any input. */
    for (int32_t gap = count; gap > 1;) {
        gap = (int32_t)((uint32_t)((int64_t)gap * 4 / 9) | 1U);
        insert_all(keys, count, gap, INT64_MAX);
    }
}

uint64_t *sort_keys_by_value(uint64_t *keys, uint64_t *scratch, int32_t count)
{
    for (uint32_t shift = 32; shift < 64; shift += 8) {
        int32_t starts[257] = {0};
        for (int32_t i = 0; i < count; i++) starts[(keys[i] >> shift & 255U) + 1]++;
        for (int32_t digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
        for (int32_t i = 0; i < count; i++) scratch[starts[keys[i] >> shift & 255U]++] = keys[i];
        uint64_t *filled = scratch;
        scratch = keys;
        keys = filled;
    }
    return keys;
}
