/* What an agent is seen to do. It reads only what the calling thread writes, so it may run beside a tick in flight. */
#ifndef THRONG_DRAW_SHOWN_ACTIVITY_H
#define THRONG_DRAW_SHOWN_ACTIVITY_H

#include "behavior/activities/activity.h"

/* False if everybody shows their gait, so that drawing need not read their records. */
static inline bool anybody_shows_activity(const Activities *activities)
{
    return activities->records.count - activities->free_count > 1;
}

/* `gait` is standing, walking or running. */
ThrongActivity shown_activity(const Activities *activities, int32_t slot, ThrongActivity gait);

/* NULL if there is no such activity. */
const char *activity_name(ThrongActivity activity);

#endif
