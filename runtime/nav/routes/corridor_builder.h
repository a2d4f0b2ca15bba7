/* Lays a corridor along a taut way, a step at a time: it measures the room on either side, then shifts the lanes
 * away from corners and over to the right of streets. */
#ifndef THRONG_ROUTES_CORRIDOR_BUILDER_H
#define THRONG_ROUTES_CORRIDOR_BUILDER_H

#include "nav/graph/tile.h"
#include "nav/routes/corridor.h"

/* What is known at one point of the way. Offsets are in metres to the right of it. */
typedef struct Sounding {
    Vec2 point, right;
    float along;
    float room[2]; /* to the left and to the right */
    float wish[2]; /* the offsets that keep the inner and the outer lane to their side of a street */
    float lane[2]; /* and those that they get */
    bool street;
    int32_t retreats; /* toward the way, for lanes that met something */
} Sounding;

typedef struct Surveyor {
    ARRAY(Station) stations;
    ARRAY(Sounding) soundings;
    int32_t leg;    /* of the way while sounding, then of the corridor while checking */
    float leg_done; /* metres */
    int32_t fanned; /* soundings so far at the turn that begins the leg */
    bool checking;
} Surveyor;

void surveyor_begin(Surveyor *surveyor);
/* Returns whether `stations` is done. */
bool surveyor_step(Surveyor *surveyor, Workshop *workshop, const Terrain *terrain, const Points *way);
void surveyor_free(Surveyor *surveyor, Memory *memory);

#endif
