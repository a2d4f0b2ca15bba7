/* One thread's baked tiles: a mesh for each size class and area mask in use, least recently used tiles going first. */
#ifndef THRONG_GRAPH_TILE_CACHE_H
#define THRONG_GRAPH_TILE_CACHE_H

#include "nav/graph/tile.h"

typedef struct Mesh {
    struct Mesh *next;
    Terrain terrain; /* with the size class's radius */
    MaskKeys keys;
    int32_t tile_count;
    uint64_t first_island; /* older islands were flooded over tiles that have since been dropped */
} Mesh;

typedef struct Atlas {
    Workshop workshop;
    Mesh *meshes;
    Tile **buckets;
    int32_t bucket_count, tile_count;
    Tile *oldest, *newest;
    uint64_t changes_seen; /* of the level's */
    uint64_t stamps;       /* handed out to searches and floods */
} Atlas;

void atlas_free(Atlas *atlas);

/* Drops the tiles that the level has changed under, and the oldest of those that exceed the cap. Between searches
 * only, as pointers to tiles and meshes do not outlast it. */
void atlas_refresh(Atlas *atlas, const Level *level);

/* Drops the tiles that were last used before that one; NULL drops all. Between searches only. */
void atlas_drop_older(Atlas *atlas, const Tile *tile);
/* Whether a search has baked so much that it must give up. */
bool atlas_is_full(const Atlas *atlas);

/* These return NULL when memory runs out. A tile is baked if need be. */
Mesh *atlas_mesh(Atlas *atlas, const Terrain *terrain);
Tile *atlas_tile(Atlas *atlas, Mesh *mesh, int32_t x, int32_t y);

/* The same gate from the next tile. NULL too when the level changed between the two bakes. */
Gate *atlas_twin(Atlas *atlas, const Gate *gate);

/* The number that a flood gave to the whole connected component, or 0. The gate is on allowed ground. */
static inline uint64_t island_of(const Gate *gate)
{
    return gate->patch->island >= gate->tile->mesh->first_island ? gate->patch->island : 0;
}

/* Whether any tile is baked in which atlas_locate might find the point. */
bool atlas_covers(const Atlas *atlas, const Mesh *mesh, Vec2 point);

/* The nearest spot of the mesh that the body can step to from the point. */
bool atlas_locate(Atlas *atlas, Mesh *mesh, const Terrain *terrain, Vec2 point, bool barred, Gate *out_spot);

static inline int32_t tile_index(float metres)
{
    return (int32_t)floorf(clamp_float(metres, -1e9F, 1e9F) / TILE_METRES);
}

#endif
