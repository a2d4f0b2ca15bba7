/* The settled level as a grid for one size class of body: a node stands only where the body fits, and an edge is open
 * only where the body can go along it. So no field leads through a thin wall or too narrow a gap, at any cell size. */
#ifndef THRONG_EIKONAL_RASTER_H
#define THRONG_EIKONAL_RASTER_H

#include "level/walls/size_class.h"
#include "nav/eikonal/passages.h"

#define USUAL_RADIUS 0.25F /* m */

typedef enum CellSide { SIDE_EAST, SIDE_SOUTH, SIDE_WEST, SIDE_NORTH, SIDES } CellSide;

/* Below these, bit n says that the edge on side n is shut. */
enum {
    NODE_BLOCKED = 1U << SIDES,
    NODE_NO_HEADING = 2U << SIDES,  /* by a corner, or astride a wall: one heading will not do for the whole cell */
    NODE_HAS_PASSAGE = 4U << SIDES, /* or lies by the outline of a gate, so that its edges may have tolls */
    NODE_BY_WALL = 8U << SIDES      /* once all is drawn, only those that take a rough heading from the cells around */
};

typedef struct RasterNode {
    uint8_t flags;
    uint8_t wall_penalty; /* the extra cost of being near a wall */
} RasterNode;

/* Of a node's edges to the east and the south, in steps of TOLL_STEP. */
typedef struct EdgeTolls {
    uint16_t steps[2];
} EdgeTolls;

#define TOLL_STEP 0.25F /* m */

static inline float raster_node_cost(RasterNode node) { return 1 + (float)node.wall_penalty * (0.526F / UINT8_MAX); }

static inline int32_t cell_grid_neighbor(const CellGrid *grid, int32_t cell, CellSide side)
{
    const int32_t step = side % 2 ? grid->width : 1;
    return side < SIDE_WEST ? cell + step : cell - step;
}

typedef enum RasterStage {
    RASTER_PASSAGES,
    RASTER_CLEAR,
    RASTER_WALLS,
    RASTER_CORNERS,
    RASTER_INSIDES,
    RASTER_TOLLS,
    RASTER_PASSAGE_NODES,
    RASTER_BORDERS,
    RASTER_DONE
} RasterStage;

/* All zeros but for the radius, coarseness and passes is one that has not been started. */
typedef struct Raster {
    float radius;
    int32_t coarseness;
    uint64_t passes;  /* as in AreaMask */
    uint64_t version; /* of the level */
    Passages *passages;
    ARRAY(RasterNode) nodes;
    ARRAY(EdgeTolls) tolls; /* by cell, if its passages have a toll view */
    ARRAY(uint8_t) row_scratch;
    RasterStage stage;
    WorkCursor cursor;
    Work spent;    /* on the passages, and once they are found on the drawing; spending as much again replays it */
    uint64_t owed; /* the version for which a snapshot has it drawn, until it is next needed and so drawn again; or 0 */
} Raster;

enum { MOST_COARSENESS = 16 };

/* With cells that many times as wide as the level's finest. The same for every size class. */
CellGrid raster_grid(Box bounds, int32_t coarseness);

/* With smaller cells, few people stand in those that lack a heading. */
static inline bool cell_grid_has_border_headings(const CellGrid *grid) { return grid->cell >= 1; }

static inline bool raster_is_for(const Raster *raster, float radius, int32_t coarseness, uint64_t passes)
{
    return raster->radius == radius && raster->coarseness == coarseness && raster->passes == passes;
}

static inline bool raster_is_ready(const Raster *raster, const Level *level)
{
    return raster->stage == RASTER_DONE && raster->version == level->settled_version;
}

/* Preparing allocates, so it is for the calling thread; it starts afresh if the settled level has changed. Both return
 * whether they have finished. */
bool raster_prepare(Raster *raster, const Level *level, Work *work);
bool raster_draw(Raster *raster, const Level *level, Work *work);

void raster_free(Raster *raster, Memory *memory);

#endif
