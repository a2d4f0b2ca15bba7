/* Joining a group and leaving it, and who leads it then. */
#ifndef THRONG_ACTIVITIES_GROUP_CHANGES_H
#define THRONG_ACTIVITIES_GROUP_CHANGES_H

#include "behavior/activities/activity.h"

/* Makes the agent the last of the leader's companions. Needs activities_reserve for both. */
void group_join(Activities *activities, int32_t leader, int32_t slot);

/* For good; it then goes its own way. */
void group_leave(Activities *activities, Activity *activity);

/* For someone who is about to be removed. */
void group_forget(Activities *activities, Activity *activity);

/* An order from outside takes a member away until it is resumed. */
void group_go_away(Activities *activities, Activity *activity);

#endif
