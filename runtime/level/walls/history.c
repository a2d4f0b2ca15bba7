#include "level/walls/level_state.h"

enum { FEW_STINTS = 16 };

void history_note(Level *level, Stint stint)
{
    stint.until = level->version + 1;
    if (ARRAY_PUSH(level->memory, level->history.stints, stint) && stint.region) region_retain(stint.region);
}

void history_free(History *history, Memory *memory)
{
    for (int32_t i = 0; i < history->stints.count; i++) region_release(history->stints.items[i].region);
    ARRAY_FREE(memory, history->stints);
}

bool level_history_is_long(const Level *level)
{
    return level->history.stints.count > 2 * level->history.kept + FEW_STINTS;
}

void history_prune(Level *level, StintTest *matters, const void *context)
{
    History *history = &level->history;
    history->kept = 0;
    for (int32_t i = 0; i < history->stints.count; i++) {
        const Stint stint = history->stints.items[i];
        if (stint_covers(&stint, level->settled_version) || matters(context, &stint))
            history->stints.items[history->kept++] = stint;
        else region_release(stint.region);
    }
    history->stints.count = history->kept;
}

/* Numbers the past stints, the obstacles, the areas and the bounds in one run. */
static int32_t stint_count(const Level *level)
{
    return level->history.stints.count + level->obstacles.count + level->areas.count + 1;
}

/* One that covers no version stands for a slot that the level does not show. */
static Stint stint_at(const Level *level, int32_t index)
{
    if (index < level->history.stints.count) return level->history.stints.items[index];
    index -= level->history.stints.count;
    if (index < level->obstacles.count) {
        const Obstacle *obstacle = &level->obstacles.items[index];
        const bool shown = index != EDGE_OBSTACLE && (obstacle->views & VIEW_LIVE);
        return (Stint){STINT_OBSTACLE, obstacle->since, shown ? UINT64_MAX : 0, .region = obstacle->region, index};
    }
    index -= level->obstacles.count;
    if (index == level->areas.count)
        return (Stint){STINT_BOUNDS, level->bounds_version, UINT64_MAX, .bounds = level->bounds};
    const Area *area = &level->areas.items[index];
    const uint64_t until = area->views & VIEW_LIVE ? UINT64_MAX : 0;
    return (Stint){STINT_AREA, area->since, until, .region = area->region, index, area->key, area->cost};
}

static uint64_t stint_hash(const Stint *stint)
{
    if (stint->region) {
        const uint64_t hash = hash_mix(hash_mix(region_hash(stint->region), stint->type), (uint64_t)stint->handle);
        return hash_double(hash_mix(hash, stint->key), stint->cost);
    }
    const Box box = stint->bounds;
    return hash_double(hash_double(hash_double(hash_double(0, box.low.x), box.low.y), box.high.x), box.high.y);
}

uint64_t level_digest(const Level *level, uint64_t version)
{
    uint64_t digest = 0;
    for (int32_t index = 0; index < stint_count(level); index++) {
        const Stint stint = stint_at(level, index);
        if (stint_covers(&stint, version)) digest += stint_hash(&stint);
    }
    return digest;
}

static void take_stint(Level *past, const Stint *stint)
{
    const uint8_t views = VIEW_LIVE | VIEW_SETTLED;
    if (stint->type == STINT_BOUNDS) past->bounds = stint->bounds;
    else if (stint->type == STINT_OBSTACLE && !past->obstacles.items[stint->handle].region)
        past->obstacles.items[stint->handle] = (Obstacle){.region = region_retain(stint->region), .views = views};
    else if (stint->type == STINT_AREA && !past->areas.items[stint->handle].region)
        past->areas.items[stint->handle] =
            (Area){.region = region_retain(stint->region), .key = stint->key, .cost = stint->cost, .views = views};
}

Level *level_as_of(const Level *level, uint64_t version, Memory *memory)
{
    Level *past = NEW(memory, Level, 1);
    if (!past) return NULL;
    past->memory = memory;
    past->bounds = level->bounds;
    if (ARRAY_RESERVE(memory, past->obstacles, level->obstacles.count) &&
        ARRAY_RESERVE(memory, past->areas, level->areas.count)) {
        past->obstacles.count = level->obstacles.count;
        past->areas.count = level->areas.count;
        past->obstacles.items[EDGE_OBSTACLE].views = VIEW_LIVE | VIEW_SETTLED;
        for (int32_t index = 0; index < stint_count(level); index++) {
            const Stint stint = stint_at(level, index);
            if (stint_covers(&stint, version)) take_stint(past, &stint);
        }
        if (level_set_bounds(past, past->bounds)) {
            past->version = past->due_version = past->settled_version = version;
            return past;
        }
    }
    level_destroy(past);
    return NULL;
}
