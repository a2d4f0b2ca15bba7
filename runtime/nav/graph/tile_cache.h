/* One thread's baked tiles: a mesh for each size class and area mask in use, least recently used tiles going first. */
#ifndef THRONG_GRAPH_TILE_CACHE_H
#define THRONG_GRAPH_TILE_CACHE_H

#include "nav/graph/tile.h"

typedef struct TileCache {
    TileContext context;
    NavMesh *meshes;
    Tile **buckets;
    int32_t bucket_count, tile_count;
    Tile *oldest, *newest;
    uint64_t changes_seen; /* of the level's */
    uint64_t stamps;       /* handed out to searches and floods */
} TileCache;

void tile_cache_free(TileCache *cache);

/* Drops the tiles that the level has changed under, and the oldest of those that exceed the cap. Between searches
 * only, as pointers to tiles and meshes do not outlast it. */
void tile_cache_refresh(TileCache *cache, const Level *level);

/* Drops the tiles that were last used before that one; NULL drops all. Between searches only. */
void tile_cache_drop_older(TileCache *cache, const Tile *tile);
/* Whether a search has baked so much that it must give up. */
bool tile_cache_is_full(const TileCache *cache);

/* These return NULL when memory runs out. A tile is baked if need be. */
NavMesh *tile_cache_mesh(TileCache *cache, const Terrain *terrain);
Tile *tile_cache_tile(TileCache *cache, NavMesh *mesh, int32_t x, int32_t y);

/* The same portal from the next tile. NULL too when the level changed between the two bakes. */
TilePortal *tile_cache_opposite(TileCache *cache, const TilePortal *portal);

/* The number that a flood gave to the whole island, or 0. The portal is on allowed ground. */
static inline uint64_t island_of(const TilePortal *portal)
{
    return portal->component->island >= portal->tile->mesh->first_island ? portal->component->island : 0;
}

/* Whether any tile is baked in which tile_cache_locate might find the point. */
bool tile_cache_covers(const TileCache *cache, const NavMesh *mesh, Vec2 point);

/* The nearest place on the mesh that the body can step to from the point. */
bool tile_cache_locate(TileCache *cache, NavMesh *mesh, const Terrain *terrain, Vec2 point, bool barred,
                       TilePortal *out_place);

static inline int32_t tile_index(float metres)
{
    return (int32_t)floorf(clamp_float(metres, -1e9F, 1e9F) / TILE_METRES);
}

#endif
