/* A binary heap of sort keys with the least on top, in an array that has room. */
#ifndef THRONG_CORE_HEAP_H
#define THRONG_CORE_HEAP_H

#include <stdint.h>

static inline void heap_push(uint64_t *keys, int32_t *count, uint64_t key)
{
    int32_t at = (*count)++;
    for (; at > 0 && keys[(at - 1) / 2] > key; at = (at - 1) / 2) keys[at] = keys[(at - 1) / 2];
    keys[at] = key;
}

static inline uint64_t heap_pop(uint64_t *keys, int32_t *count)
{
    const int32_t left = --*count;
    const uint64_t least = keys[0];
    const uint64_t last = keys[left];
    int32_t at = 0;
    for (int32_t child = 1; child < left; at = child, child = 2 * at + 1) {
        child += child + 1 < left && keys[child + 1] < keys[child];
        if (keys[child] >= last) break;
        keys[at] = keys[child];
    }
    keys[at] = last;
    return least;
}

#endif
