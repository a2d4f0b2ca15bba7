#include "level/walls/level_state.h"

#include "level/shapes/region.h"

void level_note_change(Level *level, LevelChange change, int32_t debounce_ticks)
{
    const bool counting = level->due_version != level->version;
    level->ticks_until_due = counting ? min_int(level->ticks_until_due, debounce_ticks) : debounce_ticks;
    level->changes[level->version++ % REMEMBERED_CHANGES] = change;
    if (level->ticks_until_due <= 0) level->due_version = level->version;
}

void level_note_history(Level *level, HistoryEntry entry)
{
    entry.until = level->version + 1;
    if (ARRAY_PUSH(level->memory, level->history.entries, entry) && entry.region) region_retain(entry.region);
}

LevelChange level_change(const Level *level, uint64_t number)
{
    return level->version - number <= REMEMBERED_CHANGES ? level->changes[number % REMEMBERED_CHANGES] : ANY_CHANGE;
}

void level_set_views(Level *level, LevelObstacle *obstacle, uint8_t views)
{
    obstacle->views = views;
    if ((views & VIEW_LIVE) && !obstacle->transparent) views |= VIEW_OPAQUE;
    if ((views & VIEW_LIVE) && obstacle->pass) views |= VIEW_SHUT_GATES;
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++)
        index_set_views(&level->indexes[kind], obstacle->chains[kind], views, obstacle->pass);
}

void level_free_obstacle(Level *level, int32_t handle)
{
    LevelObstacle *obstacle = &level->obstacles.items[handle];
    for (int32_t kind = 0; kind < INDEX_KINDS; kind++) index_remove(&level->indexes[kind], obstacle->chains[kind]);
    region_release(obstacle->region);
    level->gate_count -= obstacle->pass != NO_PASS;
    *obstacle = (LevelObstacle){.next_free = level->first_free_obstacle};
    level->first_free_obstacle = handle;
}

void level_free_area(Level *level, LevelArea *area)
{
    level->one_way_count -= !vec_is_zero(area->direction);
    region_release(area->region);
    *area = (LevelArea){0};
}

static uint8_t settled_views(uint8_t views)
{
    return (views & VIEW_LIVE ? VIEW_LIVE | VIEW_SETTLED : 0) |
           (views & VIEW_TOLLS ? VIEW_TOLLS | VIEW_SETTLED_TOLLS : 0);
}

void level_settle(Level *level)
{
    if (level->settled_version == level->version) return;
    level->settled_version = level->version;
    for (int32_t i = 0; i < level->obstacles.count; i++) {
        LevelObstacle *obstacle = &level->obstacles.items[i];
        const uint8_t views = settled_views(obstacle->views);
        if (obstacle->removed) level_free_obstacle(level, i);
        else if (obstacle->views != views) level_set_views(level, obstacle, views);
    }
    for (int32_t i = 0; i < level->areas.count; i++) {
        LevelArea *area = &level->areas.items[i];
        area->views = settled_views(area->views);
        if (!area->views) level_free_area(level, area);
    }
    for (int32_t i = 0; i < level->crossings.count; i++)
        level->crossings.items[i].views = settled_views(level->crossings.items[i].views);
}

/* Only what the view shows is charged as work, so that later changes cannot alter a job's length. */
static const Piece *piece_or_next_slot(const Region *region, bool shown, WorkCursor *cursor, Work *work)
{
    if (shown) {
        int32_t count;
        const Piece *pieces = region_pieces(region, &count);
        *work -= WORK_STEP;
        if (cursor->piece < count) return &pieces[cursor->piece];
    }
    *cursor = (WorkCursor){.slot = cursor->slot + 1};
    return NULL;
}

const Piece *level_obstacle_piece(const Level *level, LevelView view, WorkCursor *cursor, Work *work)
{
    const Piece *piece = NULL;
    while (!piece && cursor->slot < level->obstacles.count) {
        const LevelObstacle *obstacle = &level->obstacles.items[cursor->slot];
        piece = piece_or_next_slot(obstacle->region, view_shows(view, obstacle->views, obstacle->pass), cursor, work);
    }
    return piece;
}

const Piece *level_settled_area_piece(const Level *level, WorkCursor *cursor, Work *work)
{
    const Piece *piece = NULL;
    while (!piece && cursor->slot < level->areas.count) {
        const LevelArea *area = &level->areas.items[cursor->slot];
        piece = piece_or_next_slot(area->region, area->views & VIEW_SETTLED, cursor, work);
    }
    return piece;
}
