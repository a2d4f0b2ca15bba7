#include "base/core/sort.h"

#include "base/core/maths.h"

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

enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, FEW_KEYS = 96 };

/* Sorts by two digits of the keys, from that bit up, after `least` has been taken from them. */
static void sort_by_digits(uint64_t *keys, uint64_t *scratch, int32_t count, uint64_t least, uint32_t shift)
{
    int32_t low[DIGITS] = {0};
    int32_t high[DIGITS] = {0};
    for (int32_t i = 0; i < count; i++) {
        const uint64_t digits = (keys[i] - least) >> shift;
        low[digits % DIGITS]++;
        high[digits / DIGITS % DIGITS]++;
    }
    for (int32_t digit = 0, lows = 0, highs = 0; digit < DIGITS; digit++) {
        lows += low[digit];
        highs += high[digit];
        low[digit] = lows - low[digit];
        high[digit] = highs - high[digit];
    }
    for (int32_t i = 0; i < count; i++) scratch[low[((keys[i] - least) >> shift) % DIGITS]++] = keys[i];
    for (int32_t i = 0; i < count; i++) keys[high[((scratch[i] - least) >> shift) / DIGITS % DIGITS]++] = scratch[i];
}

void sort_float_keys(uint64_t *keys, uint64_t *scratch, int32_t count)
{
    enum { LAST_BITS = 4 }; /* of a value: few differ in no others, and the last pass sees to those */
    uint32_t least = UINT32_MAX;
    uint32_t most = 0;
    for (int32_t i = 0; i < count; i++) {
        const uint32_t value = (uint32_t)(keys[i] >> 32U);
        least = value < least ? value : least;
        most = value > most ? value : most;
    }
    if (count > FEW_KEYS && most > least) {
        const int32_t unsorted = max_int(32 - __builtin_clz(most - least) - 2 * DIGIT_BITS, 0);
        if (unsorted > LAST_BITS) sort_by_digits(keys, scratch, count, (uint64_t)least << 32U, 32);
        sort_by_digits(keys, scratch, count, (uint64_t)least << 32U, 32U + (uint32_t)unsorted);
    }
    sort_keys(keys, count);
}

static void swap_bytes(uint8_t *a, uint8_t *b, size_t size)
{
    uint8_t kept[64];
    for (size_t at = 0; at < size; at += sizeof kept) {
        const size_t length = size - at < sizeof kept ? size - at : sizeof kept;
        memcpy(kept, a + at, length);
        memcpy(a + at, b + at, length);
        memcpy(b + at, kept, length);
    }
}

/* In a binary heap with the greatest on top. */
static void sift_down(uint8_t *items, size_t at, size_t count, size_t size, ItemComparison *compare)
{
    for (size_t child = 2 * at + 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && compare(items + child * size, items + (child + 1) * size) < 0;
        if (compare(items + at * size, items + child * size) >= 0) return;
        swap_bytes(items + at * size, items + child * size, size);
    }
}

void sort_items(void *items, int32_t count, size_t size, ItemComparison *compare)
{
    for (size_t at = (size_t)count / 2; at > 0; at--) sift_down(items, at - 1, (size_t)count, size, compare);
    for (size_t left = (size_t)count; left-- > 1;) {
        swap_bytes(items, (uint8_t *)items + left * size, size);
        sift_down(items, 0, left, size, compare);
    }
}
