/* Runs the links on which people take turns, and tells ways what their queues cost. */
#ifndef THRONG_LINKS_RIDES_H
#define THRONG_LINKS_RIDES_H

#include "behavior/links/links.h"

/* At the end of each tick, in a level with floors. */
void rides_tick(Links *links);

/* As throng_agent_finish_link. */
void rides_finish(Crowd *crowd, int32_t slot);

/* Its riders are left where they are, free to walk. */
void ride_release_all(Crowd *crowd, Link *link);

#endif
