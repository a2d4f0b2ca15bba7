#include "level/walls/past_versions.h"

#include "level/walls/crossings.h"

enum { FEW_ENTRIES = 16 };

bool level_history_is_long(const Level *level)
{
    return level->history.entries.count > 2 * level->history.kept + FEW_ENTRIES;
}

void history_prune(Level *level, HistoryTest *matters, const void *context)
{
    LevelHistory *history = &level->history;
    history->kept = 0;
    for (int32_t i = 0; i < history->entries.count; i++) {
        const HistoryEntry entry = history->entries.items[i];
        if (history_entry_covers(&entry, level->settled_version) || matters(context, &entry))
            history->entries.items[history->kept++] = entry;
        else region_release(entry.region);
    }
    history->entries.count = history->kept;
}

/* The history, the obstacles and their tolls, the crossings, the areas and the bounds are numbered as one list. */
static int32_t history_entry_count(const Level *level)
{
    return level->history.entries.count + 2 * level->obstacles.count + level->crossings.count + level->areas.count + 1;
}

/* One that covers no version stands for a slot that the level does not show. */
static HistoryEntry history_entry_at(const Level *level, int32_t index)
{
    if (index < level->history.entries.count) return level->history.entries.items[index];
    index -= level->history.entries.count;
    if (index < 2 * level->obstacles.count) {
        const int32_t handle = index / 2;
        const LevelObstacle *obstacle = &level->obstacles.items[handle];
        HistoryEntry entry = obstacle_entry(obstacle, handle, index % 2 ? HISTORY_TOLL : HISTORY_OBSTACLE);
        if (handle != EDGE_OBSTACLE && (obstacle->views & (index % 2 ? VIEW_TOLLS : VIEW_LIVE)))
            entry.until = UINT64_MAX;
        return entry;
    }
    index -= 2 * level->obstacles.count;
    if (index < level->crossings.count) {
        const LevelCrossing *own = &level->crossings.items[index];
        return (HistoryEntry){HISTORY_CROSSING, own->since, own->views & VIEW_LIVE ? UINT64_MAX : 0, .handle = index,
                              .crossing = own->way};
    }
    index -= level->crossings.count;
    if (index == level->areas.count)
        return (HistoryEntry){HISTORY_BOUNDS, level->bounds_version, UINT64_MAX, .bounds = level->bounds};
    const LevelArea *area = &level->areas.items[index];
    const uint64_t until = area->views & VIEW_LIVE ? UINT64_MAX : 0;
    return (HistoryEntry){HISTORY_AREA, area->since, until,      .region = area->region,
                          index,        area->key,   area->cost, .direction = area->direction};
}

static uint64_t history_entry_hash(const HistoryEntry *entry)
{
    if (entry->type == HISTORY_CROSSING) return hash_mix(crossing_hash(&entry->crossing), (uint64_t)entry->handle);
    if (entry->region) {
        uint64_t hash = hash_mix(hash_mix(region_hash(entry->region), entry->type), (uint64_t)entry->handle);
        hash = hash_double(hash, entry->direction.x + 4.0 * entry->direction.y);
        return hash_double(hash_mix(hash, entry->key + entry->pass), entry->cost + entry->toll);
    }
    const Box box = entry->bounds;
    return hash_double(hash_double(hash_double(hash_double(0, box.low.x), box.low.y), box.high.x), box.high.y);
}

uint64_t level_digest(const Level *level, uint64_t version)
{
    uint64_t digest = 0;
    for (int32_t index = 0; index < history_entry_count(level); index++) {
        const HistoryEntry entry = history_entry_at(level, index);
        if (history_entry_covers(&entry, version)) digest += history_entry_hash(&entry);
    }
    return digest;
}

enum { COMPARED_BUCKETS = 2048 };

