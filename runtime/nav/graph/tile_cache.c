#include "nav/graph/tile_cache.h"

enum {
    CLASSES_PER_METRE = 40, /* of radius, so a class asks at most 5 cm more of a gap than its smallest body */
    FIRST_BUCKETS = 64,
    KEPT_BYTES = 32 << 20,
    MOST_BYTES = 256 << 20
};

/* A body may stand off the mesh: against a wall, in a nook, or at the very edge of an area. */
static const float REACHES[] = {0.002F, 0.5F, 2};

static Tile **bucket_of(const TileCache *cache, int32_t x, int32_t y)
{
    const uint64_t hash = hash_mix((uint32_t)x, (uint32_t)y);
    return &cache->buckets[hash & (uint64_t)(cache->bucket_count - 1)];
}

static Tile *find_tile(const TileCache *cache, const NavMesh *mesh, int32_t x, int32_t y)
{
    Tile *tile = cache->tile_count > 0 ? *bucket_of(cache, x, y) : NULL;
    while (tile && (tile->x != x || tile->y != y || tile->mesh != mesh)) tile = tile->next_in_bucket;
    return tile;
}

static void add_to_bucket(const TileCache *cache, Tile *tile)
{
    Tile **bucket = bucket_of(cache, tile->x, tile->y);
    tile->next_in_bucket = *bucket;
    *bucket = tile;
}

static bool reserve_bucket(TileCache *cache)
{
    if (cache->tile_count < cache->bucket_count) return true;
    const int32_t count = max_int(2 * cache->bucket_count, FIRST_BUCKETS);
    Tile **buckets = NEW(cache->context.memory, Tile *, count);
    if (!buckets) return false;
    memory_free(cache->context.memory, cache->buckets);
    cache->buckets = buckets;
    cache->bucket_count = count;
    for (Tile *tile = cache->oldest; tile; tile = tile->newer) add_to_bucket(cache, tile);
    return true;
}

static void unlist(TileCache *cache, const Tile *tile)
{
    *(tile->older ? &tile->older->newer : &cache->oldest) = tile->newer;
    *(tile->newer ? &tile->newer->older : &cache->newest) = tile->older;
}

static void list_as_newest(TileCache *cache, Tile *tile)
{
    tile->older = cache->newest;
    tile->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = tile;
    cache->newest = tile;
}

static void drop_tile(TileCache *cache, Tile *tile)
{
    Tile **link = bucket_of(cache, tile->x, tile->y);
    while (*link != tile) link = &(*link)->next_in_bucket;
    *link = tile->next_in_bucket;
    unlist(cache, tile);
    cache->tile_count--;
    tile->mesh->tile_count--;
    tile->mesh->first_island = cache->stamps + 1;
    tile_free(&cache->context, tile);
}

static void drop_empty_meshes(TileCache *cache)
{
    for (NavMesh **link = &cache->meshes; *link;) {
        NavMesh *mesh = *link;
        if (mesh->tile_count > 0) {
            link = &mesh->next;
            continue;
        }
        *link = mesh->next;
        ARRAY_FREE(cache->context.memory, mesh->keys);
        memory_free(cache->context.memory, mesh);
    }
}

void tile_cache_drop_older(TileCache *cache, const Tile *tile)
{
    while (cache->oldest != tile) drop_tile(cache, cache->oldest);
    drop_empty_meshes(cache);
}

void tile_cache_free(TileCache *cache)
{
    tile_cache_drop_older(cache, NULL);
    memory_free(cache->context.memory, cache->buckets);
    tile_context_free(&cache->context);
}

static void drop_tiles_in(TileCache *cache, const NavMesh *mesh, Box changed)
{
    const Box box = box_grow(changed, mesh->terrain.radius + 2 * CELLS_PER_AREA_CELL * CELL_METRES);
    const int32_t left = tile_index(box.low.x);
    const int32_t right = tile_index(box.high.x);
    const int32_t top = tile_index(box.low.y);
    const int32_t bottom = tile_index(box.high.y);
    if ((int64_t)(right - left + 1) * (bottom - top + 1) > cache->tile_count) {
        for (Tile *tile = cache->oldest, *next = NULL; tile; tile = next) {
            next = tile->newer;
            if (tile->mesh == mesh && tile->x >= left && tile->x <= right && tile->y >= top && tile->y <= bottom)
                drop_tile(cache, tile);
        }
        return;
    }
    for (int32_t y = top; y <= bottom; y++) {
        for (int32_t x = left; x <= right; x++) {
            Tile *tile = find_tile(cache, mesh, x, y);
            if (tile) drop_tile(cache, tile);
        }
    }
}

