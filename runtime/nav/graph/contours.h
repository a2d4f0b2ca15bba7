/* Traces a tile's raster into the contours that Recast builds polygons from. Recast's own tracing costs
 * time for every cell, which rules out cells fine enough for a tight door; this costs time only for rows that differ.
 */
#ifndef THRONG_GRAPH_CONTOURS_H
#define THRONG_GRAPH_CONTOURS_H

#include "nav/graph/tile_raster.h"

/* Open cells of one ground, side by side. A strip is a stack of runs that never forks, and has one contour. */
typedef struct CellRun {
    int32_t left, right;  /* the right one is not included */
    int32_t above, below; /* the strip's next runs, or -1 */
    uint8_t ground;
    bool joined_left, joined_right; /* it meets another ground or the tile's side there, and not a wall */
} CellRun;

/* Rows that are all alike. */
typedef struct ContourBand {
    int32_t top, first_run;
} ContourBand;

/* A strip's extent on one line between rows. */
typedef struct StripSection {
    int32_t y, x[2];
} StripSection;

typedef struct ContourTracer {
    ARRAY(Contour) contours;
    ARRAY(ContourVertex) corners;
    ARRAY(CellRun) runs;
    ContourBand bands[RASTER_CELLS + 3]; /* with an empty one at the top, and two at the bottom */
    int32_t band_count;
    StripSection sections[RASTER_CELLS + 1];
    int32_t section_count;
} ContourTracer;

/* Fills `contours` and `corners`. False when memory runs out. */
bool contours_trace(ContourTracer *tracer, Memory *memory, const TileRaster *raster);
void contours_free(ContourTracer *tracer, Memory *memory);

#endif