static void sum_hashes(const Level *level, uint64_t sign, uint64_t *sums)
{
    for (int32_t index = 0; index < history_entry_count(level); index++) {
        const HistoryEntry entry = history_entry_at(level, index);
        if (!history_entry_covers(&entry, level->version)) continue;
        const uint64_t hash = history_entry_hash(&entry);
        sums[hash % COMPARED_BUCKETS] += sign * hash;
    }
}

/* What both have is listed too if it shares a bucket with what they do not, which does no harm. */
static void list_differences(const Level *level, const uint64_t *sums, LevelDifferences *differences)
{
    for (int32_t index = 0; index < history_entry_count(level) && !differences->everywhere; index++) {
        const HistoryEntry entry = history_entry_at(level, index);
        if (!history_entry_covers(&entry, level->version) || sums[history_entry_hash(&entry) % COMPARED_BUCKETS] == 0)
            continue;
        /* A crossing carries a change to its other end. */
        differences->everywhere = !entry.region || level->crossings.count > 0 || differences->count == MOST_DIFFERENCES;
        if (!differences->everywhere) differences->boxes[differences->count++] = region_bounds(entry.region);
    }
}

void level_compare(const Level *a, const Level *b, LevelDifferences *out_differences)
{
    uint64_t sums[COMPARED_BUCKETS] = {0};
    sum_hashes(a, 1, sums);
    sum_hashes(b, UINT64_MAX, sums);
    *out_differences = (LevelDifferences){0};
    list_differences(a, sums, out_differences);
    list_differences(b, sums, out_differences);
}

static void take_obstacle(Level *past, const HistoryEntry *entry)
{
    LevelObstacle *obstacle = &past->obstacles.items[entry->handle];
    if (!obstacle->region) {
        obstacle->region = region_retain(entry->region);
        if (entry->pass) level_set_gate(past, entry->handle, entry->pass, entry->toll);
    }
    obstacle->views |= entry->type == HISTORY_TOLL ? VIEW_TOLLS | VIEW_SETTLED_TOLLS : VIEW_LIVE | VIEW_SETTLED;
}

static void take_entry(Level *past, const HistoryEntry *entry)
{
    const uint8_t views = VIEW_LIVE | VIEW_SETTLED;
    if (entry->type == HISTORY_BOUNDS) {
        past->bounds = entry->bounds;
    } else if (entry->type == HISTORY_CROSSING) {
        past->crossings.items[entry->handle] = (LevelCrossing){entry->crossing, .views = views};
    } else if (entry->type != HISTORY_AREA) {
        take_obstacle(past, entry);
    } else if (!past->areas.items[entry->handle].region) {
        past->areas.items[entry->handle] =
            (LevelArea){region_retain(entry->region), entry->key, entry->cost, views, .direction = entry->direction};
        past->one_way_count += !vec_is_zero(entry->direction);
    }
}

Level *level_as_of(const Level *level, uint64_t version, Memory *memory)
{
    Level *past = NEW(memory, Level, 1);
    if (!past) return NULL;
    past->memory = memory;
    past->bounds = level->bounds;
    if (ARRAY_RESERVE(memory, past->obstacles, level->obstacles.count) &&
        ARRAY_RESERVE(memory, past->areas, level->areas.count) &&
        level_reserve_crossings(past, level->crossings.count, level->slots.count)) {
        level_set_slots(past, level->slots.items, level->slots.count);
        past->crossings.count = level->crossings.count;
        past->obstacles.count = level->obstacles.count;
        past->areas.count = level->areas.count;
        past->obstacles.items[EDGE_OBSTACLE].views = VIEW_LIVE | VIEW_SETTLED;
        for (int32_t index = 0; index < history_entry_count(level); index++) {
            const HistoryEntry entry = history_entry_at(level, index);
            if (history_entry_covers(&entry, version)) take_entry(past, &entry);
        }
        if (level_set_bounds(past, past->bounds)) {
            past->version = past->due_version = past->settled_version = version;
            return past;
        }
    }
    level_destroy(past);
    return NULL;
}
