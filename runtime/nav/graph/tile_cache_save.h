/* A tile cache as a snapshot holds it: which tiles there are, since that decides how much work a search takes. */
#ifndef THRONG_GRAPH_TILE_CACHE_SAVE_H
#define THRONG_GRAPH_TILE_CACHE_SAVE_H

#include "base/archive/archive.h"
#include "nav/graph/tile_cache.h"

typedef struct SavedTile {
    int32_t mesh, x, y, component_count;
} SavedTile;

/* Its arrays are in the archive's scratch. */
typedef struct SavedTiles {
    uint64_t stamps, changes_seen;
    int32_t mesh_count, tile_count, component_count;
    Terrain *meshes;
    SavedTile *tiles;  /* the oldest first */
    uint64_t *islands; /* of every component of every tile */
} SavedTiles;

/* The cache as it was when it had done so much work, and handed out so many stamps. */
void tile_cache_describe(Archive *archive, const TileCache *cache, int64_t work, uint64_t stamps,
                         SavedTiles *out_saved);
void saved_tiles_archive(Archive *archive, SavedTiles *saved, const Level *level);

/* Bakes the tiles that it lacks, or copies them from `old`, which may be NULL, where its level is the same. It drops
 * the others. Those that it has are right for the level. Returns false, and has fewer, when memory runs out. */
bool tile_cache_rebuild(TileCache *cache, const SavedTiles *saved, const Level *level, const TileCache *old);
/* Points it at another level, which is the same wherever it has tiles. */
void tile_cache_move_to(TileCache *cache, const Level *level);

#endif
