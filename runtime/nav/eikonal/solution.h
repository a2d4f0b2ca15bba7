/* A solved field: for each node, which way to go on. */
#ifndef THRONG_EIKONAL_SOLUTION_H
#define THRONG_EIKONAL_SOLUTION_H

#include "nav/eikonal/raster.h"
#include "nav/fields/fields.h"

/* What a field is the answer to. */
typedef struct Question {
    Region *goal;
    float radius; /* of the size class */
    AreaMask mask;
} Question;

/* The travel costs, in cells, of the nodes in a tile. Infinite and 0 for a tile with no way on allowed ground. */
typedef struct TimeRange {
    float least, most;
} TimeRange;

enum { TILE_CELLS = 8 };

/* All zeros is none. */
typedef struct Solution {
    Passages *passages;
    TimeRange *tile_times; /* the start of one block, which holds the other arrays too */
    size_t bytes;
    uint8_t *codes;      /* by node */
    uint8_t *rough;      /* by cell; see FlowMap */
    int32_t *next_nodes; /* by spot */
    int32_t coarseness;
    uint64_t version; /* of the level */
    float cheapest;   /* ground */
    float last_step;  /* m: the farthest that a CODE_LAST node is from the goal */
    float shortfall;  /* the same, of those from which the body cannot get all the way */
} Solution;

/* In bytes, of the part of its block that it uses. */
size_t solution_size(const Solution *solution);

static inline CellGrid solution_tiles(const Solution *solution)
{
    const CellGrid *grid = &solution->passages->grid;
    return (CellGrid){grid->origin, grid->cell * TILE_CELLS, grid->cells_per_metre / TILE_CELLS,
                      (grid->width - 1) / TILE_CELLS + 1, (grid->height - 1) / TILE_CELLS + 1};
}

/* The nearest reached node that the body can walk straight to, or -1. */
int32_t solution_nearest_node(const Solution *solution, const Level *level, Vec2 point, float radius);
/* `drift` is how far the trail has strayed from the headings along it, so that it can step the other way next. */
int32_t solution_next_node(const Solution *solution, int32_t node, Vec2 *drift);

Flow solution_flow(const Solution *solution, const Question *question, const Level *level, Vec2 point, float radius,
                   Vec2 *out_direction);

#endif
