/* Agents that walk together: the leader carries out the routine or the order, and its companions keep beside it. */
#ifndef THRONG_ACTIVITIES_GROUP_H
#define THRONG_ACTIVITIES_GROUP_H

#include "behavior/activities/activity.h"

/* The leader first. Returns how many; 1 for someone who is alone. */
int32_t group_list(const Activities *activities, int32_t slot, int32_t out_slots[THRONG_MAX_GROUP]);

void group_set_leader(Activities *activities, const int32_t *slots, int32_t count, int32_t leader);
/* For a member who was away. It takes the lead if the leader is away too. */
void group_rejoin(Activities *activities, Activity *activity);

static inline bool group_is_companion(const Activity *activity)
{
    return activity->group.leader && activity->group.leader != activity->slot && !activity->group.away;
}

#endif
