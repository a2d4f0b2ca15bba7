#include "world/draw/depth_sort.h"

#include "base/core/maths.h"
#include "base/core/sort.h"
#include "base/simd/backend.h"

enum { DIGIT_BITS = 9, DIGITS = 1 << DIGIT_BITS, STEPS = DIGITS * DIGITS };

/* Fewer do not pay for the digits' counts, and more would share too many steps. */
enum { FEWEST_BY_STEPS = 96, MOST_BY_STEPS = STEPS / 8 };

/* Rounds each y to one of the even steps from the least to the most. `steps` and `ys` have room for whole blocks, in
 * which the compiler makes vectors. False where they lie farther apart than floats reach. */
static bool find_steps(const ThrongInstance *records, int32_t count, float *restrict ys, uint32_t *restrict steps)
{
    for (int32_t i = 0; i < count; i++) ys[i] = records[i].y;
    float least[LANES];
    float most[LANES];
    for (int32_t n = 0; n < LANES; n++) least[n] = most[n] = ys[count + n] = ys[0];
    for (const float *block = ys; block < ys + count; block += LANES)
        for (int32_t n = 0; n < LANES; n++) {
            least[n] = min_float(least[n], block[n]);
            most[n] = max_float(most[n], block[n]);
        }
    float top = ys[0];
    float bottom = ys[0];
    for (int32_t n = 0; n < LANES; n++) {
        top = min_float(top, least[n]);
        bottom = max_float(bottom, most[n]);
    }
    if (!isfinite(bottom - top)) return false;
    const float scale = (STEPS - 1) / max_float(bottom - top, 1e-20F);
    for (ptrdiff_t first = 0; first < count; first += LANES)
        for (int32_t n = 0; n < LANES; n++)
            steps[first + n] = (uint32_t)(int32_t)((ys[first + n] - top) * scale) % STEPS;
    return true;
}

/* A radix sort, which leaves their indices in place of the steps. `by_low` is scratch. */
static void order_by_steps(uint32_t *steps, uint32_t *by_low, int32_t count)
{
    uint32_t low[DIGITS] = {0};
    uint32_t high[DIGITS] = {0};
    for (int32_t i = 0; i < count; i++) {
        low[steps[i] % DIGITS]++;
        high[steps[i] / DIGITS]++;
    }
    for (uint32_t digit = 0, lows = 0, highs = 0; digit < DIGITS; digit++) {
        lows += low[digit];
        highs += high[digit];
        low[digit] = lows - low[digit];
        high[digit] = highs - high[digit];
    }
    for (uint32_t i = 0; i < (uint32_t)count; i++) by_low[low[steps[i] % DIGITS]++] = i * DIGITS + steps[i] / DIGITS;
    for (int32_t i = 0; i < count; i++) steps[high[by_low[i] % DIGITS]++] = by_low[i] / DIGITS;
}

/* Puts right by insertion those that share a step. It gives up where too many do. */
static bool copy_nearly_sorted(ThrongInstance *to, const ThrongInstance *records, const uint32_t *order, int32_t count)
{
    int32_t budget = count;
    float lowest = -INFINITY;
    for (int32_t i = 0; i < count && budget >= 0; i++) {
        const ThrongInstance *record = &records[order[i]];
        int32_t at = i;
        if (record->y < lowest)
            for (; at > 0 && to[at - 1].y > record->y; at--, budget--) to[at] = to[at - 1];
        lowest = max_float(lowest, record->y);
        to[at] = *record;
    }
    return budget >= 0;
}

void records_sort_by_y(ThrongInstance *to, const ThrongInstance *records, int32_t count, uint64_t *keys)
{
    uint32_t *steps = (void *)keys;
    void *spare = keys + count;
    if (count >= FEWEST_BY_STEPS && count <= MOST_BY_STEPS && find_steps(records, count, spare, steps)) {
        order_by_steps(steps, spare, count);
        if (copy_nearly_sorted(to, records, steps, count)) return;
    }
    for (int32_t i = 0; i < count; i++) keys[i] = sort_key(records[i].y, i);
    sort_float_keys(keys, keys + count, count);
    for (int32_t i = 0; i < count; i++) to[i] = records[(uint32_t)keys[i]];
}

void records_merge_by_y(ThrongInstance *records, int32_t upper, int32_t lower, ThrongInstance *scratch)
{
    int32_t left = 0;
    for (; upper > 0 && left < lower && records[upper + left].y < records[upper - 1].y; left++)
        scratch[left] = records[upper + left];
    for (ThrongInstance *to = records + upper + left; left > 0;) {
        const bool moves_down = upper > 0 && records[upper - 1].y > scratch[left - 1].y;
        *--to = *(moves_down ? &records[upper - 1] : &scratch[left - 1]);
        upper -= moves_down;
        left -= !moves_down;
    }
}
