#include "level/walls/index_cost.h"

#include "level/walls/level_state.h"

_Static_assert(COUNT_OF((Burden){0}.entries) == INDEX_KINDS, "a count for each index");

static int64_t room_left(const Burden *burden)
{
    int64_t room = MOST_ENTRIES;
    for (IndexKind kind = 0; kind < INDEX_KINDS; kind++) room -= burden->entries[kind];
    return room;
}

Burden burden_of_level(const Level *level)
{
    Burden burden = {.bounds = level->bounds};
    for (IndexKind kind = 0; kind < INDEX_KINDS; kind++)
        burden.entries[kind] = level->indexes[kind].used - level->indexes[kind].used_by_edge;
    return burden;
}

Burden burden_within(const Level *level, Box bounds)
{
    Burden burden = {.bounds = bounds};
    for (int32_t i = EDGE_OBSTACLE + 1; i < level->obstacles.count; i++)
        if (level->obstacles.items[i].region) burden_add(&burden, level->obstacles.items[i].region);
    return burden;
}

void burden_add(Burden *burden, const Region *region)
{
    for (IndexKind kind = 0; kind < INDEX_KINDS && burden_is_bearable(burden); kind++) {
        Index empty = index_over(kind, burden->bounds);
        burden->entries[kind] += index_measure(&empty, region, room_left(burden));
    }
}

bool burden_is_bearable(const Burden *burden) { return room_left(burden) >= 0; }

ThrongStatus burden_check(const Burden *burden, Error *error)
{
    if (burden_is_bearable(burden)) return THRONG_OK;
    return FAIL(error, THRONG_ERROR_LIMIT,
                "the level has too much piled on it: the limit is %d cells under its walls, counted for each wall",
                MOST_ENTRIES);
}

bool burden_reserve(Level *level, const Burden *burden)
{
    for (Index *index = level->indexes; index < level->indexes + INDEX_KINDS; index++)
        if (!index_reserve(index, level->memory, burden->entries[index->kind] + index->used_by_edge - index->used))
            return false;
    return true;
}
