/* Tells the fields what they want to know of the crowd, a little on each tick, and nothing unless they ask. */
#ifndef THRONG_CROWD_CENSUS_H
#define THRONG_CROWD_CENSUS_H

#include "crowd/crowd.h"

/* On the calling thread, after fields_plan. */
void census_take(Crowd *crowd);

#endif
