#include "nav/routes/planner_save.h"

#include "level/walls/level_save.h"
#include "level/walls/past_versions.h"

static const Saved PLANNER[] = {
    SAVED(SavedPlanner, exists),
    SAVED(SavedPlanner, busy),
    SAVED_IN(SavedPlanner, attempts, 0, 100),
    SAVED_IN(SavedPlanner, work, 0, 0x1p53),
    SAVED_IN(SavedPlanner, stamps, 0, 0x1p53),
    SAVED(SavedPlanner, changes_seen),
};

static const Saved TILE[] = {
    SAVED_IN(SavedTile, mesh, 0, MOST_COUNT),
    SAVED_IN(SavedTile, x, -THRONG_MAX_LEVEL_METERS, THRONG_MAX_LEVEL_METERS),
    SAVED_IN(SavedTile, y, -THRONG_MAX_LEVEL_METERS, THRONG_MAX_LEVEL_METERS),
    SAVED_IN(SavedTile, portal_count, 0, 10000),
    SAVED_IN(SavedTile, component_count, 0, 100000),
};

static const Saved INTERVAL[] = {SAVED_IN(PlannerInterval, work, 0, 0x1p53),
                                 SAVED_IN(PlannerInterval, version, 1, 0x1p53)};

static size_t known_bytes(int32_t portals) { return ((size_t)portals * (size_t)portals + 7) / 8; }
static int32_t components_of(const Tile *tile)
{
    return tile->polygons ? (int32_t)((TileComponent *)tile->crossing_costs - tile->components) : 0;
}

/* ---- Saving ---- */

static bool predates_attempt(const Planner *planner, const Tile *tile)
{
    return !planner_is_under_way(planner) || tile->baked_at <= planner->intervals.items[0].work;
}

/* Makes the costs that this attempt has learned negative, or positive again. */
static void flip_learned(const Planner *planner)
{
    const TileContext *context = &planner->cache.context;
    for (int32_t i = 0; planner_is_under_way(planner) && i < context->learned.count; i++)
        *context->learned.items[i] = -*context->learned.items[i];
}

static void describe_tile(const Tile *tile, SavedPlanner *saved, uint8_t *known)
{
    int32_t mesh = 0;
    const Terrain *terrain = &tile->mesh->terrain;
    while (mesh < saved->mesh_count &&
           (saved->meshes[mesh].radius != terrain->radius || !mask_equal(&saved->meshes[mesh].mask, &terrain->mask)))
        mesh++;
    if (mesh == saved->mesh_count) saved->meshes[saved->mesh_count++] = *terrain;
    saved->tiles[saved->tile_count++] = (SavedTile){mesh, tile->x, tile->y, tile->portal_count, components_of(tile)};
    for (int32_t i = 0; i < components_of(tile); i++) {
        const uint64_t island = tile->components[i].island;
        saved->islands[saved->component_count++] =
            island >= tile->mesh->first_island && island <= saved->stamps ? island : 0;
    }
    for (uint32_t i = 0; i < (uint32_t)(tile->portal_count * tile->portal_count); i++)
        known[saved->known_size + i / 8] |= (uint32_t)(tile->crossing_costs[i] > 0) << i % 8;
    saved->known_size += known_bytes(tile->portal_count);
}

static void describe(Archive *archive, const Planner *planner, SavedPlanner *saved)
{
    const TileCache *cache = &planner->cache;
    const bool under_way = planner_is_under_way(planner);
    *saved = (SavedPlanner){.exists = true,
                            .busy = planner->stage != PLANNER_IDLE,
                            .attempts = planner->stage == PLANNER_IDLE ? 0 : planner->attempts - under_way,
                            .work = planner_work(planner),
                            .stamps = under_way ? planner->stamps_before : cache->stamps,
                            .changes_seen = cache->changes_seen,
                            .interval_count = under_way ? planner->intervals.count : 0,
                            .intervals = planner->intervals.items};
    size_t components = 0;
    size_t bytes = 0;
    for (const Tile *tile = cache->oldest; tile; tile = tile->newer) {
        components += (size_t)components_of(tile);
        bytes += known_bytes(tile->portal_count);
    }
    saved->meshes = SCRATCH(archive, Terrain, cache->tile_count);
    saved->tiles = SCRATCH(archive, SavedTile, cache->tile_count);
    saved->islands = SCRATCH(archive, uint64_t, components);
    uint8_t *known = SCRATCH(archive, uint8_t, bytes);
    if (!archive_ok(archive)) return;
    saved->known = known;
    flip_learned(planner);
    for (const Tile *tile = cache->oldest; tile; tile = tile->newer)
        if (predates_attempt(planner, tile)) describe_tile(tile, saved, known);
    flip_learned(planner);
}

