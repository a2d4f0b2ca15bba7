#include "level/walls/level_save.h"

#include "level/shapes/shapes.h"
#include "level/walls/gates.h"
#include "level/walls/index_cost.h"
#include "level/walls/level_state.h"

/* ---- Regions ---- */

typedef struct SavedRegion {
    int32_t shape_count; /* 0 for a point */
    Vec2 point;
    float crowd_weight;
} SavedRegion;

static const Saved REGION[] = {
    SAVED_IN(SavedRegion, shape_count, 0, MOST_COUNT),
    SAVED_IN(SavedRegion, point, -2e7, 2e7),
    SAVED_IN(SavedRegion, crowd_weight, 0, 10),
};

/* region_create checks the figures that a shape uses. */
static const Saved SHAPE[] = {
    SAVED_IN(ThrongShape, type, 0, THRONG_SHAPE_LINE),
    SAVED_IN(ThrongShape, point_count, 0, THRONG_MAX_SHAPE_POINTS),
    SAVED_IN(ThrongShape, x, NAN, NAN),
    SAVED_IN(ThrongShape, y, NAN, NAN),
    SAVED_IN(ThrongShape, w, NAN, NAN),
    SAVED_IN(ThrongShape, h, NAN, NAN),
    SAVED_IN(ThrongShape, radius, NAN, NAN),
    SAVED_IN(ThrongShape, width, NAN, NAN),
};

/* The shapes of all regions, end to end, and likewise their points. */
typedef struct SavedShapes {
    ARRAY(ThrongShape) shapes;
    ARRAY(double) coordinates;
} SavedShapes;

static void describe_region(Archive *archive, const Region *region, SavedRegion *saved, SavedShapes *outlines)
{
    const ThrongShape *shapes = region_shapes(region, &saved->shape_count);
    saved->crowd_weight = region_crowd_weight(region);
    if (saved->shape_count == 0) saved->point = region_bounds(region).low;
    for (const ThrongShape *shape = shapes; shape < shapes + saved->shape_count; shape++) {
        archive_have(archive, ARRAY_PUSH(archive->memory, outlines->shapes, *shape));
        for (int32_t i = 0; i < 2 * shape->point_count; i++)
            archive_have(archive, ARRAY_PUSH(archive->memory, outlines->coordinates, shape->points[i]));
    }
}

static void make_regions(Archive *archive, const Units *units, const SavedRegion *saved, int32_t count,
                         const SavedShapes *outlines)
{
    for (int32_t i = 0, used = 0; i < outlines->shapes.count; i++) {
        ThrongShape *shape = &outlines->shapes.items[i];
        if (!archive_require(archive, 2 * shape->point_count <= outlines->coordinates.count - used,
                             "shape %d has more points than there are", i))
            return;
        if (shape->point_count > 0) shape->points = outlines->coordinates.items + used;
        used += 2 * shape->point_count;
    }
    for (int32_t i = 0, used = 0; i < count; used += saved[i++].shape_count) {
        if (!archive_require(archive, saved[i].shape_count <= outlines->shapes.count - used,
                             "region %d has more shapes than there are", i))
            return;
        Region *region = NULL;
        if (saved[i].shape_count == 0) region = region_create_point(archive->memory, saved[i].point);
        else
            archive_accept(archive, region_create(archive->memory, units, outlines->shapes.items + used,
                                                  saved[i].shape_count, archive->error, &region));
        if (!archive_have(archive, region != NULL)) return;
        region_set_crowd_weight(region, saved[i].crowd_weight);
        archive_enlist(archive, CATALOG_REGIONS, region);
    }
}

void regions_archive(Archive *archive, const Units *units)
{
    const int32_t count = archive_open_catalog(archive, "regions", CATALOG_REGIONS);
    SavedRegion *saved = SCRATCH(archive, SavedRegion, count);
    SavedShapes outlines = {0};
    for (int32_t i = 0; saved && !archive->loading && i < count; i++)
        describe_region(archive, archive->catalogs[CATALOG_REGIONS].items.items[i], &saved[i], &outlines);
    ARCHIVE_RECORDS(archive, saved, count, REGION);
    ARCHIVE_ARRAY(archive, "shapes", outlines.shapes, SHAPE);
    ARCHIVE_VALUE_ARRAY(archive, "coordinates", outlines.coordinates, 0, 0);
    if (saved && archive_loaded(archive)) make_regions(archive, units, saved, count, &outlines);
    ARRAY_FREE(archive->memory, outlines.shapes);
    ARRAY_FREE(archive->memory, outlines.coordinates);
    archive_close(archive);
}

