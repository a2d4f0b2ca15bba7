#include "behavior/activities/group_changes.h"

#include "behavior/activities/group.h"
#include "behavior/activities/interrupts.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/routine.h"
#include "crowd/store/entries.h"
#include "motion/background/companions.h"

void group_join(Activities *activities, int32_t leader, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t last = slots[group_list(activities, leader, slots) - 1];
    GroupMembership *group = &activity_open(activities, leader)->group;
    if (!group->leader)
        *group = (GroupMembership){leader, leader, .heading = vec_from_angle(crowd_motion(crowd, leader).heading)};
    Activity *activity = activity_open(activities, slot);
    activity_end_all(activities, activity);
    activity->group = (GroupMembership){leader, leader, .heading = group->heading};
    activity_of(activities, last)->group.next = slot;
    crowd->agents[slot].wake_tick = 0;
}

/* A companion goes on alone, or as the leader of the rest. `target` is the one to keep, if known. */
static void take_over(Activities *activities, Activity *activity, const Target *target, float within)
{
    Crowd *crowd = activities->crowd;
    const int32_t slot = activity->slot;
    Agent *agent = &crowd->agents[slot];
    if (target && target->place.type == PLACE_SQUAD) target = NULL;
    const bool leaving = target && target->place.type == PLACE_EXITS;
    const bool by_routine = agent_is_on_routine(agent) && !leaving;
    if (activity->reaction.stage > REACTION_NOTICING) {
        if (!by_routine && target) order_go(activities->orders, slot, &target->place, within);
        activity->reaction.replan = by_routine;
        return;
    }
    lead_set_pace(crowd, activity, 1);
    activity->led = false;
    if (by_routine) routine_continue(activities, slot);
    else if (!target) order_stop(activities->orders, slot);
    else if (agent->order.phase != PHASE_HOLDING) order_go(activities->orders, slot, &target->place, within);
}

/* Passes the lead to the first companion who is there. Returns whether there was one. */
static bool hand_over(Activities *activities, const Activity *old, bool keeps_order)
{
    const Crowd *crowd = activities->crowd;
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t count = group_list(activities, old->slot, slots);
    const Agent *from = &crowd->agents[old->slot];
    for (int32_t i = 1; i < count; i++) {
        Activity *successor = activity_of(activities, slots[i]);
        Agent *agent = &crowd->agents[slots[i]];
        if (successor->group.away) continue;
        group_set_leader(activities, slots, count, successor->slot);
        successor->group.heading = old->group.heading;
        if (agent->profile->traits.routine == from->profile->traits.routine) {
            agent->stops_made = from->stops_made;
            agent->last_stop = from->last_stop;
        }
        const Agent *source = keeps_order ? from : agent;
        take_over(activities, successor, source->order.target, source->order.within);
        return true;
    }
    return false;
}

void group_forget(Activities *activities, Activity *activity)
{
    GroupMembership *group = &activity->group;
    if (!group->leader) return;
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t count = group_list(activities, activity->slot, slots);
    for (int32_t i = 0; i < count; i++) {
        activity_wake(activities, slots[i]);
        companion_detach(activities->crowd, slots[i]);
    }
    if (group->leader == activity->slot && !hand_over(activities, activity, true))
        group_set_leader(activities, slots, count, group->next);
    GroupMembership *before = NULL;
    for (int32_t i = 0; !before; i++)
        if (activity_of(activities, slots[i])->group.next == activity->slot)
            before = &activity_of(activities, slots[i])->group;
    before->next = group->next;
    if (count == 2) {
        Activity *last = activity_of(activities, group->next);
        last->group = (GroupMembership){0};
        if (last->reaction.stage <= REACTION_NOTICING) lead_set_pace(activities->crowd, last, 1);
    }
    *group = (GroupMembership){0};
}

void group_leave(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    const Agent *leader = group_is_companion(activity) ? &crowd->agents[activity->group.leader] : NULL;
    const bool routine_changed = activity->group.routine_changed;
    group_forget(activities, activity);
    if (leader) take_over(activities, activity, routine_changed ? NULL : leader->order.target, leader->order.within);
    else lead_set_pace(crowd, activity, 1);
}

void group_go_away(Activities *activities, Activity *activity)
{
    GroupMembership *group = &activity->group;
    if (!group->leader || group->away) return;
    group->away = true;
    group->stage = GROUP_WALKING;
    if (group->leader == activity->slot) hand_over(activities, activity, false);
}
