/* What an agent is seen to do. It reads only what the calling thread writes, so it may run beside a tick in flight. */
#ifndef THRONG_DRAW_SHOWN_ACTIVITY_H
#define THRONG_DRAW_SHOWN_ACTIVITY_H

#include "behavior/activities/activity.h"

/* `gait` is standing, walking or running. */
ThrongActivity shown_activity(const Activities *activities, int32_t slot, ThrongActivity gait);
/* The same, in place of the gait that each of these records holds. */
void show_activities(const Activities *activities, ThrongInstance *records, int32_t count);

/* NULL if there is no such activity. */
const char *activity_name(ThrongActivity activity);

#endif
