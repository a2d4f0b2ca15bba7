/* Finds a spot for each of a batch before any is spawned, so that one which does not fit is refused whole. */
#ifndef THRONG_POPULATION_SPAWN_PLAN_H
#define THRONG_POPULATION_SPAWN_PLAN_H

#include "behavior/population/placement.h"

typedef struct SpawnPlan {
    const Crowd *crowd;
    const Place *at;
    const Profile *profile;
    const Traits *sizes; /* that each radius is drawn from */
    ThrongTier tier;
    int32_t count;
    bool has_ground;    /* some has been found */
    PlannedSpots spots; /* the caller closes them, even after a failure */
} SpawnPlan;

/* Nobody overlaps anybody, except one alone at a point. Those for whom the place has no room go beside it. */
ThrongStatus spawn_plan_make(SpawnPlan *plan, Error *error);

#endif
