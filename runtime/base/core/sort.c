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

/* Spreads the keys' values evenly over two digits, in order. */
typedef struct KeyScale {
    float least, most, steps_per_unit;
} KeyScale;

static inline float value_of(uint64_t key)
{
    uint32_t bits = (uint32_t)(key >> 32U);
    bits ^= ((bits >> 31U) - 1U) | 0x80000000U;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t step_of(KeyScale scale, uint64_t key)
{
    return (uint32_t)(int32_t)((clamp_float(value_of(key), scale.least, scale.most) - scale.least) *
                               scale.steps_per_unit);
}

static KeyScale measure(const uint64_t *keys, int32_t count)
{
    static const float FARTHEST = 1e30F;
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (int32_t i = 0; i < count; i++) {
        least = keys[i] < least ? keys[i] : least;
        most = keys[i] > most ? keys[i] : most;
    }
    KeyScale scale = {clamp_float(value_of(least), -FARTHEST, FARTHEST),
                      clamp_float(value_of(most), -FARTHEST, FARTHEST), 0};
    scale.steps_per_unit = (float)(DIGITS * DIGITS - 2) / max_float(scale.most - scale.least, 1 / FARTHEST);
    return scale;
}

void sort_float_keys(uint64_t *keys, uint64_t *scratch, int32_t count)
{
    if (count > FEW_KEYS) {
        const KeyScale scale = measure(keys, count);
        int32_t low[DIGITS + 1] = {0};
        int32_t high[DIGITS + 1] = {0};
        for (int32_t i = 0; i < count; i++) {
            const uint32_t step = step_of(scale, keys[i]);
            low[step % DIGITS + 1]++;
            high[step / DIGITS + 1]++;
        }
        for (int32_t digit = 1; digit < DIGITS; digit++) {
            low[digit] += low[digit - 1];
            high[digit] += high[digit - 1];
        }
        for (int32_t i = 0; i < count; i++) scratch[low[step_of(scale, keys[i]) % DIGITS]++] = keys[i];
        for (int32_t i = 0; i < count; i++) keys[high[step_of(scale, scratch[i]) / DIGITS]++] = scratch[i];
    }
    sort_keys(keys, count);
}
