#include "nav/graph/tile_cache_save.h"

#include "level/walls/level_save.h"
#include "level/walls/past_versions.h"

static const Saved TILES[] = {SAVED_IN(SavedTiles, stamps, 0, 0x1p53), SAVED(SavedTiles, changes_seen)};

static const Saved TILE[] = {
    SAVED_IN(SavedTile, mesh, 0, MOST_COUNT),
    SAVED_IN(SavedTile, x, -THRONG_MAX_LEVEL_METERS, THRONG_MAX_LEVEL_METERS),
    SAVED_IN(SavedTile, y, -THRONG_MAX_LEVEL_METERS, THRONG_MAX_LEVEL_METERS),
    SAVED_IN(SavedTile, component_count, 0, 1e6),
};

static void describe_tile(const Tile *tile, SavedTiles *saved)
{
    int32_t mesh = 0;
    const Terrain *terrain = &tile->mesh->terrain;
    while (mesh < saved->mesh_count &&
           (saved->meshes[mesh].radius != terrain->radius || !mask_equal(&saved->meshes[mesh].mask, &terrain->mask)))
        mesh++;
    if (mesh == saved->mesh_count) saved->meshes[saved->mesh_count++] = *terrain;
    saved->tiles[saved->tile_count++] = (SavedTile){mesh, tile->x, tile->y, tile->graph->component_count};
    for (int32_t i = 0; i < tile->graph->component_count; i++) {
        const uint64_t island = tile->islands[i];
        saved->islands[saved->component_count++] =
            island >= tile->mesh->first_island && island <= saved->stamps ? island : 0;
    }
}

void tile_cache_describe(Archive *archive, const TileCache *cache, int64_t work, uint64_t stamps, SavedTiles *out_saved)
{
    *out_saved = (SavedTiles){.stamps = stamps, .changes_seen = cache->changes_seen};
    size_t meshes = 0;
    size_t components = 0;
    for (const NavMesh *mesh = cache->meshes; mesh; mesh = mesh->next) meshes++;
    for (const Tile *tile = cache->oldest; tile; tile = tile->newer) components += (size_t)tile->graph->component_count;
    out_saved->meshes = SCRATCH(archive, Terrain, meshes);
    out_saved->tiles = SCRATCH(archive, SavedTile, cache->tile_count);
    out_saved->islands = SCRATCH(archive, uint64_t, components);
    for (const Tile *tile = cache->oldest; tile && archive_ok(archive); tile = tile->newer)
        if (tile->baked_at <= work && !tile->mesh->base) describe_tile(tile, out_saved);
}

static void check(Archive *archive, const SavedTiles *saved, const Level *level)
{
    int64_t components = 0;
    for (const SavedTile *tile = saved->tiles; tile < saved->tiles + saved->tile_count; tile++) {
        archive_require(archive, tile->mesh < saved->mesh_count, "mesh %d does not exist", tile->mesh);
        components += tile->component_count;
    }
    archive_require(archive, components == saved->component_count, "its tiles have other components than are listed");
    archive_require(archive, saved->changes_seen <= level_change_count(level), "it is newer than the level");
}

void saved_tiles_archive(Archive *archive, SavedTiles *saved, const Level *level)
{
    ARCHIVE_RECORD(archive, saved, TILES);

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
    archive_close(archive);

    saved->component_count = archive_open_list(archive, "components", saved->component_count, INT32_MAX);
    if (archive->loading) saved->islands = SCRATCH(archive, uint64_t, saved->component_count);
    ARCHIVE_VALUES(archive, "island", saved->islands, saved->component_count, -0.5, (double)saved->stamps);
    archive_close(archive);

    if (archive_loaded(archive)) check(archive, saved, level);
}

/* Where its tiles may be wrong for that level. */
static void find_differences(const TileCache *old, const Level *level, LevelDifferences *out_differences)
{
    out_differences->everywhere = true;
    if (!old || old->tile_count == 0) return;
    const Level *own = old->meshes->terrain.level;
    level_compare(own, level, out_differences);
    out_differences->everywhere |=
        own->version - old->changes_seen > (uint64_t)(MOST_DIFFERENCES - out_differences->count);
    for (uint64_t change = old->changes_seen; change < own->version && !out_differences->everywhere; change++)
        out_differences->boxes[out_differences->count++] = level_change_box(own, change);
}

static const Tile *find_same_tile(const TileCache *old, const LevelDifferences *differences, const Terrain *terrain,
                                  const SavedTile *saved)
{
    if (differences->everywhere) return NULL;
    for (int32_t i = 0; i < differences->count; i++)
        if (tile_span_has(tiles_affected(differences->boxes[i], terrain->radius), saved->x, saved->y)) return NULL;
    const NavMesh *mesh = tile_cache_find_mesh(old, terrain->radius, &terrain->mask);
    return mesh ? tile_cache_find(old, mesh, saved->x, saved->y) : NULL;
}

bool tile_cache_rebuild(TileCache *cache, const SavedTiles *saved, const Level *level, const TileCache *old)
{
    LevelDifferences differences;
    find_differences(old, level, &differences);
    const uint64_t *islands = saved->islands;
    const Tile *first = NULL;
    cache->context.out_of_memory = false;
    for (const SavedTile *own = saved->tiles; own < saved->tiles + saved->tile_count; own++) {
        Terrain terrain = saved->meshes[own->mesh];
        terrain.level = level;
        NavMesh *mesh = tile_cache_mesh(cache, &terrain);
        if (!mesh) break;
        const bool is_lacking = !tile_cache_find(cache, mesh, own->x, own->y);
        const Tile *model = is_lacking ? find_same_tile(old, &differences, &terrain, own) : NULL;
        Tile *tile =
            model ? tile_cache_add_copy(cache, mesh, old, model) : tile_cache_tile(cache, mesh, own->x, own->y);
        if (!tile) break;
        const bool same = tile->graph->component_count == own->component_count;
        for (int32_t i = 0; i < tile->graph->component_count; i++) tile->islands[i] = same ? islands[i] : 0;
        tile->baked_at = 0;
        if (!first) first = tile;
        islands += own->component_count;
    }
    const bool whole = !cache->context.out_of_memory;
    tile_cache_drop_older(cache, first);
    for (NavMesh *mesh = cache->meshes; mesh; mesh = mesh->next) mesh->first_island = whole ? 1 : saved->stamps + 1;
    cache->stamps = saved->stamps;
    cache->changes_seen = saved->changes_seen;
    cache->context.out_of_memory = false;
    return whole;
}

void tile_cache_move_to(TileCache *cache, const Level *level)
{
    for (NavMesh *mesh = cache->meshes; mesh; mesh = mesh->next) mesh->terrain.level = level;
}
