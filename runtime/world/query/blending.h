/* Whether someone blends in with the people around them. */
#ifndef THRONG_QUERY_BLENDING_H
#define THRONG_QUERY_BLENDING_H

#include "crowd/store/crowd.h"

/* How many people are close to the agent or body, in its sight, and moving as it does. */
int32_t blending_count(const Crowd *crowd, int32_t slot);

#endif
