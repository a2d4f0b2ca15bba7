/* Finds the nearest spot that an agent could walk to from a point, and on which it would touch nobody. */
#ifndef THRONG_POPULATION_LANDING_H
#define THRONG_POPULATION_LANDING_H

#include "crowd/store/crowd.h"

/* m by which a body may touch a wall, through rounding, and still fit. */
#define FIT_TOLERANCE 2e-3F

/* It looks about 20 of the agent's radii far. From inside an obstacle that is newer than `changes` of the level, it
 * first walks out through that. False if it finds no ground at all; with no free spot it gives the first ground. */
bool landing_find(const Crowd *crowd, int32_t slot, uint64_t changes, Vec2 from, Vec2 *out_spot);

#endif
