#include "nav/graph/tile_cache.h"

enum {
    CLASSES_PER_METRE = 40, /* of radius, so a class asks at most 5 cm more of a gap than its smallest body */
    FIRST_BUCKETS = 64,
    KEPT_BYTES = 32 << 20,
    MOST_BYTES = 256 << 20
};

/* A body may stand off the mesh: against a wall, in a nook, or at the very edge of an area. */
static const float REACHES[] = {0.002F, 0.5F, 2};

static Tile **bucket_of(const Atlas *atlas, int32_t x, int32_t y)
{
    const uint64_t hash = hash_mix((uint32_t)x, (uint32_t)y);
    return &atlas->buckets[hash & (uint64_t)(atlas->bucket_count - 1)];
}

static Tile *find_tile(const Atlas *atlas, const Mesh *mesh, int32_t x, int32_t y)
{
    Tile *tile = atlas->tile_count > 0 ? *bucket_of(atlas, x, y) : NULL;
    while (tile && (tile->x != x || tile->y != y || tile->mesh != mesh)) tile = tile->next_in_bucket;
    return tile;
}

static void add_to_bucket(const Atlas *atlas, Tile *tile)
{
    Tile **bucket = bucket_of(atlas, tile->x, tile->y);
    tile->next_in_bucket = *bucket;
    *bucket = tile;
}

static bool make_room(Atlas *atlas)
{
    if (atlas->tile_count < atlas->bucket_count) return true;
    const int32_t count = max_int(2 * atlas->bucket_count, FIRST_BUCKETS);
    Tile **buckets = NEW(atlas->workshop.memory, Tile *, count);
    if (!buckets) return false;
    memory_free(atlas->workshop.memory, atlas->buckets);
    atlas->buckets = buckets;
    atlas->bucket_count = count;
    for (Tile *tile = atlas->oldest; tile; tile = tile->newer) add_to_bucket(atlas, tile);
    return true;
}

static void unlist(Atlas *atlas, const Tile *tile)
{
    *(tile->older ? &tile->older->newer : &atlas->oldest) = tile->newer;
    *(tile->newer ? &tile->newer->older : &atlas->newest) = tile->older;
}

static void list_as_newest(Atlas *atlas, Tile *tile)
{
    tile->older = atlas->newest;
    tile->newer = NULL;
    *(atlas->newest ? &atlas->newest->newer : &atlas->oldest) = tile;
    atlas->newest = tile;
}

static void drop_tile(Atlas *atlas, Tile *tile)
{
    Tile **link = bucket_of(atlas, tile->x, tile->y);
    while (*link != tile) link = &(*link)->next_in_bucket;
    *link = tile->next_in_bucket;
    unlist(atlas, tile);
    atlas->tile_count--;
    tile->mesh->tile_count--;
    tile->mesh->first_island = atlas->stamps + 1;
    tile_free(&atlas->workshop, tile);
}

static void drop_empty_meshes(Atlas *atlas)
{
    for (Mesh **link = &atlas->meshes; *link;) {
        Mesh *mesh = *link;
        if (mesh->tile_count > 0) {
            link = &mesh->next;
            continue;
        }
        *link = mesh->next;
        ARRAY_FREE(atlas->workshop.memory, mesh->keys);
        memory_free(atlas->workshop.memory, mesh);
    }
}

void atlas_drop_older(Atlas *atlas, const Tile *tile)
{
    while (atlas->oldest != tile) drop_tile(atlas, atlas->oldest);
    drop_empty_meshes(atlas);
}

void atlas_free(Atlas *atlas)
{
    atlas_drop_older(atlas, NULL);
    memory_free(atlas->workshop.memory, atlas->buckets);
    workshop_free(&atlas->workshop);
}

static void drop_tiles_in(Atlas *atlas, const Mesh *mesh, Box changed)
{
    const Box box = box_grow(changed, mesh->terrain.radius + 2 * CELLS_PER_PLOT * CELL_METRES);
    const int32_t left = tile_index(box.low.x);
    const int32_t right = tile_index(box.high.x);
    const int32_t top = tile_index(box.low.y);
    const int32_t bottom = tile_index(box.high.y);
    if ((int64_t)(right - left + 1) * (bottom - top + 1) > atlas->tile_count) {
        for (Tile *tile = atlas->oldest, *next = NULL; tile; tile = next) {
            next = tile->newer;
            if (tile->mesh == mesh && tile->x >= left && tile->x <= right && tile->y >= top && tile->y <= bottom)
                drop_tile(atlas, tile);
        }
        return;
    }
    for (int32_t y = top; y <= bottom; y++) {
        for (int32_t x = left; x <= right; x++) {
            Tile *tile = find_tile(atlas, mesh, x, y);
            if (tile) drop_tile(atlas, tile);
        }
    }
}

