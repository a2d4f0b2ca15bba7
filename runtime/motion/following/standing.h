/* Path following for someone who stands: stepping back after giving way, looking at something, and knowing when to go
 * on. */
#ifndef THRONG_FOLLOWING_STANDING_H
#define THRONG_FOLLOWING_STANDING_H

#include "motion/following/following_pass.h"

Decision decide_standing(const FollowingPass *pass, const Walker *walker);

/* The steering steps for which the aim of someone who stands will not change unless they are shoved or woken. */
int32_t sleep_steps(const Crowd *crowd, const Walker *walker);

/* A wish that only turns it toward what it looks at. */
Vec2 gaze_velocity(const Crowd *crowd, const Walker *walker);

#endif
