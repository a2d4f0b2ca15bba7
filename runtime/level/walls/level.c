/* Keeping obstacles and areas, and telling derived data when to follow them. */
#include "level/walls/level.h"

#include "level/walls/level_state.h"

uint64_t level_change_count(const Level *level) { return level->version; }

Box level_change_box(const Level *level, uint64_t change) { return level_change(level, change).box; }

void level_tick(Level *level)
{
    if (level->due_version != level->version && --level->ticks_until_due <= 0) level->due_version = level->version;
}

void level_index_obstacle(Level *level, int32_t handle)
{
    LevelObstacle *obstacle = &level->obstacles.items[handle];
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++)
        obstacle->chains[kind] = index_insert(&level->indexes[kind], obstacle->region, handle);
    level_set_views(level, obstacle, obstacle->views);
}

static void history_free(LevelHistory *history, Memory *memory)
{
    for (int32_t i = 0; i < history->entries.count; i++) region_release(history->entries.items[i].region);
    ARRAY_FREE(memory, history->entries);
}

Level *level_create(Memory *memory, Box bounds)
{
    Level *level = NEW(memory, Level, 1);
    if (!level) return NULL;
    level->memory = memory;
    if (ARRAY_PUSH(memory, level->obstacles, ((LevelObstacle){.views = VIEW_LIVE})) && level_set_bounds(level, bounds))
        return level;
    level_destroy(level);
    return NULL;
}

void level_destroy(Level *level)
{
    if (!level) return;
    for (int32_t i = 0; i < level->obstacles.count; i++) region_release(level->obstacles.items[i].region);
    for (int32_t i = 0; i < level->areas.count; i++) region_release(level->areas.items[i].region);
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++) index_free(&level->indexes[kind], level->memory);
    history_free(&level->history, level->memory);
    ARRAY_FREE(level->memory, level->obstacles);
    ARRAY_FREE(level->memory, level->areas);
    ARRAY_FREE(level->memory, level->crossings);
    ARRAY_FREE(level->memory, level->crossing_keys);
    ARRAY_FREE(level->memory, level->slots);
    memory_free(level->memory, level);
}

Box level_bounds(const Level *level) { return level->bounds; }

int32_t level_add_obstacle(Level *level, Region *region, bool solid, int32_t debounce_ticks)
{
    for (LevelIndex *index = level->indexes; index < level->indexes + INDEX_KINDS; index++)
        if (!index_reserve(index, level->memory, index_measure(index, region, INT64_MAX))) return -1;
    if (!level->first_free_obstacle && !ARRAY_PUSH(level->memory, level->obstacles, (LevelObstacle){0})) return -1;
    const int32_t handle = level->first_free_obstacle ? level->first_free_obstacle : level->obstacles.count - 1;
    level->first_free_obstacle = level->obstacles.items[handle].next_free;
    level->obstacles.items[handle] = (LevelObstacle){.region = region_retain(region), .debounce_ticks = debounce_ticks};
    level_index_obstacle(level, handle);
    level_set_solid(level, handle, solid);
    return handle;
}

void level_remove_obstacle(Level *level, int32_t obstacle)
{
    level_set_toll(level, obstacle, false);
    level_set_solid(level, obstacle, false);
    level->obstacles.items[obstacle].removed = true;
    if (!level->obstacles.items[obstacle].views) level_free_obstacle(level, obstacle);
}

void level_set_solid(Level *level, int32_t obstacle, bool solid)
{
    LevelObstacle *slot = &level->obstacles.items[obstacle];
    if (solid == ((slot->views & VIEW_LIVE) != 0)) return;
    level_set_views(level, slot, slot->views ^ VIEW_LIVE);
    if (solid) slot->since = level->version + 1;
    else level_note_history(level, obstacle_entry(slot, obstacle, HISTORY_OBSTACLE));
    const LevelChange change = {CHANGE_OBSTACLE, solid, region_bounds(slot->region),
                                .subject = region_hash(slot->region), .pass = slot->pass};
    /* Nothing is to follow a gate that all may pass, so it neither begins a debounce nor shortens one. */
    const int32_t under_way = level->due_version == level->version ? 0 : level->ticks_until_due;
    level_note_change(level, change, slot->pass == PASS_OF_ALL ? under_way : slot->debounce_ticks);
}

void level_set_gate(Level *level, int32_t obstacle, uint8_t pass, float toll)
{
    level->obstacles.items[obstacle].pass = pass;
    level->obstacles.items[obstacle].toll = toll;
    level->gate_count++;
}

void level_set_toll(Level *level, int32_t gate, bool due)
{
    LevelObstacle *slot = &level->obstacles.items[gate];
    if (due == ((slot->views & VIEW_TOLLS) != 0)) return;
    level_set_views(level, slot, slot->views ^ VIEW_TOLLS);
    if (due) slot->toll_since = level->version + 1;
    else level_note_history(level, obstacle_entry(slot, gate, HISTORY_TOLL));
    const LevelChange change = {CHANGE_TOLL, due, region_bounds(slot->region),
                                hash_double(region_hash(slot->region), slot->toll), .pass = slot->pass};
    level_note_change(level, change, slot->debounce_ticks);
}

void level_set_transparent(Level *level, int32_t obstacle)
{
    LevelObstacle *slot = &level->obstacles.items[obstacle];
    slot->transparent = true;
    level_set_views(level, slot, slot->views);
}

static void note_area(Level *level, const LevelArea *area, bool added)
{
    const uint64_t subject = hash_double(hash_mix(region_hash(area->region), area->key), area->cost);
    if (!vec_is_zero(area->direction)) {
        level_note_change(level, (LevelChange){CHANGE_CROSSING, added, .box = region_bounds(area->region)}, 0);
        return;
    }
    level_note_change(
        level, (LevelChange){CHANGE_AREA, added, region_bounds(area->region), subject, area->key, area->cost, NO_PASS},
        0);
}

int32_t level_add_area(Level *level, uint64_t key, Region *region, float cost, Vec2 direction)
{
    int32_t handle = 0;
    while (handle < level->areas.count && level->areas.items[handle].region) handle++;
    if (handle == level->areas.count && !ARRAY_PUSH(level->memory, level->areas, (LevelArea){0})) return -1;
    level->areas.items[handle] =
        (LevelArea){region_retain(region), key, cost, VIEW_LIVE, level->version + 1, direction};
    level->one_way_count += !vec_is_zero(direction);
    note_area(level, &level->areas.items[handle], true);
    return handle;
}

void level_remove_area(Level *level, int32_t area)
{
    LevelArea *slot = &level->areas.items[area];
    slot->views &= VIEW_SETTLED;
    level_note_history(level, (HistoryEntry){HISTORY_AREA, slot->since, .region = slot->region, area, slot->key,
                                             slot->cost, .direction = slot->direction});
    note_area(level, slot, false);
    if (!slot->views) level_free_area(level, slot);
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

bool index_cost_reserve(Level *level, const IndexCost *index_cost)
{
    for (LevelIndex *index = level->indexes; index < level->indexes + INDEX_KINDS; index++)
        if (!index_reserve(index, level->memory, index_cost->entries[index->kind] + index->used_by_edge - index->used))
            return false;
    return true;
}
