/* A solved field: for each node, which way to go on. */
#ifndef THRONG_EIKONAL_SOLUTION_H
#define THRONG_EIKONAL_SOLUTION_H

#include "nav/eikonal/flow_map.h"
#include "nav/eikonal/raster.h"

/* What a field is solved for. Equal specs share one field. */
typedef struct FieldSpec {
    Region *goal;
    float radius; /* of the size class */
    AreaMask mask;
} FieldSpec;

/* The travel costs, in cells, of the nodes in a chunk. Infinite and 0 for a chunk with no way on allowed ground. */
typedef struct ChunkTimes {
    float least, most;
} ChunkTimes;

enum { CHUNK_CELLS = 8 };

/* All zeros is none. */
typedef struct FieldSolution {
    Passages *passages;
    ChunkTimes *chunk_times; /* the start of one block, which holds the other arrays too */
    size_t bytes;
    uint8_t *codes;      /* by node */
    uint8_t *rough;      /* by cell; see FlowMap */
    Leeway *leeways;     /* by square */
    int32_t *next_nodes; /* by waypoint */
    int32_t coarseness;
    uint64_t version;  /* of the level */
    float cheapest;    /* cost of a metre, anywhere */
    float last_step;   /* m: the farthest that a CODE_LAST node is from the goal */
    float shortfall;   /* m: the farthest that a body stops short of a goal that it cannot enter */
    bool cut_by_areas; /* some allowed ground is parted from the goal by barred cells */
} FieldSolution;

static inline CellGrid coarser_grid(const CellGrid *grid, int32_t cells)
{
    return (CellGrid){grid->origin, grid->cell * (float)cells, grid->cells_per_metre / (float)cells,
                      (grid->width - 1) / cells + 1, (grid->height - 1) / cells + 1};
}

static inline CellGrid solution_chunks(const FieldSolution *solution)
{
    return coarser_grid(&solution->passages->grid, CHUNK_CELLS);
}
static inline CellGrid solution_squares(const FieldSolution *solution)
{
    return coarser_grid(&solution->passages->grid, LEEWAY_CELLS);
}

/* In bytes, of the part of its block that it uses. */
static inline size_t solution_size(const FieldSolution *solution)
{
    const Passages *passages = solution->passages;
    const CellGrid chunks = solution_chunks(solution);
    const CellGrid squares = solution_squares(solution);
    const int32_t rough_cells = cell_grid_has_border_headings(&passages->grid) ? cell_grid_size(&passages->grid) : 0;
    const size_t padding = sizeof(int32_t); /* for those who gather codes four bytes at a time */
    return (size_t)cell_grid_size(&chunks) * sizeof(ChunkTimes) + (size_t)cell_grid_size(&squares) * sizeof(Leeway) +
           (size_t)passages->waypoints.count * sizeof(int32_t) + (size_t)passages_node_count(passages) +
           (size_t)rough_cells + padding;
}

static inline void solution_free(FieldSolution *solution, Memory *memory)
{
    passages_release(solution->passages);
    memory_free(memory, solution->chunk_times);
    *solution = (FieldSolution){0};
}

#endif
