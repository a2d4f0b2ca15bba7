/* Moves the members of a group. */
#ifndef THRONG_ACTIVITIES_GROUP_WALK_H
#define THRONG_ACTIVITIES_GROUP_WALK_H

#include "behavior/activities/activity.h"

/* For a leader: sets its pace, and leads its companions. */
void group_step(Activities *activities, Activity *leader);

#endif