/* ---- Area keys ---- */

static void archive_keys(Archive *archive, const char *name, const uint64_t **keys, int32_t *count)
{
    const int32_t length = archive_open_list(archive, name, *count, INT32_MAX);
    uint64_t *values = archive->loading && length > 0 ? SCRATCH(archive, uint64_t, length) : (uint64_t *)*keys;
    ARCHIVE_VALUES(archive, "keys", values, length, 0, 0);
    if (archive_loaded(archive)) *keys = values, *count = length;
    archive_close(archive);
}

void mask_archive(Archive *archive, AreaMask *mask)
{
    archive_keys(archive, "only", &mask->only, &mask->only_count);
    archive_keys(archive, "avoid", &mask->avoid, &mask->avoid_count);
    ARCHIVE_VALUE(archive, "passes", mask->passes, 0, 0);
    archive_require(archive, mask->passes % pass_bit(PASS_OF_ALL + 1) == 0, "passes: has a bit that is no pass");
}

/* ---- The level ---- */

#define BOTH_VIEWS (VIEW_LIVE | VIEW_SETTLED)
#define OBSTACLE_VIEWS (BOTH_VIEWS | VIEW_TOLLS | VIEW_SETTLED_TOLLS)

static const Saved LEVEL[] = {
    SAVED_IN(Level, first_free_obstacle, 0, MOST_COUNT),
    SAVED_IN(Level, version, 1, 0x1p53),
    SAVED(Level, due_version),
    SAVED(Level, settled_version),
    SAVED(Level, bounds_version),
    SAVED(Level, ticks_until_due),
};

static const Saved OBSTACLE[] = {
    SAVED_REFERENCE(LevelObstacle, region, CATALOG_REGIONS),
    SAVED_IN(LevelObstacle, debounce_ticks, 0, MOST_COUNT),
    SAVED(LevelObstacle, next_free),
    SAVED_IN(LevelObstacle, height, 0, INFINITY),
    SAVED_IN(LevelObstacle, toll, 0, MOST_TOLL),
    SAVED_IN(LevelObstacle, views, 0, OBSTACLE_VIEWS),
    SAVED_IN(LevelObstacle, pass, 0, LAST_PASS),
    SAVED(LevelObstacle, transparent),
    SAVED(LevelObstacle, removed),
    SAVED(LevelObstacle, since),
    SAVED(LevelObstacle, toll_since),
};

