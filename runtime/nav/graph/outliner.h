/* Turns a stencil into the outlines that Recast builds polygons from. Recast's own regions and contours cost time for
 * every cell, which rules out cells fine enough for a tight door; these cost time for every row that differs. */
#ifndef THRONG_GRAPH_OUTLINER_H
#define THRONG_GRAPH_OUTLINER_H

#include "nav/graph/stencil.h"

/* Open cells of one ground, side by side. A strip is a stack of runs that never forks, and has one outline. */
typedef struct Run {
    int32_t left, right;  /* the right one is not included */
    int32_t above, below; /* the strip's next runs, or -1 */
    uint8_t ground;
    bool joined_left, joined_right; /* it meets another ground or the tile's side there, and not a wall */
} Run;

/* Rows that are all alike. */
typedef struct Band {
    int32_t top, first_run;
} Band;

/* A strip's extent on one line between rows. */
typedef struct Rung {
    int32_t y, x[2];
} Rung;

typedef struct Outliner {
    ARRAY(Outline) outlines;
    ARRAY(Corner) corners;
    ARRAY(Run) runs;
    Band bands[STENCIL_CELLS + 3]; /* with an empty one at the top, and two at the bottom */
    int32_t band_count;
    Rung rungs[STENCIL_CELLS + 1];
    int32_t rung_count;
} Outliner;

/* Fills `outlines` and `corners`. False when memory runs out. */
bool outliner_trace(Outliner *outliner, Memory *memory, const Stencil *stencil);
void outliner_free(Outliner *outliner, Memory *memory);

#endif
