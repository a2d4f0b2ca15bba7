/* Hands an order's result to the activity that leads the agent, then to the order, and last to the routine. */
#ifndef THRONG_ACTIVITIES_DISPATCH_H
#define THRONG_ACTIVITIES_DISPATCH_H

#include "behavior/activities/activity.h"

/* At the end of a tick, in id order. Returns whether the agent has left by an exit, and so is to be removed. */
bool dispatch_result(Activities *activities, int32_t slot);
/* For an agent whose target is no more. */
void dispatch_target_gone(Activities *activities, int32_t slot);
/* For when goals, areas or paths have changed. */
void dispatch_changed_targets(Activities *activities);

#endif
