/* Taking off and landing. */
#ifndef THRONG_POPULATION_TAKEOFF_H
#define THRONG_POPULATION_TAKEOFF_H

#include "crowd/store/crowd.h"

/* Takes the agent into the air or out of it, as its traits say. One that has just spawned starts at its altitude, and
 * any other climbs. Without memory it stays as it is, and flyers_prepare tries again. */
void flyer_follow_traits(Crowd *crowd, int32_t slot, bool just_spawned);

/* Before the middle of a tick. */
void flyers_prepare(Crowd *crowd);

#endif
