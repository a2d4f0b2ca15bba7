/* Walking a designer's path, each agent at its own offset across the width. */
#ifndef THRONG_FOLLOWING_PATH_WALKING_H
#define THRONG_FOLLOWING_PATH_WALKING_H

#include "motion/following/walker.h"

/* Picks where the agent joins its path, as its spot: the nearest point, or one past whatever blocks it. */
void join_path(Crowd *crowd, int32_t slot, bool farther_on);

Decision decide_along_path(const Crowd *crowd, const Walker *walker);

#endif