void atlas_refresh(Atlas *atlas, const Level *level)
{
    const uint64_t changes = level_change_count(level);
    for (uint64_t change = atlas->changes_seen; change < changes && atlas->tile_count > 0; change++)
        for (const Mesh *mesh = atlas->meshes; mesh; mesh = mesh->next)
            drop_tiles_in(atlas, mesh, level_change_box(level, change));
    atlas->changes_seen = changes;
    while (atlas->oldest && atlas->workshop.tile_bytes > KEPT_BYTES) drop_tile(atlas, atlas->oldest);
    drop_empty_meshes(atlas);
}

bool atlas_is_full(const Atlas *atlas) { return atlas->workshop.tile_bytes > MOST_BYTES; }

Mesh *atlas_mesh(Atlas *atlas, const Terrain *terrain)
{
    const float radius = ceilf(terrain->radius * CLASSES_PER_METRE - 0.01F) / CLASSES_PER_METRE;
    for (Mesh *mesh = atlas->meshes; mesh; mesh = mesh->next)
        if (mesh->terrain.radius == radius && mask_equal(&mesh->terrain.mask, &terrain->mask)) return mesh;

    Memory *memory = atlas->workshop.memory;
    Mesh *mesh = NEW(memory, Mesh, 1);
    if (!mesh || !mask_copy(memory, &terrain->mask, &mesh->keys, &mesh->terrain.mask)) {
        memory_free(memory, mesh);
        atlas->workshop.starved = true;
        return NULL;
    }
    mesh->terrain.level = terrain->level;
    mesh->terrain.radius = radius;
    mesh->first_island = atlas->stamps + 1;
    mesh->next = atlas->meshes;
    atlas->meshes = mesh;
    return mesh;
}

Tile *atlas_tile(Atlas *atlas, Mesh *mesh, int32_t x, int32_t y)
{
    Tile *tile = find_tile(atlas, mesh, x, y);
    if (tile) {
        unlist(atlas, tile);
    } else {
        tile = make_room(atlas) ? tile_bake(&atlas->workshop, &mesh->terrain, x, y) : NULL;
        if (!tile) {
            atlas->workshop.starved = true;
            return NULL;
        }
        tile->mesh = mesh;
        add_to_bucket(atlas, tile);
        atlas->tile_count++;
        mesh->tile_count++;
    }
    list_as_newest(atlas, tile);
    return tile;
}

Gate *atlas_twin(Atlas *atlas, const Gate *gate)
{
    static const struct {
        int32_t x, y;
        Border border;
    } BEYOND[] = {{-1, 0, BORDER_EAST}, {1, 0, BORDER_WEST}, {0, -1, BORDER_SOUTH}, {0, 1, BORDER_NORTH}};
    const Tile *here = gate->tile;
    Tile *tile = atlas_tile(atlas, here->mesh, here->x + BEYOND[gate->border].x, here->y + BEYOND[gate->border].y);
    for (int32_t i = 0; tile && i < tile->gate_count; i++) {
        Gate *twin = &tile->gates[i];
        if (twin->border == BEYOND[gate->border].border && twin->point.x == gate->point.x &&
            twin->point.y == gate->point.y)
            return twin;
    }
    return NULL;
}

static bool locate_within(Atlas *atlas, Mesh *mesh, const Terrain *terrain, Vec2 point, float reach, bool barred,
                          Gate *out_spot)
{
    float nearest = INFINITY;
    for (int32_t y = tile_index(point.y - reach); y <= tile_index(point.y + reach); y++) {
        for (int32_t x = tile_index(point.x - reach); x <= tile_index(point.x + reach); x++) {
            Tile *tile = atlas_tile(atlas, mesh, x, y);
            Gate spot;
            if (!tile || !tile_locate(&atlas->workshop, tile, point, reach, barred, &spot)) continue;
            const float distance = vec_distance(spot.point, point);
            if (distance >= nearest || (distance > 0 && !terrain_in_sight(terrain, point, spot.point, MESH_SLACK)))
                continue;
            nearest = distance;
            *out_spot = spot;
        }
    }
    return nearest < INFINITY;
}

bool atlas_covers(const Atlas *atlas, const Mesh *mesh, Vec2 point)
{
    const float reach = REACHES[COUNT_OF(REACHES) - 1];
    for (int32_t y = tile_index(point.y - reach); y <= tile_index(point.y + reach); y++)
        for (int32_t x = tile_index(point.x - reach); x <= tile_index(point.x + reach); x++)
            if (find_tile(atlas, mesh, x, y)) return true;
    return false;
}

bool atlas_locate(Atlas *atlas, Mesh *mesh, const Terrain *terrain, Vec2 point, bool barred, Gate *out_spot)
{
    for (int32_t i = 0; i < COUNT_OF(REACHES); i++)
        if (locate_within(atlas, mesh, terrain, point, REACHES[i], barred, out_spot)) return true;
    return false;
}
