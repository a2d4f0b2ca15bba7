/* One thread's baked tiles: a mesh for each size class and area mask in use, least recently used tiles going first. */
#ifndef THRONG_GRAPH_TILE_CACHE_H
#define THRONG_GRAPH_TILE_CACHE_H

#include "level/walls/size_class.h"
#include "nav/graph/tile.h"

typedef struct TileCache {
    TileContext context;
    NavMesh *meshes;
    Tile **buckets;
    int32_t bucket_count, tile_count;
    Tile *oldest, *newest;
    uint64_t changes_seen; /* of the level's */
    uint64_t stamps;       /* handed out to islands */
} TileCache;

void tile_cache_free(TileCache *cache);

/* Inclusive. */
typedef struct TileSpan {
    int32_t left, top, right, bottom;
} TileSpan;

/* Those that a change to the level may alter, for bodies of that radius. */
TileSpan tiles_affected(Box changed, float radius);

static inline int64_t tile_span_size(TileSpan span)
{
    return (int64_t)(span.right - span.left + 1) * (span.bottom - span.top + 1);
}

static inline bool tile_span_has(TileSpan span, int32_t x, int32_t y)
{
    return x >= span.left && x <= span.right && y >= span.top && y <= span.bottom;
}

/* Drops the tiles that the level has changed under, and the oldest of those that exceed the cap. Between searches
 * only, as pointers to tiles and meshes do not outlast it. */
void tile_cache_refresh(TileCache *cache, const Level *level);

/* Drops the tiles that were last used before that one; NULL drops all. Between searches only. */
void tile_cache_drop_older(TileCache *cache, const Tile *tile);

/* These return NULL when memory runs out. A tile is baked if need be. A mesh with discs lasts until the next refresh.
 */
NavMesh *tile_cache_mesh(TileCache *cache, const Terrain *terrain);
Tile *tile_cache_tile(TileCache *cache, NavMesh *mesh, int32_t x, int32_t y);
/* For a tile that the mesh lacks, and would bake the same. */
Tile *tile_cache_add_copy(TileCache *cache, NavMesh *mesh, const TileCache *owner, const Tile *tile);

/* These only look, and may run on many threads at once. NULL for what is not there. */
NavMesh *tile_cache_find_mesh(const TileCache *cache, float radius, const AreaMask *mask);
Tile *tile_cache_find(const TileCache *cache, const NavMesh *mesh, int32_t x, int32_t y);

/* The number that a search gave to the whole island, or 0. */
static inline uint64_t island_of(const TilePlace *place)
{
    const uint64_t island = place->tile->islands[place_trapezoid(place)->component];
    return island >= place->tile->mesh->first_island ? island : 0;
}

/* Whether any tile is baked in which tile_cache_locate might find the point. */
bool tile_cache_covers(const TileCache *cache, const NavMesh *mesh, Vec2 point);

/* The nearest place on the mesh that the body can step to from the point, on barred ground or on allowed ground. */
bool tile_cache_locate(TileCache *cache, NavMesh *mesh, const Terrain *terrain, Vec2 point, bool barred,
                       TilePlace *out_place);

static inline uint32_t tile_hash(int32_t x, int32_t y)
{
    const uint64_t key = (uint64_t)(uint32_t)x << 32U | (uint32_t)y;
    return (uint32_t)((key ^ key >> 19U) * 0x9E3779B97F4A7C15U >> 36U);
}

#endif
