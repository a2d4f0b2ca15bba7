/* Path following for someone who is on the way, and when they count as having arrived. */
#ifndef THRONG_FOLLOWING_WALKING_H
#define THRONG_FOLLOWING_WALKING_H

#include "motion/following/following_pass.h"

Decision decide_walking(const FollowingPass *pass, const Walker *walker);

#endif
