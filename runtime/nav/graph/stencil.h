/* One tile's cells: where a body's centre may be, and on what ground. A tile shares its last row and column of cells
 * with the next, so that both see the same openings in their border. */
#ifndef THRONG_GRAPH_STENCIL_H
#define THRONG_GRAPH_STENCIL_H

#include "nav/graph/detour.h"
#include "nav/graph/terrain.h"

enum {
    CELLS_PER_METRE = 32, /* so that 5 cm of play in a gap always leaves a way, at any angle */
    TILE_METRES = 16,
    TILE_CELLS = TILE_METRES * CELLS_PER_METRE,
    STENCIL_CELLS = TILE_CELLS + 1,
    STENCIL_WORDS = (STENCIL_CELLS + 63) / 64,
    CELLS_PER_PLOT = 8, /* areas are drawn in coarser plots */
    STENCIL_PLOTS = TILE_CELLS / CELLS_PER_PLOT + 1,
    GROUND_WALL = 255,
    REMEMBERED_WALLS = 128
};

#define CELL_METRES (1.0F / CELLS_PER_METRE)

typedef struct DrawnWall {
    Vec2 a, b;
    float radius;
    bool used;
} DrawnWall;

typedef struct Stencil {
    const Terrain *terrain;
    Vec2 origin;
    uint64_t walls[STENCIL_CELLS]
                  [STENCIL_WORDS]; /* cells too near a wall; obstacles are hollow, and so is what lies off the map */
    uint8_t grounds[STENCIL_PLOTS][STENCIL_PLOTS];
    float costs[GROUND_KINDS]; /* by ground */
    int32_t ground_count;
    DrawnWall drawn[REMEMBERED_WALLS];
    bool even;                       /* all plots have one ground */
    int32_t rows_drawn, plots_drawn; /* the work that it took */
} Stencil;

void stencil_draw(Stencil *stencil, const Terrain *terrain, Vec2 origin);

static inline uint8_t stencil_ground(const Stencil *stencil, int32_t x, int32_t y)
{
    if (stencil->walls[y][x / 64] >> (uint32_t)(x % 64) & 1U) return GROUND_WALL;
    return stencil->grounds[y / CELLS_PER_PLOT][x / CELLS_PER_PLOT];
}

static inline Vec2 stencil_center(const Stencil *stencil, int32_t x, int32_t y)
{
    return vec_along(stencil->origin, vec((float)x + 0.5F, (float)y + 0.5F), CELL_METRES);
}

/* The first cell to the right of this one whose ground differs, or STENCIL_CELLS. */
int32_t stencil_run_end(const Stencil *stencil, int32_t x, int32_t y);
bool stencil_row_repeats(const Stencil *stencil, int32_t y);

#endif
