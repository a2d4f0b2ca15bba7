/* Which areas a kind may walk on, and which gates its ways may lead through. */
#ifndef THRONG_WALLS_AREA_MASK_H
#define THRONG_WALLS_AREA_MASK_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* Parts one list in `only` from the next. A squad's mask has a list for each of its members', and allows the ground
 * that they all do. Only routes take such a mask. */
#define NEXT_AREA_LIST UINT64_MAX

/* Where a kind may walk, as sorted area keys. The arrays are borrowed. All zeros allows everywhere. */
typedef struct AreaMask {
    const uint64_t *only, *avoid; /* with any `only`, the rest of the level is barred; `avoid` wins over it */
    int32_t only_count, avoid_count;
    uint64_t passes; /* see view.h */
} AreaMask;

static inline bool mask_is_restricted(const AreaMask *mask) { return mask->only_count + mask->avoid_count > 0; }

static inline bool keys_include(const uint64_t *keys, int32_t count, uint64_t key)
{
    for (int32_t i = 0; i < count && keys[i] <= key; i++)
        if (keys[i] == key) return true;
    return false;
}

/* The mask with just the list of `only` that begins at that place. The next begins one past its end. */
static inline AreaMask mask_list_at(const AreaMask *mask, int32_t first)
{
    AreaMask list = *mask;
    if (first > 0) list.only += first;
    list.only_count = 0;
    while (first + list.only_count < mask->only_count && list.only[list.only_count] != NEXT_AREA_LIST)
        list.only_count++;
    return list;
}

static inline bool keys_equal(const uint64_t *a, const uint64_t *b, int32_t count)
{
    return count == 0 || memcmp(a, b, (size_t)count * sizeof *a) == 0;
}

static inline bool mask_equal(const AreaMask *a, const AreaMask *b)
{
    return a->only_count == b->only_count && a->avoid_count == b->avoid_count && a->passes == b->passes &&
           keys_equal(a->only, b->only, a->only_count) && keys_equal(a->avoid, b->avoid, a->avoid_count);
}

#endif
