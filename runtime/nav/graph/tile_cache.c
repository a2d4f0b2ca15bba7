#include "nav/graph/tile_cache.h"

enum { FIRST_BUCKETS = 64, WORK_PER_LOOKUP = 2, KEPT_BYTES = 32 << 20 };

/* A body may stand off the mesh: against a wall, in a nook, or at the very edge of an area. */
static const float REACHES[] = {0.002F, 0.5F, 2};

static Tile **bucket_of(const TileCache *cache, int32_t x, int32_t y)
{
    return &cache->buckets[tile_hash(x, y) & (uint32_t)(cache->bucket_count - 1)];
}

static bool has_own_tile(const NavMesh *mesh, int32_t x, int32_t y)
{
    return !mesh->base ||
           terrain_has_disc_in(&mesh->terrain, box_grow(tile_box(x, y), 2 * CELLS_PER_AREA_CELL * CELL_METRES), true);
}

Tile *tile_cache_find(const TileCache *cache, const NavMesh *mesh, int32_t x, int32_t y)
{
    if (!has_own_tile(mesh, x, y)) mesh = mesh->base;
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

TileSpan tiles_affected(Box changed, float radius)
{
    const Box box = box_grow(changed, radius + 2 * CELLS_PER_AREA_CELL * CELL_METRES);
    return (TileSpan){tile_index(box.low.x), tile_index(box.low.y), tile_index(box.high.x), tile_index(box.high.y)};
}

static void drop_tiles_in(TileCache *cache, const NavMesh *mesh, Box changed)
{
    const TileSpan span = tiles_affected(changed, mesh->terrain.radius);
    if (tile_span_size(span) > cache->tile_count) {
        for (Tile *tile = cache->oldest, *next = NULL; tile; tile = next) {
            next = tile->newer;
            if (tile->mesh == mesh && tile_span_has(span, tile->x, tile->y)) drop_tile(cache, tile);
        }
        return;
    }
    for (int32_t y = span.top; y <= span.bottom; y++) {
        for (int32_t x = span.left; x <= span.right; x++) {
            Tile *tile = tile_cache_find(cache, mesh, x, y);
            if (tile) drop_tile(cache, tile);
        }
    }
}

static void drop_tiles_with_discs(TileCache *cache)
{
    /* Such a mesh is the newest, and its tiles were used by the last search. */
    const NavMesh *mesh = cache->meshes;
    for (Tile *tile = cache->newest, *older; mesh && mesh->base && mesh->tile_count > 0; tile = older) {
        older = tile->older;
        if (tile->mesh == mesh) drop_tile(cache, tile);
    }
    drop_empty_meshes(cache);
}

void tile_cache_refresh(TileCache *cache, const Level *level)
{
    drop_tiles_with_discs(cache);
    const uint64_t changes = level_change_count(level);
    for (uint64_t number = cache->changes_seen; number < changes && cache->tile_count > 0; number++) {
        const LevelChange change = level_change(level, number);
        for (const NavMesh *mesh = cache->meshes; mesh; mesh = mesh->next)
            if (change_matters(&change, &mesh->terrain.mask)) drop_tiles_in(cache, mesh, change.box);
    }
    cache->changes_seen = changes;
    while (cache->oldest && cache->context.tile_bytes > KEPT_BYTES) drop_tile(cache, cache->oldest);
    drop_empty_meshes(cache);
}

NavMesh *tile_cache_find_mesh(const TileCache *cache, float radius, const AreaMask *mask)
{
    NavMesh *mesh = cache->meshes;
    while (mesh && (mesh->base || mesh->terrain.radius != radius || !mask_equal(&mesh->terrain.mask, mask)))
        mesh = mesh->next;
    return mesh;
}

static NavMesh *add_mesh(TileCache *cache, const Terrain *terrain, NavMesh *base)
{
    Memory *memory = cache->context.memory;
    NavMesh *mesh = NEW(memory, NavMesh, 1);
    if (mesh) *mesh = (NavMesh){cache->meshes, *terrain, .base = base, .first_island = cache->stamps + 1};
    if (!mesh || !mask_copy(memory, &terrain->mask, &mesh->keys, &mesh->terrain.mask)) {
        memory_free(memory, mesh);
        cache->context.out_of_memory = true;
        return NULL;
    }
    cache->meshes = mesh;
    return mesh;
}

NavMesh *tile_cache_mesh(TileCache *cache, const Terrain *terrain)
{
    Terrain own = {.level = terrain->level, terrain->mask, terrain->radius};
    NavMesh *mesh = tile_cache_find_mesh(cache, own.radius, &own.mask);
    if (!mesh) mesh = add_mesh(cache, &own, NULL);
    own.discs = terrain->discs;
    own.disc_count = terrain->disc_count;
    return mesh && own.disc_count > 0 ? add_mesh(cache, &own, mesh) : mesh;
}

/* The tile is NULL if there was no memory for it, or for its bucket. */
static Tile *add_tile(TileCache *cache, NavMesh *mesh, Tile *tile)
{
    cache->context.out_of_memory |= !tile;
    if (!tile) return NULL;
    tile->mesh = mesh;
    add_to_bucket(cache, tile);
    list_as_newest(cache, tile);
    cache->tile_count++;
    mesh->tile_count++;
    return tile;
}

Tile *tile_cache_tile(TileCache *cache, NavMesh *mesh, int32_t x, int32_t y)
{
    if (!has_own_tile(mesh, x, y)) mesh = mesh->base;
    Tile *tile = tile_cache_find(cache, mesh, x, y);
    if (!tile)
        return add_tile(cache, mesh, reserve_bucket(cache) ? tile_bake(&cache->context, &mesh->terrain, x, y) : NULL);
    unlist(cache, tile);
    list_as_newest(cache, tile);
    return tile;
}

Tile *tile_cache_add_copy(TileCache *cache, NavMesh *mesh, const TileCache *owner, const Tile *tile)
{
    return add_tile(cache, mesh, reserve_bucket(cache) ? tile_copy(&cache->context, &owner->context, tile) : NULL);
}

static bool locate_within(TileCache *cache, NavMesh *mesh, const Terrain *terrain, Vec2 point, float reach, bool barred,
                          TilePlace *out_place)
{
    bool found = false;
    float nearest = reach;
    for (int32_t y = tile_index(point.y - reach); y <= tile_index(point.y + reach); y++) {
        for (int32_t x = tile_index(point.x - reach); x <= tile_index(point.x + reach); x++) {
            Tile *tile = tile_cache_tile(cache, mesh, x, y);
            found |= tile && tile_locate(tile, terrain, point, barred, &nearest, out_place);
            cache->context.work += WORK_PER_LOOKUP;
        }
    }
    return found;
}

bool tile_cache_covers(const TileCache *cache, const NavMesh *mesh, Vec2 point)
{
    const float reach = REACHES[COUNT_OF(REACHES) - 1];
    for (int32_t y = tile_index(point.y - reach); y <= tile_index(point.y + reach); y++)
        for (int32_t x = tile_index(point.x - reach); x <= tile_index(point.x + reach); x++)
            if (tile_cache_find(cache, mesh, x, y)) return true;
    return false;
}

bool tile_cache_locate(TileCache *cache, NavMesh *mesh, const Terrain *terrain, Vec2 point, bool barred,
                       TilePlace *out_place)
{
    for (int32_t i = 0; i < COUNT_OF(REACHES); i++)
        if (locate_within(cache, mesh, terrain, point, REACHES[i], barred, out_place)) return true;
    return false;
}
