#include "level/walls/index_cost.h"

#include "level/walls/index.h"

_Static_assert(COUNT_OF((IndexCost){0}.entries) == INDEX_KINDS, "a count for each index");

static int64_t room_left(const IndexCost *cost)
{
    int64_t room = MOST_ENTRIES;
    for (IndexKind kind = 0; kind < INDEX_KINDS; kind++) room -= cost->entries[kind];
    return room;
}

void index_cost_add(IndexCost *cost, const Region *region)
{
    for (IndexKind kind = 0; kind < INDEX_KINDS && index_cost_fits(cost); kind++) {
        LevelIndex empty = index_over(kind, cost->bounds);
        cost->entries[kind] += index_measure(&empty, region, room_left(cost));
    }
}

bool index_cost_fits(const IndexCost *cost) { return room_left(cost) >= 0; }

ThrongStatus index_cost_check(const IndexCost *cost, Error *error)
{
    if (index_cost_fits(cost)) return THRONG_OK;
    return FAIL(error, THRONG_ERROR_LIMIT,
                "the level has too much piled on it: the limit is %d cells under its walls, counted for each wall",
                MOST_ENTRIES);
}
