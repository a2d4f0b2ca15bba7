/* Ending what an agent is doing, because something else takes it over. */
#ifndef THRONG_ACTIVITIES_INTERRUPTS_H
#define THRONG_ACTIVITIES_INTERRUPTS_H

#include "behavior/activities/activity.h"

/* Ends its visit, its wayfinding and its reaction, and leaves its order alone. */
void activity_end_all(Activities *activities, Activity *activity);

#endif
