/* Sorting in place. The C library's qsort allocates. */
#ifndef THRONG_CORE_SORT_H
#define THRONG_CORE_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* Ascending, and in linear time when the keys are nearly in order. */
void sort_keys(uint64_t *keys, int32_t count);

/* Sorts unordered keys by their high 32 bits, given scratch for as many. Returns whichever array holds them. */
uint64_t *sort_keys_by_value(uint64_t *keys, uint64_t *scratch, int32_t count);
/* Quicker, for keys from sort_key. */
void sort_float_keys(uint64_t *keys, uint64_t *scratch, int32_t count);

/* For what no key can stand for. Items that compare as equal end in any order. */
typedef int ItemComparison(const void *first, const void *second);
void sort_items(void *items, int32_t count, size_t size, ItemComparison *compare);

/* A key that sorts by `value`, then by `index`, which is its low 32 bits. */
static inline uint64_t sort_key(float value, int32_t index)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits ^= (0U - (bits >> 31U)) | 0x80000000U;
    return (uint64_t)bits << 32U | (uint32_t)index;
}

#endif
