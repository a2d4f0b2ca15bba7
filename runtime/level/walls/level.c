/* Keeping obstacles and areas, and telling derived data when to follow them. */
#include "level/walls/index_cost.h"
#include "level/walls/level_state.h"

#include <float.h>

#define SLOP 3e-4F /* m */
#define ANY_CHANGE ((Change){CHANGE_ANYTHING, .box = {{-1e6F, -1e6F}, {1e6F, 1e6F}}})

static void note_change(Level *level, Change change, int32_t debounce_ticks)
{
    const bool counting = level->due_version != level->version;
    level->ticks_until_due = counting ? min_int(level->ticks_until_due, debounce_ticks) : debounce_ticks;
    level->changes[level->version++ % REMEMBERED_CHANGES] = change;
    if (level->ticks_until_due <= 0) level->due_version = level->version;
}

uint64_t level_change_count(const Level *level) { return level->version; }

Change level_change(const Level *level, uint64_t number)
{
    return level->version - number <= REMEMBERED_CHANGES ? level->changes[number % REMEMBERED_CHANGES] : ANY_CHANGE;
}

Box level_change_box(const Level *level, uint64_t change) { return level_change(level, change).box; }

void level_tick(Level *level)
{
    if (level->due_version != level->version && --level->ticks_until_due <= 0) level->due_version = level->version;
}

static void set_views(Level *level, Obstacle *obstacle, uint8_t views)
{
    obstacle->views = views;
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++)
        index_set_views(&level->indexes[kind], obstacle->chains[kind], views);
}

static void file_obstacle(Level *level, int32_t handle)
{
    Obstacle *obstacle = &level->obstacles.items[handle];
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++)
        obstacle->chains[kind] = index_insert(&level->indexes[kind], obstacle->region, handle);
    set_views(level, obstacle, obstacle->views);
}

static void free_obstacle(Level *level, int32_t handle)
{
    Obstacle *obstacle = &level->obstacles.items[handle];
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++) index_remove(&level->indexes[kind], obstacle->chains[kind]);
    region_release(obstacle->region);
    *obstacle = (Obstacle){.next_free = level->first_free_obstacle};
    level->first_free_obstacle = handle;
}

static void free_area(Area *area)
{
    region_release(area->region);
    *area = (Area){0};
}

Level *level_create(Memory *memory, Box bounds)
{
    Level *level = NEW(memory, Level, 1);
    if (!level) return NULL;
    level->memory = memory;
    if (ARRAY_PUSH(memory, level->obstacles, ((Obstacle){.views = VIEW_LIVE})) && level_set_bounds(level, bounds))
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
    memory_free(level->memory, level);
}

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
                          Index *index)
{
    if (!index_init(index, level->memory, kind, index_cost->bounds)) return false;
    index->used_by_edge = (int32_t)index_measure(index, edge, INT64_MAX);
    return index_reserve(index, level->memory, index->used_by_edge + index_cost->entries[kind]);
}

bool level_set_bounds(Level *level, Box bounds)
{
    Obstacle *old_edge = &level->obstacles.items[EDGE_OBSTACLE];
    Region *edge = create_edge(level->memory, bounds);
    const bool same = edge && old_edge->region && region_equal(edge, old_edge->region);
    Index fresh[INDEX_KINDS] = {0};
    const IndexCost index_cost = index_cost_within(level, bounds);
    bool ready = edge && !same && index_cost_fits(&index_cost);
    for (int32_t kind = 0; ready && kind < INDEX_KINDS; kind++)
        ready = prepare_index(level, edge, &index_cost, kind, &fresh[kind]);
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++)
        index_free(ready ? &level->indexes[kind] : &fresh[kind], level->memory);
    region_release(ready ? old_edge->region : edge);
    if (!ready) return same;

    old_edge->region = edge;
    memcpy(level->indexes, fresh, sizeof fresh);
    for (int32_t i = 0; i < level->obstacles.count; i++)
        if (level->obstacles.items[i].region) file_obstacle(level, i);
    const float extent = max_float(max_float(-bounds.low.x, bounds.high.x), max_float(-bounds.low.y, bounds.high.y));
    level->slop = max_float(SLOP, extent * FLT_EPSILON);
    if (level->version) history_note(level, (Stint){STINT_BOUNDS, level->bounds_version, .bounds = level->bounds});
    level->bounds = bounds;
    note_change(level, ANY_CHANGE, 0);
    level->bounds_version = level->version;
    return true;
}

Box level_bounds(const Level *level) { return level->bounds; }

