/* The ring in which a group that lingers stands to talk. */
#ifndef THRONG_ACTIVITIES_GROUP_RING_H
#define THRONG_ACTIVITIES_GROUP_RING_H

#include "behavior/activities/activity.h"

/* Whether the leader has nothing to do but stand, and nothing that it has been told to face. */
bool group_lingers(const Crowd *crowd, const Activity *leader);

/* Gives each of `slots` its spot on a ring through `anchor`, where the leader, who is the first, stays. `breadth` is
 * that of the broadest. */
void group_form_ring(Activities *activities, const int32_t *slots, int32_t count, Vec2 anchor, float breadth);

#endif
