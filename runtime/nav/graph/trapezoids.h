/* Cuts the open cells of a tile's raster into trapezoids with level tops and bottoms, each on one ground. What touches
 * in the raster touches here, and a side strays from the raster by about a cell. It costs time only for rows that
 * differ. All is counted in cells. */
#ifndef THRONG_GRAPH_TRAPEZOIDS_H
#define THRONG_GRAPH_TRAPEZOIDS_H

#include "nav/graph/tile_raster.h"

enum { LEFT_SIDE, RIGHT_SIDE };

typedef struct TracedSide {
    int32_t top_x, bottom_x;
    float least_slope, most_slope; /* that keep it close to every row so far */
} TracedSide;

typedef struct TracedTrapezoid {
    int32_t top, bottom;
    TracedSide sides[2];
    uint8_t ground;
} TracedTrapezoid;

/* Where two meet: along a level line, with the first above, or along an upright one, with the first on the left. */
typedef struct TrapezoidContact {
    int32_t pair[2];
    int32_t left, right, top, bottom;
} TrapezoidContact;

/* Open cells of one ground, side by side, in rows that are all alike. */
typedef struct CellRun {
    int32_t left, right; /* the right one is not included */
    int32_t trapezoid;
    int32_t above, above_count, below_count; /* runs of its ground that touch it */
    uint8_t ground;
} CellRun;

typedef struct TrapezoidTracer {
    ARRAY(TracedTrapezoid) trapezoids;
    ARRAY(TrapezoidContact) contacts;
    ARRAY(CellRun) runs;
    int32_t first_run[RASTER_CELLS]; /* by row */
} TrapezoidTracer;

/* False when memory runs out. */
bool trapezoids_trace(TrapezoidTracer *tracer, Memory *memory, const TileRaster *raster);
void trapezoids_free(TrapezoidTracer *tracer, Memory *memory);

/* The trapezoid of an open cell. */
int32_t trapezoids_at(const TrapezoidTracer *tracer, int32_t x, int32_t y);

#endif
