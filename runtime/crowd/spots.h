/* Where to stand in a goal, so that those who share it spread over it instead of clumping at its nearest corner. */
#ifndef THRONG_CROWD_SPOTS_H
#define THRONG_CROWD_SPOTS_H

#include "crowd/crowd.h"

/* For someone who has just stepped into their goal: farther in, out of the way of those behind. */
bool spot_find_inside(Crowd *crowd, int32_t slot, Vec2 *out_spot);

/* For a visitor who is near their goal: anywhere in sight on it or, when it is full, beside it. */
bool spot_find_for_visit(Crowd *crowd, int32_t slot, Vec2 *out_spot);

#endif
