/* Dear ground for one search alone: a body, a parked crowd, a jammed door. */
#ifndef THRONG_GRAPH_COST_DISC_H
#define THRONG_GRAPH_COST_DISC_H

#include "base/core/maths.h"

typedef struct CostDisc {
    Vec2 center;
    float radius; /* m; the walker's own is added to it */
    float cost;   /* of a metre in it, from 1 to MOST_DISC_COST; where discs or areas overlap, the dearest counts */
} CostDisc;

enum { MOST_DISCS = 64, MOST_DISC_COST = 100 };

#endif