static void check(Archive *archive, const SavedPlanner *saved, const Level *level)
{
    int64_t components = 0;
    size_t bytes = 0;
    for (const SavedTile *tile = saved->tiles; tile < saved->tiles + saved->tile_count; tile++) {
        archive_require(archive, tile->mesh < saved->mesh_count, "mesh %d does not exist", tile->mesh);
        components += tile->component_count;
        bytes += known_bytes(tile->portal_count);
    }
    archive_require(archive, components == saved->component_count && bytes == saved->known_size,
                    "its tiles have other components or portals than are listed");
    bool in_order = saved->changes_seen <= level_change_count(level) &&
                    (saved->interval_count == 0 || (saved->busy && saved->intervals[0].version == saved->changes_seen));
    for (int32_t i = 0; i < saved->interval_count; i++) {
        const PlannerInterval next = i + 1 < saved->interval_count
                                         ? saved->intervals[i + 1]
                                         : (PlannerInterval){saved->work, level_change_count(level) + 1};
        in_order &= saved->intervals[i].work <= next.work && saved->intervals[i].version < next.version;
    }
    archive_require(archive, in_order, "its versions are out of order");
}

void planner_archive(Archive *archive, Planner *planner, const Level *level, SavedPlanner *saved)
{
    if (planner) describe(archive, planner, saved);
    archive_open(archive, "planner");
    ARCHIVE_RECORD(archive, saved, PLANNER);

    saved->mesh_count = archive_open_list(archive, "meshes", saved->mesh_count, INT32_MAX);
    if (archive->loading) saved->meshes = SCRATCH(archive, Terrain, saved->mesh_count);
    for (int32_t i = 0; i < saved->mesh_count && archive_ok(archive); i++) {
        archive_open_item(archive, i);
        ARCHIVE_VALUE(archive, "radius", saved->meshes[i].radius, 0.01, 10);
        mask_archive(archive, &saved->meshes[i].mask);
        archive_close(archive);
    }
    archive_close(archive);

    saved->tile_count = archive_open_list(archive, "tiles", saved->tile_count, INT32_MAX);
    if (archive->loading) saved->tiles = SCRATCH(archive, SavedTile, saved->tile_count);
    ARCHIVE_RECORDS(archive, saved->tiles, saved->tile_count, TILE);
    archive_bytes(archive, "known", &saved->known, &saved->known_size);
    archive_close(archive);

    saved->component_count = archive_open_list(archive, "components", saved->component_count, INT32_MAX);
    if (archive->loading) saved->islands = SCRATCH(archive, uint64_t, saved->component_count);
    ARCHIVE_VALUES(archive, "island", saved->islands, saved->component_count, -0.5, (double)saved->stamps);
    archive_close(archive);

    saved->interval_count = archive_open_list(archive, "intervals", saved->interval_count, INT32_MAX);
    if (archive->loading) saved->intervals = SCRATCH(archive, PlannerInterval, saved->interval_count);
    ARCHIVE_RECORDS(archive, saved->intervals, saved->interval_count, INTERVAL);
    archive_close(archive);

    if (archive_loaded(archive)) check(archive, saved, level);
    archive_close(archive);
}

/* ---- Rebuilding ---- */

uint64_t planner_baked_version(const SavedPlanner *saved, const Level *level)
{
    /* Without an attempt under way, the tiles that the level has changed under are dropped before their next use. */
    return saved->interval_count > 0 ? saved->intervals[0].version : level_change_count(level);
}

