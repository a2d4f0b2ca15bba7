/* Lets the background through each bottleneck, and out by each small exit, no faster than the mid tier would go. */
#ifndef THRONG_BACKGROUND_METERING_H
#define THRONG_BACKGROUND_METERING_H

#include "crowd/store/crowd.h"

/* The share of its pace that is left to someone who waits. It keeps their course and their heading. */
#define WAITING_PACE 1e-3F

/* Before the cell's renewal, on the calling thread: returns whether it is to be metered, and then has brought its list
 * of bottlenecks up to date. */
bool metering_prepare(Crowd *crowd, int32_t cell);
/* Whether that step takes the agent into an exit that it is leaving by. */
bool metering_reaches_exit(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 step);
/* Once its new segments are published: stops those of the `crossers` whose turn has not come. */
void metering_admit(Crowd *crowd, const DueCell *due);

static inline bool passes_through_others(const Crowd *crowd, const BackgroundAgent *agent)
{
    return crowd->profiles.by_id.items[agent->profile]->traits.contacts == THRONG_SWITCH_OFF;
}

#endif