int32_t level_add_obstacle(Level *level, Region *region, bool solid, int32_t debounce_ticks)
{
    for (Index *index = level->indexes; index < level->indexes + INDEX_KINDS; index++)
        if (!index_reserve(index, level->memory, index_measure(index, region, INT64_MAX))) return -1;
    if (!level->first_free_obstacle && !ARRAY_PUSH(level->memory, level->obstacles, (Obstacle){0})) return -1;
    const int32_t handle = level->first_free_obstacle ? level->first_free_obstacle : level->obstacles.count - 1;
    level->first_free_obstacle = level->obstacles.items[handle].next_free;
    level->obstacles.items[handle] = (Obstacle){.region = region_retain(region), .debounce_ticks = debounce_ticks};
    file_obstacle(level, handle);
    level_set_solid(level, handle, solid);
    return handle;
}

void level_remove_obstacle(Level *level, int32_t obstacle)
{
    level_set_solid(level, obstacle, false);
    level->obstacles.items[obstacle].removed = true;
    if (!level->obstacles.items[obstacle].views) free_obstacle(level, obstacle);
}

void level_set_solid(Level *level, int32_t obstacle, bool solid)
{
    Obstacle *slot = &level->obstacles.items[obstacle];
    if (solid == ((slot->views & VIEW_LIVE) != 0)) return;
    set_views(level, slot, slot->views ^ VIEW_LIVE);
    if (solid) slot->since = level->version + 1;
    else history_note(level, (Stint){STINT_OBSTACLE, slot->since, .region = slot->region, obstacle});
    const Change change = {CHANGE_OBSTACLE, solid, region_bounds(slot->region), .subject = region_hash(slot->region)};
    note_change(level, change, slot->debounce_ticks);
}

static void note_area(Level *level, const Area *area, bool added)
{
    const uint64_t subject = hash_double(hash_mix(region_hash(area->region), area->key), area->cost);
    note_change(level, (Change){CHANGE_AREA, added, region_bounds(area->region), subject, area->key, area->cost}, 0);
}

int32_t level_add_area(Level *level, uint64_t key, Region *region, float cost)
{
    int32_t handle = 0;
    while (handle < level->areas.count && level->areas.items[handle].region) handle++;
    if (handle == level->areas.count && !ARRAY_PUSH(level->memory, level->areas, (Area){0})) return -1;
    level->areas.items[handle] = (Area){region_retain(region), key, cost, VIEW_LIVE, level->version + 1};
    note_area(level, &level->areas.items[handle], true);
    return handle;
}

void level_remove_area(Level *level, int32_t area)
{
    Area *slot = &level->areas.items[area];
    slot->views &= VIEW_SETTLED;
    history_note(level, (Stint){STINT_AREA, slot->since, .region = slot->region, area, slot->key, slot->cost});
    note_area(level, slot, false);
    if (!slot->views) free_area(slot);
}

static uint8_t settled_views(uint8_t views) { return views & VIEW_LIVE ? VIEW_LIVE | VIEW_SETTLED : 0; }

void level_settle(Level *level)
{
    if (level->settled_version == level->version) return;
    level->settled_version = level->version;
    for (int32_t i = 0; i < level->obstacles.count; i++) {
        Obstacle *obstacle = &level->obstacles.items[i];
        const uint8_t views = settled_views(obstacle->views);
        if (obstacle->removed) free_obstacle(level, i);
        else if (obstacle->views != views) set_views(level, obstacle, views);
    }
    for (int32_t i = 0; i < level->areas.count; i++) {
        Area *area = &level->areas.items[i];
        area->views = settled_views(area->views);
        if (!area->views) free_area(area);
    }
}

/* Only what the view shows is paid for, so that later changes cannot alter a job's length. */
static const Piece *piece_or_next_slot(const Region *region, uint8_t views, Cursor *cursor, Work *work)
{
    if (views & VIEW_SETTLED) {
        int32_t count;
        const Piece *pieces = region_pieces(region, &count);
        *work -= WORK_STEP;
        if (cursor->piece < count) return &pieces[cursor->piece];
    }
    *cursor = (Cursor){.slot = cursor->slot + 1};
    return NULL;
}

const Piece *level_settled_obstacle_piece(const Level *level, Cursor *cursor, Work *work)
{
    const Piece *piece = NULL;
    while (!piece && cursor->slot < level->obstacles.count) {
        const Obstacle *obstacle = &level->obstacles.items[cursor->slot];
        piece = piece_or_next_slot(obstacle->region, obstacle->views, cursor, work);
    }
    return piece;
}

const Piece *level_settled_area_piece(const Level *level, Cursor *cursor, Work *work)
{
    const Piece *piece = NULL;
    while (!piece && cursor->slot < level->areas.count) {
        const Area *area = &level->areas.items[cursor->slot];
        piece = piece_or_next_slot(area->region, area->views, cursor, work);
    }
    return piece;
}