void tile_cache_refresh(TileCache *cache, const Level *level)
{
    const uint64_t changes = level_change_count(level);
    for (uint64_t change = cache->changes_seen; change < changes && cache->tile_count > 0; change++)
        for (const NavMesh *mesh = cache->meshes; mesh; mesh = mesh->next)
            drop_tiles_in(cache, mesh, level_change_box(level, change));
    cache->changes_seen = changes;
    while (cache->oldest && cache->context.tile_bytes > KEPT_BYTES) drop_tile(cache, cache->oldest);
    drop_empty_meshes(cache);
}

bool tile_cache_is_full(const TileCache *cache) { return cache->context.tile_bytes > MOST_BYTES; }

NavMesh *tile_cache_mesh(TileCache *cache, const Terrain *terrain)
{
    const float radius = ceilf(terrain->radius * CLASSES_PER_METRE - 0.01F) / CLASSES_PER_METRE;
    for (NavMesh *mesh = cache->meshes; mesh; mesh = mesh->next)
        if (mesh->terrain.radius == radius && mask_equal(&mesh->terrain.mask, &terrain->mask)) return mesh;

    Memory *memory = cache->context.memory;
    NavMesh *mesh = NEW(memory, NavMesh, 1);
    if (!mesh || !mask_copy(memory, &terrain->mask, &mesh->keys, &mesh->terrain.mask)) {
        memory_free(memory, mesh);
        cache->context.out_of_memory = true;
        return NULL;
    }
    mesh->terrain.level = terrain->level;
    mesh->terrain.radius = radius;
    mesh->first_island = cache->stamps + 1;
    mesh->next = cache->meshes;
    cache->meshes = mesh;
    return mesh;
}

Tile *tile_cache_tile(TileCache *cache, NavMesh *mesh, int32_t x, int32_t y)
{
    Tile *tile = find_tile(cache, mesh, x, y);
    if (tile) {
        unlist(cache, tile);
    } else {
        tile = reserve_bucket(cache) ? tile_bake(&cache->context, &mesh->terrain, x, y) : NULL;
        if (!tile) {
            cache->context.out_of_memory = true;
            return NULL;
        }
        tile->mesh = mesh;
        add_to_bucket(cache, tile);
        cache->tile_count++;
        mesh->tile_count++;
    }
    list_as_newest(cache, tile);
    return tile;
}

TilePortal *tile_cache_opposite(TileCache *cache, const TilePortal *portal)
{
    static const struct {
        int32_t x, y;
        TileBorder border;
    } BEYOND[] = {{-1, 0, BORDER_EAST}, {1, 0, BORDER_WEST}, {0, -1, BORDER_SOUTH}, {0, 1, BORDER_NORTH}};
    const Tile *here = portal->tile;
    Tile *tile =
        tile_cache_tile(cache, here->mesh, here->x + BEYOND[portal->border].x, here->y + BEYOND[portal->border].y);
    for (int32_t i = 0; tile && i < tile->portal_count; i++) {
        TilePortal *opposite = &tile->portals[i];
        if (opposite->border == BEYOND[portal->border].border && opposite->point.x == portal->point.x &&
            opposite->point.y == portal->point.y)
            return opposite;
    }
    return NULL;
}

static bool locate_within(TileCache *cache, NavMesh *mesh, const Terrain *terrain, Vec2 point, float reach, bool barred,
                          TilePortal *out_place)
{
    float nearest = INFINITY;
    for (int32_t y = tile_index(point.y - reach); y <= tile_index(point.y + reach); y++) {
        for (int32_t x = tile_index(point.x - reach); x <= tile_index(point.x + reach); x++) {
            Tile *tile = tile_cache_tile(cache, mesh, x, y);
            TilePortal place;
            if (!tile || !tile_locate(&cache->context, tile, point, reach, barred, &place)) continue;
            const float distance = vec_distance(place.point, point);
            if (distance >= nearest || (distance > 0 && !terrain_in_sight(terrain, point, place.point, MESH_SLACK)))
                continue;
            nearest = distance;
            *out_place = place;
        }
    }
    return nearest < INFINITY;
}

bool tile_cache_covers(const TileCache *cache, const NavMesh *mesh, Vec2 point)
{
    const float reach = REACHES[COUNT_OF(REACHES) - 1];
    for (int32_t y = tile_index(point.y - reach); y <= tile_index(point.y + reach); y++)
        for (int32_t x = tile_index(point.x - reach); x <= tile_index(point.x + reach); x++)
            if (find_tile(cache, mesh, x, y)) return true;
    return false;
}

bool tile_cache_locate(TileCache *cache, NavMesh *mesh, const Terrain *terrain, Vec2 point, bool barred,
                       TilePortal *out_place)
{
    for (int32_t i = 0; i < COUNT_OF(REACHES); i++)
        if (locate_within(cache, mesh, terrain, point, REACHES[i], barred, out_place)) return true;
    return false;
}
