#include "behavior/activities/group.h"

int32_t group_list(const Activities *activities, int32_t slot, int32_t out_slots[THRONG_MAX_GROUP])
{
    const int32_t leader = activities->crowd->agents[slot].activity ? activity_of(activities, slot)->group.leader : 0;
    out_slots[0] = leader ? leader : slot;
    int32_t count = 1;
    for (; leader && activity_of(activities, out_slots[count - 1])->group.next != leader; count++)
        out_slots[count] = activity_of(activities, out_slots[count - 1])->group.next;
    return count;
}

void group_set_leader(Activities *activities, const int32_t *slots, int32_t count, int32_t leader)
{
    for (int32_t i = 0; i < count; i++) {
        activity_of(activities, slots[i])->group.leader = leader;
        activity_wake(activities, slots[i]);
    }
}

void group_rejoin(Activities *activities, Activity *activity)
{
    GroupMembership *group = &activity->group;
    if (!group->leader || !group->away) return;
    activity_wake(activities, activity->slot);
    group->away = false;
    group->stage = GROUP_WALKING;
    if (!activity_of(activities, group->leader)->group.away) return;
    int32_t slots[THRONG_MAX_GROUP];
    group_set_leader(activities, slots, group_list(activities, activity->slot, slots), activity->slot);
}
