/* An occupancy grid that spares a neighbour search for each spot, while many agents are being placed. */
#ifndef THRONG_POPULATION_OCCUPANCY_H
#define THRONG_POPULATION_OCCUPANCY_H

#include "crowd/store/crowd.h"

/* A bit for each point of a fine lattice, set where a newcomer would touch somebody. All zeros is none. */
typedef struct Occupancy {
    uint64_t *tiles; /* eight points by eight */
    Vec2 origin;
    float pitch, points_per_metre;
    float reach;           /* m past somebody's radius */
    int32_t columns, rows; /* of tiles */
} Occupancy;

/* For `count` newcomers in the box, whose centres must stay `reach` from anybody's edge. Leaves none if that would not
 * pay, or if memory is short. */
void occupancy_open(Occupancy *occupancy, const Crowd *crowd, Box box, int32_t count, float reach);
void occupancy_close(Occupancy *occupancy, Memory *memory);
void occupancy_add(Occupancy *occupancy, Vec2 center, float radius);

/* Brings the point's tile into the cache. */
void occupancy_prefetch(const Occupancy *occupancy, Vec2 point);
/* Moves the point a little, to where the answer is sure, and returns whether it is free there. */
bool occupancy_snap_is_free(const Occupancy *occupancy, Vec2 *point);

#endif
