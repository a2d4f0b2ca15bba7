/* Runs the activities, which lead agents for a while, in their order of precedence and on the calling thread. */
#ifndef THRONG_ACTIVITIES_ACTIVITIES_H
#define THRONG_ACTIVITIES_ACTIVITIES_H

#include "behavior/activities/activity.h"

/* At the end of every tick. */
void activities_tick(Activities *activities);

/* For an order that the host or a squad has just given. It ends the agent's activities, and suspends its routine. */
void activities_yield_to_order(Activities *activities, int32_t slot, OrderSource source);

/* These two are for an agent that has a record. */

/* Ends whatever it was doing, in favour of its order. */
void activity_interrupt(Activities *activities, int32_t slot);
/* For when it is about to be removed. */
void activity_forget(Activities *activities, int32_t slot);

#endif
