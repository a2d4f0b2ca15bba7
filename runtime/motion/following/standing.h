/* Path following for an agent that stands: it steps back to its spot, looks at things, and knows when to go on. */
#ifndef THRONG_FOLLOWING_STANDING_H
#define THRONG_FOLLOWING_STANDING_H

#include "motion/following/following_pass.h"

Decision decide_standing(const FollowingPass *pass, const Walker *walker);

/* The steering steps for which the decision for a standing agent will not change unless it is shoved or woken. */
int32_t sleep_steps(const Crowd *crowd, const Walker *walker);

/* A preferred velocity that only turns it toward what it looks at. */
Vec2 gaze_velocity(const Crowd *crowd, const Walker *walker);

#endif
