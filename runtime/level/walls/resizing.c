#include "level/walls/resizing.h"

#include "level/walls/level_state.h"

#include <float.h>

#define SLOP 3e-4F /* m */

static Region *create_edge(Memory *memory, Box box)
{
    const double points[] = {box.low.x,  box.low.y, box.high.x, box.low.y, box.high.x,
                             box.high.y, box.low.x, box.high.y, box.low.x, box.low.y};
    const ThrongShape line = {.type = THRONG_SHAPE_LINE, .point_count = 5, .points = points};
    Region *edge = NULL;
    Error error;
    return region_create(memory, &(Units){.meter = 1}, &line, 1, &error, &edge) == THRONG_OK ? edge : NULL;
}

/* Makes an empty index with room for the new edge and every obstacle. */
static bool prepare_index(const Level *level, const Region *edge, const IndexCost *index_cost, IndexKind kind,
                          LevelIndex *index)
{
    if (!index_init(index, level->memory, kind, index_cost->bounds)) return false;
    index->used_by_edge = (int32_t)index_measure(index, edge, INT64_MAX);
    return index_reserve(index, level->memory, index->used_by_edge + index_cost->entries[kind]);
}

struct Resizing {
    Box bounds;
    Region *edge;
    LevelIndex indexes[INDEX_KINDS];
};

void resizing_destroy(Resizing *resizing, Memory *memory)
{
    if (!resizing) return;
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++) index_free(&resizing->indexes[kind], memory);
    region_release(resizing->edge);
    memory_free(memory, resizing);
}

Resizing *resizing_create(Level *level, const IndexCost *index_cost)
{
    Resizing *resizing = NEW(level->memory, Resizing, 1);
    if (!resizing) return NULL;
    *resizing = (Resizing){index_cost->bounds, .edge = create_edge(level->memory, index_cost->bounds)};
    bool ready = resizing->edge != NULL;
    for (int32_t kind = 0; ready && kind < INDEX_KINDS; kind++)
        ready = prepare_index(level, resizing->edge, index_cost, kind, &resizing->indexes[kind]);
    if (!ready) resizing_destroy(resizing, level->memory);
    return ready ? resizing : NULL;
}

void resizing_apply(Resizing *resizing, Level *level)
{
    const Resizing fresh = *resizing;
    const Box bounds = fresh.bounds;
    resizing->edge = level->obstacles.items[EDGE_OBSTACLE].region;
    memcpy(resizing->indexes, level->indexes, sizeof fresh.indexes);
    level->obstacles.items[EDGE_OBSTACLE].region = fresh.edge;
    memcpy(level->indexes, fresh.indexes, sizeof fresh.indexes);
    for (int32_t i = 0; i < level->obstacles.count; i++)
        if (level->obstacles.items[i].region) level_index_obstacle(level, i);
    const float extent = max_float(max_float(-bounds.low.x, bounds.high.x), max_float(-bounds.low.y, bounds.high.y));
    level->slop = max_float(SLOP, extent * FLT_EPSILON);
    if (level->version)
        level_note_history(level, (HistoryEntry){HISTORY_BOUNDS, level->bounds_version, .bounds = level->bounds});
    level->bounds = bounds;
    level_note_change(level, ANY_CHANGE, 0);
    level->bounds_version = level->version;
}

bool level_set_bounds(Level *level, Box bounds)
{
    const Region *edge = level->obstacles.items[EDGE_OBSTACLE].region;
    if (edge && box_equal(region_bounds(edge), bounds)) return true;
    const IndexCost index_cost = index_cost_within(level, bounds);
    Resizing *resizing = index_cost_fits(&index_cost) ? resizing_create(level, &index_cost) : NULL;
    if (!resizing) return false;
    resizing_apply(resizing, level);
    resizing_destroy(resizing, level->memory);
    return true;
}

bool level_reserve_obstacles(Level *level, int32_t more)
{
    return ARRAY_RESERVE(level->memory, level->obstacles, level->obstacles.count + more);
}