static const Saved AREA[] = {
    SAVED_REFERENCE(LevelArea, region, CATALOG_REGIONS),
    SAVED(LevelArea, key),
    SAVED_IN(LevelArea, cost, 0, 100),
    SAVED_IN(LevelArea, views, 0, BOTH_VIEWS),
    SAVED(LevelArea, since),
    SAVED_IN(LevelArea, direction, -1.01, 1.01),
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name takes none */
#define SAVED_CROSSING(Type, member)                                                                                   \
    SAVED_IN(Type, member.a, -FARTHEST, FARTHEST), SAVED_IN(Type, member.b, -FARTHEST, FARTHEST),                      \
        SAVED_IN(Type, member.onward, -1.01, 1.01), SAVED_IN(Type, member.shift, -FARTHEST, FARTHEST),                 \
        SAVED_IN(Type, member.cost, 0, MOST_TOLL), SAVED_IN(Type, member.pass, 0, LAST_PASS)
/* NOLINTEND(bugprone-macro-parentheses) */
#define FARTHEST (2.0 * THRONG_MAX_LEVEL_METERS)

static const Saved CROSSING[] = {
    SAVED_CROSSING(LevelCrossing, way),
    SAVED_IN(LevelCrossing, views, 0, BOTH_VIEWS),
    SAVED(LevelCrossing, since),
};

static const Saved SLOT[] = {SAVED(PlaneSlot, box), SAVED_IN(PlaneSlot, shift, -FARTHEST, FARTHEST)};

static const Saved CHANGE[] = {
    SAVED_IN(LevelChange, type, 0, CHANGE_CROSSING),
    SAVED(LevelChange, added),
    SAVED(LevelChange, box),
    SAVED(LevelChange, subject),
    SAVED(LevelChange, key),
    SAVED_IN(LevelChange, cost, 0, 100),
    SAVED_IN(LevelChange, pass, 0, LAST_PASS),
};

static const Saved HISTORY_ENTRY[] = {
    SAVED_IN(HistoryEntry, type, 0, HISTORY_CROSSING),
    SAVED(HistoryEntry, from),
    SAVED(HistoryEntry, until),
    SAVED(HistoryEntry, bounds),
    SAVED_REFERENCE(HistoryEntry, region, CATALOG_REGIONS),
    SAVED_IN(HistoryEntry, handle, 0, MOST_COUNT),
    SAVED(HistoryEntry, key),
    SAVED_IN(HistoryEntry, cost, 0, 100),
    SAVED_IN(HistoryEntry, toll, 0, MOST_TOLL),
    SAVED_IN(HistoryEntry, pass, 0, LAST_PASS),
    SAVED_IN(HistoryEntry, direction, -1.01, 1.01),
    SAVED_CROSSING(HistoryEntry, crossing),
};

static bool are_bounds(Box box)
{
    const Box allowed = box_around(vec(0, 0), THRONG_MAX_LEVEL_METERS);
    const Vec2 size = vec_sub(box.high, box.low);
    return box_contains(allowed, box.low) && box_contains(allowed, box.high) && min_float(size.x, size.y) > 0.09F &&
           max_float(size.x, size.y) < THRONG_MAX_LEVEL_METERS + 1;
}

static bool history_entry_is_sound(const Level *level, const HistoryEntry *entry)
{
    if (entry->type == HISTORY_BOUNDS) return !entry->region && are_bounds(entry->bounds);
    if (entry->type == HISTORY_CROSSING) return !entry->region && entry->handle < level->crossings.count;
    if (entry->type == HISTORY_AREA)
        return entry->region && entry->handle < level->areas.count && entry->cost >= LEAST_AREA_COST;
    return entry->region && (entry->pass || entry->type != HISTORY_TOLL) && entry->handle != EDGE_OBSTACLE &&
           entry->handle < level->obstacles.count;
}

static bool obstacle_is_sound(const LevelObstacle *obstacle)
{
    if (!obstacle->region) return !obstacle->views && !obstacle->removed && !obstacle->pass;
    return !(obstacle->views & ~(obstacle->pass ? OBSTACLE_VIEWS : BOTH_VIEWS));
}

static void retain_regions(const Level *level)
{
    for (int32_t i = 0; i < level->obstacles.count; i++)
        if (level->obstacles.items[i].region) region_retain(level->obstacles.items[i].region);
    for (int32_t i = 0; i < level->areas.count; i++)
        if (level->areas.items[i].region) region_retain(level->areas.items[i].region);
    for (int32_t i = 0; i < level->history.entries.count; i++)
        if (level->history.entries.items[i].region) region_retain(level->history.entries.items[i].region);
}

static void check_level(Archive *archive, const Level *level)
{
    archive_require(archive,
                    level->due_version <= level->version && level->settled_version <= level->version &&
                        level->bounds_version <= level->due_version && level->bounds_version > 0,
                    "its versions are out of order");
    const LevelObstacle *obstacles = level->obstacles.items;
    for (int32_t i = EDGE_OBSTACLE + 1; i < level->obstacles.count; i++)
        archive_require(archive, obstacle_is_sound(&obstacles[i]), "obstacle %d has no shape, or no pass", i);
    const ArchiveClaims free = archive_claims(archive, "obstacle", level->obstacles.count);
    for (int32_t i = level->first_free_obstacle; i && archive_claim(archive, &free, i); i = obstacles[i].next_free)
        archive_require(archive, !obstacles[i].region, "obstacle %d is both free and in use", i);
    for (int32_t i = 0; i < level->areas.count; i++) {
        const LevelArea *area = &level->areas.items[i];
        archive_require(archive, area->region ? area->cost >= LEAST_AREA_COST : !area->views,
                        "area %d has no shape or cost", i);
    }
    for (int32_t i = 0; i < level->history.entries.count; i++)
        archive_require(archive, history_entry_is_sound(level, &level->history.entries.items[i]),
                        "history[%d] is of nothing that the level could have had", i);
}

/* Setting the bounds inserts every obstacle, and must not count as a change. */
static void index_level(Archive *archive, Level *level)
{
    for (int32_t i = 0; i < level->obstacles.count; i++) level->gate_count += level->obstacles.items[i].pass != NO_PASS;
    for (int32_t i = 0; i < level->areas.count; i++)
        level->one_way_count += !vec_is_zero(level->areas.items[i].direction);
    const Level saved = *level;
    level->version = 0;
    if (!level_set_bounds(level, saved.bounds)) {
        const IndexCost index_cost = index_cost_within(level, saved.bounds);
        Error error = {0};
        archive_require(archive, index_cost_check(&index_cost, &error) == THRONG_OK, "%s", error.text);
        archive_have(archive, false);
    }
    level->version = saved.version;
    level->due_version = saved.due_version;
    level->bounds_version = saved.bounds_version;
    level->ticks_until_due = saved.ticks_until_due;
    level->changes[0] = saved.changes[0];
}

/* The edge is made from the bounds. */
static void archive_obstacles(Archive *archive, Level *level)
{
    const int32_t count = archive_open_list(archive, "obstacles", level->obstacles.count - 1, INT32_MAX);
    if (archive->loading && archive_have(archive, ARRAY_RESERVE(archive->memory, level->obstacles, count + 1)))
        level->obstacles.count = count + 1;
    if (archive_ok(archive)) {
        ARCHIVE_VALUE(archive, "edge_views", level->obstacles.items[EDGE_OBSTACLE].views, VIEW_LIVE, BOTH_VIEWS);
        archive_require(archive, level->obstacles.items[EDGE_OBSTACLE].views & VIEW_LIVE, "the edge is no wall");
        ARCHIVE_RECORDS(archive, level->obstacles.items + 1, count, OBSTACLE);
    }
    archive_close(archive);
}

static void archive_contents(Archive *archive, Level *level)
{
    archive_obstacles(archive, level);
    ARCHIVE_ARRAY(archive, "areas", level->areas, AREA);
    ARCHIVE_ARRAY(archive, "crossings", level->crossings, CROSSING);
    ARCHIVE_ARRAY(archive, "slots", level->slots, SLOT);
    ARCHIVE_ARRAY(archive, "history", level->history.entries, HISTORY_ENTRY);
    archive_open(archive, "changes");
    ARCHIVE_RECORDS(archive, level->changes,
                    level->version < REMEMBERED_CHANGES ? (int32_t)level->version : REMEMBERED_CHANGES, CHANGE);
    archive_close(archive);
}

void bounds_archive(Archive *archive, Box *bounds)
{
    archive_open(archive, "level");
    ARCHIVE_VALUE(archive, "bounds", *bounds, 0, 0);
    archive_require(archive, are_bounds(*bounds), "bounds: are too small or too large");
    archive_close(archive);
}

uint64_t level_layout(uint64_t stamp) { return hash_mix(stamp, REMEMBERED_CHANGES); }

void level_archive(Archive *archive, Level **level, Box bounds)
{
    if (archive_loaded(archive)) *level = NEW(archive->memory, Level, 1);
    Level *own = *level;
    if (!archive_have(archive, own != NULL) || !own) return;
    if (archive->loading) *own = (Level){.memory = archive->memory, .bounds = bounds};
    archive_open(archive, "level");
    ARCHIVE_RECORD(archive, own, LEVEL);
    /* The things stand for the rest in a hash. Saving prunes the history, and must not change that. */
    if (!archive->hashing) archive_contents(archive, own);
    if (archive->loading) retain_regions(own);
    if (archive_loaded(archive)) check_level(archive, own);
    if (archive_loaded(archive)) index_level(archive, own);
    archive_close(archive);
}

bool level_has_obstacle(const Level *level, int32_t handle, const Region *region, bool solid, uint8_t pass)
{
    if (handle <= EDGE_OBSTACLE || handle >= level->obstacles.count) return false;
    const LevelObstacle *obstacle = &level->obstacles.items[handle];
    return obstacle->region == region && obstacle->pass == pass && !obstacle->removed &&
           solid == ((obstacle->views & VIEW_LIVE) != 0);
}

bool level_has_area(const Level *level, int32_t handle, const Region *region)
{
    return handle >= 0 && handle < level->areas.count && level->areas.items[handle].region == region &&
           (level->areas.items[handle].views & VIEW_LIVE);
}
