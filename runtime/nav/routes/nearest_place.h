/* Finds the place nearest to a goal that a body can get to, for a goal that it cannot. Flooding all that the body can
 * reach might bake a whole city, so this asks whether any way comes within some distance, and narrows that down. */
#ifndef THRONG_ROUTES_NEAREST_PLACE_H
#define THRONG_ROUTES_NEAREST_PLACE_H

#include "nav/graph/search.h"

typedef struct NearestPlace {
    NavGoal goal; /* of the current search */
    Vec2 best;
    float distance;  /* from the best to the goal */
    float too_near;  /* no way comes as near as this */
    bool confirming; /* the current search asks only whether the best can be bettered at all */
} NearestPlace;

/* The search has its mesh and its start. Both return whether `best` is final. */
bool nearest_place_begin(NearestPlace *nearest, PortalSearch *search, const Region *region, Vec2 point);
bool nearest_place_step(NearestPlace *nearest, PortalSearch *search);

#endif
