/* One tile's cells: where a body's centre may be, and on what ground. A tile shares its last row and column of cells
 * with the next, so that both see the same openings in their border. */
#ifndef THRONG_GRAPH_TILE_RASTER_H
#define THRONG_GRAPH_TILE_RASTER_H

#include "level/walls/walls.h"
#include "nav/graph/terrain.h"

enum {
    CELLS_PER_METRE = 32, /* so that 5 cm of play in a gap leaves a way at any angle; tighter ones are carved */
    TILE_METRES = 16,
    TILE_CELLS = TILE_METRES * CELLS_PER_METRE,
    RASTER_CELLS = TILE_CELLS + 1,
    RASTER_WORDS = (RASTER_CELLS + 63) / 64,
    CELLS_PER_AREA_CELL = 8, /* areas are drawn in coarser cells */
    RASTER_AREA_CELLS = TILE_CELLS / CELLS_PER_AREA_CELL + 1,
    TILE_GROUND_BARRED = 0, /* the others each have a cost */
    TILE_GROUND_KINDS = 255,
    TILE_GROUND_WALL = 255,
    REMEMBERED_WALLS = 128
};

#define CELL_METRES (1.0F / CELLS_PER_METRE)

typedef struct DrawnWall {
    Vec2 a, b;
    float radius;
    bool used;
} DrawnWall;

typedef struct TileRaster {
    const Terrain *terrain;
    Vec2 origin;
    /* Cells too near a wall; obstacles are hollow, and so is what lies off the map. */
    uint64_t walls[RASTER_CELLS][RASTER_WORDS];
    union {
        uint64_t buried[RASTER_CELLS][RASTER_WORDS]; /* those found too deep in a wall for any gap to open them */
        uint64_t tolled[RASTER_CELLS][RASTER_WORDS]; /* and afterwards, with `has_tolls`, those too near a gate */
    };
    RecentWalls recent;
    uint8_t grounds[RASTER_AREA_CELLS][RASTER_AREA_CELLS];
    uint8_t toll_grounds[RASTER_AREA_CELLS][RASTER_AREA_CELLS]; /* of the tolled cells in each */
    float costs[TILE_GROUND_KINDS], tolls[TILE_GROUND_KINDS];   /* by ground */
    Vec2 directions[TILE_GROUND_KINDS];
    int32_t ground_count;
    DrawnWall drawn[REMEMBERED_WALLS];
    bool has_tolls, has_crossings;
    bool even;                            /* all area cells have one ground */
    int32_t rows_drawn, area_cells_drawn; /* the work that it took */
} TileRaster;

void tile_raster_draw(TileRaster *raster, const Terrain *terrain, Vec2 origin);

/* Whether the crossing may begin or end in the tile, for those whom it is drawn for. */
bool tile_raster_meets(const TileRaster *raster, const LevelCrossing *crossing);

static inline uint8_t tile_raster_ground(const TileRaster *raster, int32_t x, int32_t y)
{
    if (raster->walls[y][x / 64] >> (uint32_t)(x % 64) & 1U) return TILE_GROUND_WALL;
    if (raster->has_tolls && raster->tolled[y][x / 64] >> (uint32_t)(x % 64) & 1U)
        return raster->toll_grounds[y / CELLS_PER_AREA_CELL][x / CELLS_PER_AREA_CELL];
    return raster->grounds[y / CELLS_PER_AREA_CELL][x / CELLS_PER_AREA_CELL];
}

static inline Vec2 tile_raster_center(const TileRaster *raster, int32_t x, int32_t y)
{
    return vec_along(raster->origin, vec((float)x + 0.5F, (float)y + 0.5F), CELL_METRES);
}

/* The first cell to the right of this one whose ground differs, or RASTER_CELLS. */
int32_t tile_raster_run_end(const TileRaster *raster, int32_t x, int32_t y);
bool tile_raster_row_repeats(const TileRaster *raster, int32_t y);

#endif
