#include "level/walls/index_cost.h"

#include "level/walls/level_state.h"

_Static_assert(COUNT_OF((IndexCost){0}.entries) == INDEX_KINDS, "a count for each index");

static int64_t room_left(const IndexCost *index_cost)
{
    int64_t room = MOST_ENTRIES;
    for (IndexKind kind = 0; kind < INDEX_KINDS; kind++) room -= index_cost->entries[kind];
    return room;
}

IndexCost index_cost_of_level(const Level *level)
{
    IndexCost index_cost = {.bounds = level->bounds};
    for (IndexKind kind = 0; kind < INDEX_KINDS; kind++)
        index_cost.entries[kind] = level->indexes[kind].used - level->indexes[kind].used_by_edge;
    return index_cost;
}

IndexCost index_cost_within(const Level *level, Box bounds)
{
    IndexCost index_cost = {.bounds = bounds};
    for (int32_t i = EDGE_OBSTACLE + 1; i < level->obstacles.count; i++)
        if (level->obstacles.items[i].region) index_cost_add(&index_cost, level->obstacles.items[i].region);
    return index_cost;
}

void index_cost_add(IndexCost *index_cost, const Region *region)
{
    for (IndexKind kind = 0; kind < INDEX_KINDS && index_cost_fits(index_cost); kind++) {
        Index empty = index_over(kind, index_cost->bounds);
        index_cost->entries[kind] += index_measure(&empty, region, room_left(index_cost));
    }
}

bool index_cost_fits(const IndexCost *index_cost) { return room_left(index_cost) >= 0; }

ThrongStatus index_cost_check(const IndexCost *index_cost, Error *error)
{
    if (index_cost_fits(index_cost)) return THRONG_OK;
    return FAIL(error, THRONG_ERROR_LIMIT,
                "the level has too much piled on it: the limit is %d cells under its walls, counted for each wall",
                MOST_ENTRIES);
}

bool index_cost_reserve(Level *level, const IndexCost *index_cost)
{
    for (Index *index = level->indexes; index < level->indexes + INDEX_KINDS; index++)
        if (!index_reserve(index, level->memory, index_cost->entries[index->kind] + index->used_by_edge - index->used))
            return false;
    return true;
}
