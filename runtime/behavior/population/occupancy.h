/* While many are being placed: a bit for each point of a fine lattice, set where a newcomer would touch somebody. It
 * answers with one look what would otherwise take a search of the neighbours. */
#ifndef THRONG_POPULATION_OCCUPANCY_H
#define THRONG_POPULATION_OCCUPANCY_H

#include "crowd/store/crowd.h"

/* All zeros is none. */
typedef struct Footprints {
    uint64_t *tiles; /* eight points by eight */
    Vec2 origin;
    float pitch, points_per_metre;
    float reach;           /* m past somebody's radius */
    int32_t columns, rows; /* of tiles */
} Footprints;

/* For `count` newcomers in the box, whose centres must stay `reach` from anybody's edge. Leaves none if that would not
 * pay, or if memory is short. */
void footprints_open(Footprints *prints, const Crowd *crowd, Box box, int32_t count, float reach);
void footprints_close(Footprints *prints, Memory *memory);
void footprints_add(Footprints *prints, Vec2 center, float radius);

/* Into the cache. */
void footprints_fetch(const Footprints *prints, Vec2 point);
/* Moves the point a little, to where the answer is sure. */
bool footprints_leave_free(const Footprints *prints, Vec2 *point);

#endif