void planner_move_to(Planner *planner, const Level *level)
{
    planner->job.terrain.level = level;
    for (NavMesh *mesh = planner->cache.meshes; mesh; mesh = mesh->next) mesh->terrain.level = level;
}

/* `known` and `islands` are NULL for a tile that has come out otherwise than it was saved. */
static void restore_tile(TileContext *context, Tile *tile, const uint8_t *known, const uint64_t *islands)
{
    const uint32_t portals = (uint32_t)tile->portal_count;
    tile->baked_at = 0;
    for (uint32_t i = 0; i < portals; i++) tile->portals[i].search = 0;
    for (int32_t i = 0; i < components_of(tile); i++)
        tile->components[i] = (TileComponent){.island = islands ? islands[i] : 0};
    for (uint32_t i = 0; i < portals * portals; i++) {
        if (!known || !(known[i / 8] & 1U << i % 8)) tile->crossing_costs[i] = 0;
        else if (tile->crossing_costs[i] == 0)
            tile_cost(context, &tile->portals[i / portals], &tile->portals[i % portals]);
    }
    context->learned.count = 0;
}

static void rebuild_cache(TileCache *cache, const SavedPlanner *saved, const Level *level)
{
    const uint8_t *known = saved->known;
    const uint64_t *islands = saved->islands;
    const Tile *first = NULL;
    for (const SavedTile *own = saved->tiles; own < saved->tiles + saved->tile_count && !tile_cache_is_full(cache);
         own++) {
        NavMesh *mesh =
            tile_cache_mesh(cache, &(Terrain){level, saved->meshes[own->mesh].mask, saved->meshes[own->mesh].radius});
        Tile *tile = mesh ? tile_cache_tile(cache, mesh, own->x, own->y) : NULL;
        if (!tile) break;
        const bool same = tile->portal_count == own->portal_count && components_of(tile) == own->component_count;
        restore_tile(&cache->context, tile, same ? known : NULL, same ? islands : NULL);
        if (!first) first = tile;
        if (own->portal_count > 0) known += known_bytes(own->portal_count);
        islands += own->component_count;
    }
    tile_cache_drop_older(cache, first);
    for (NavMesh *mesh = cache->meshes; mesh; mesh = mesh->next) mesh->first_island = 1;
    cache->stamps = saved->stamps;
    cache->changes_seen = saved->changes_seen;
    cache->context.out_of_memory = false;
}

/* The level as of that version, in place of `*past`. NULL when memory runs out. */
static const Level *go_back(Planner *planner, const Level *level, uint64_t version, Level **past)
{
    level_destroy(*past);
    const bool is_past = version != level_change_count(level);
    *past = is_past ? level_as_of(level, version, planner->cache.context.memory) : NULL;
    const Level *then = is_past ? *past : level;
    planner_move_to(planner, then);
    return then;
}

void planner_rebuild(Planner *planner, const SavedPlanner *saved, const Level *level, const PlannerJob *job)
{
    Level *past = NULL;
    const Level *then = go_back(planner, level, planner_baked_version(saved, level), &past);
    if (then) rebuild_cache(&planner->cache, saved, then);
    else tile_cache_drop_older(&planner->cache, NULL);
    if (then && job) {
        planner_begin(planner, job);
        planner->attempts = saved->attempts;
        planner_move_to(planner, then);
    }
    planner->cache.context.work = saved->interval_count > 0 ? saved->intervals[0].work : saved->work;
    for (int32_t i = 0; i < saved->interval_count && planner->stage != PLANNER_IDLE; i++) {
        if (i > 0) then = go_back(planner, level, saved->intervals[i].version, &past);
        /* Only an attempt that was saved on another architecture can end here. */
        if (!then || planner_run(planner, i + 1 < saved->interval_count ? saved->intervals[i + 1].work : saved->work))
            planner->stage = PLANNER_IDLE;
    }
    planner_move_to(planner, level);
    level_destroy(past);
}
