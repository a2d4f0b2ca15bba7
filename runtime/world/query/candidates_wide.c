#define WIDE_PAIRED
#include "base/simd/wide.h"
#include "world/query/candidates.h"

WIDE_INLINE uint32_t lanes_of_profiles(uint64_t wanted, WideInt ids)
{
    ids = wide_min_int(ids, wide_int(KNOWN_PROFILES));
    const WideBits words = (WideBits)wide_pick(wide_less(ids, wide_int(32)), (Wide)wide_int((int32_t)(uint32_t)wanted),
                                               (Wide)wide_int((int32_t)(uint32_t)(wanted >> 32U)));
    return ~wide_bits(wide_is_zero((WideInt)(words >> ((WideBits)ids & 31U) & 1U)));
}

/* The first index of the pair of blocks that holds the first who was sorted at or beyond x. */
WIDE_INLINE int32_t seek_pair(const Grid *grid, const GridRow *row, float x)
{
    int32_t first = row->first;
    for (int32_t pairs = padded_count(row->count) / PAIR_LANES; pairs > 1; pairs -= pairs / 2) {
        const int32_t half = pairs / 2 * PAIR_LANES;
        first += half & -(int32_t)(grid->sorted_x[first + half - 1] < x);
    }
    return first;
}

/* `box` allows for how far anyone has come since the sort. Returns whether the disc has shrunk. */
WIDE_INLINE bool list_row(Candidates *list, const Grid *grid, const Columns *c, const GridRow *row, Box box)
{
    const float radius = list->radius;
    for (int32_t at = seek_pair(grid, row, box.low.x); at < row_end(row); at += WIDE_LANES) {
        const Wide sorted_x = wide_load(grid->sorted_x + at);
        const uint32_t before_end = wide_bits(wide_below(sorted_x, wide(box.high.x)));
        const Wide distance =
            wide_length(wide_load(c->pose.x + at) - list->center.x, wide_load(c->pose.y + at) - list->center.y);
        uint32_t lanes = before_end & ~wide_bits(wide_below(sorted_x, wide(box.low.x))) &
                         ~wide_bits(wide_above(distance, wide(list->radius))) &
                         lanes_of_profiles(list->profiles, wide_load_int(c->profile + at));
        for (; lanes; lanes &= lanes - 1) {
            const int32_t lane = __builtin_ctz(lanes);
            if (!c->slot[at + lane] || c->mode[at + lane] == MODE_BODY) continue; /* padding and proxies have no slot */
            list->slots[list->count++] = c->slot[at + lane];
            if (list->narrows) list->radius = min_float(list->radius, distance[lane]);
        }
        if (!(before_end >> (uint32_t)(WIDE_LANES - 1))) break;
    }
    return list->radius < radius;
}

/* It goes outward from the centre, so that a disc that narrows spares it the most rows. */
void WIDE_NAME(candidates_list_rows)(Candidates *out, const Grid *grid, const Columns *columns, Box box)
{
    Candidates list = *out; /* a copy, which the compiler knows that no store changes */
    const float margin = grid_displacement(grid) + 1e-3F;
    box = box_grow(box, margin);
    int32_t top = grid_row_of(grid, box.low.y);
    int32_t bottom = grid_row_of(grid, box.high.y);
    const int32_t middle = list.narrows ? clamp_int(grid_row_of(grid, list.center.y), top, bottom) : top;
    for (int32_t step = 1, first = middle; step >= -1; step -= 2, first--)
        for (int32_t row = first; row >= top && row <= bottom; row += step) {
            if (!list_row(&list, grid, columns, &grid->rows.items[row], box)) continue;
            box = box_common(box, box_around(list.center, list.radius + margin));
            top = grid_row_of(grid, box.low.y);
            bottom = grid_row_of(grid, box.high.y);
        }
    *out = list;
}
