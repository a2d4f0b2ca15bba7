#include "behavior/activities/activities.h"

#include "behavior/activities/group.h"
#include "behavior/activities/group_changes.h"
#include "behavior/activities/group_walk.h"
#include "behavior/activities/incidents.h"
#include "behavior/activities/interrupts.h"
#include "behavior/activities/reactions.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/seats.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/visit_steps.h"
#include "behavior/activities/wayfinding.h"
#include "crowd/defs/model.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"

enum { TURNS_AT_ONCE = 16, MEMBERS_FETCHED = 3 };

static void free_record(Activities *activities, Activity *activity)
{
    Agent *agent = &activities->crowd->agents[activity->slot];
    wayfinding_forget(activities, activity);
    *activity = (Activity){.next_free = activities->first_free};
    activities->first_free = agent->activity;
    activities->free_count++;
    agent->activity = 0;
}

void activity_interrupt(Activities *activities, int32_t slot)
{
    Activity *activity = activity_of(activities, slot);
    const Agent *agent = &activities->crowd->agents[slot];
    if (activity->visit.scripted) return;
    /* A stranger who is told the same again goes on as before. */
    const Wayfinding wayfinding = activity->wayfinding;
    const bool same_goal = agent->order.target && agent->order.target->hash == wayfinding.order &&
                           activity->reaction.stage <= REACTION_NOTICING;
    activity_end_all(activities, activity);
    if (!activity->group.is_appointed) group_go_away(activities, activity);
    if (same_goal && !wayfinding.exploring) wayfinding_resume(activities, activity, &wayfinding);
}

void activities_yield_to_order(Activities *activities, int32_t slot, OrderSource source)
{
    Crowd *crowd = activities->crowd;
    crowd->agents[slot].order.given_tick = (uint32_t)crowd->tick;
    notices_add(crowd, slot, THRONG_NOTICE_ORDERED);
    if (crowd->agents[slot].activity) activity_interrupt(activities, slot);
    crowd->agents[slot].order.source = (uint8_t)source;
    crowd->agents[slot].wake_tick = 0;
}

void activity_forget(Activities *activities, int32_t slot)
{
    Activity *activity = activity_of(activities, slot);
    visit_forget(activities, activity);
    group_forget(activities, activity);
    reaction_drop_order(activities, activity);
    free_record(activities, activity);
}

static bool is_occupied(const Activity *activity)
{
    return activity->visit.goal || activity->vacating.goal || activity->seat.goal || activity->group.leader ||
           activity->reaction.incident || activity->reaction.stage || activity->wayfinding.stranger ||
           activity->wayfinding.stage;
}

/* Each of these takes a step of one activity, and returns whether that keeps the agent to itself. */

static bool react(Activities *activities, Activity *activity)
{
    return (activity->reaction.incident || activity->reaction.stage) && reaction_step(activities, activity);
}

/* The leader moves its companions, in its own step. */
static bool follow_group(Activities *activities, Activity *activity)
{
    (void)activities;
    return group_is_companion(activity);
}

static bool find_way(Activities *activities, Activity *activity)
{
    if (!activity->wayfinding.stranger && !activity->wayfinding.stage && !activity->wayfinding.exploring) return false;
    const WayfindingProgress progress = wayfinding_step(activities, activity);
    if (progress == WAYFINDING_EXPLORED) routine_end_exploring(activities, activity->slot);
    return progress != WAYFINDING_OFF;
}

static bool visit(Activities *activities, Activity *activity)
{
    if (!activity->visit.goal) return false;
    visit_step(activities, activity);
    return true;
}

/* Each comes before those that it may interrupt. */
static const struct {
    OrderSource source;
    bool (*step)(Activities *activities, Activity *activity);
} ACTIVITIES[] = {
    {SOURCE_REACTION, react}, {SOURCE_GROUP, follow_group}, {SOURCE_WAYFINDING, find_way}, {SOURCE_VISIT, visit}};

static void step_activities(Activities *activities, Activity *activity)
{
    if (crowd_is_flying(activities->crowd, activity->slot)) group_leave(activities, activity);
    if (activity->vacating.goal) vacating_step(activities, activity);
    if (activity->seat.goal) seat_step(activities, activity);
    OrderSource in_charge = SOURCE_ROUTINE;
    for (int32_t i = 0; i < COUNT_OF(ACTIVITIES); i++)
        if (order_may_interrupt(ACTIVITIES[i].source, in_charge) && ACTIVITIES[i].step(activities, activity))
            in_charge = ACTIVITIES[i].source;
    if (activity->group.leader == activity->slot) group_step(activities, activity);
    if (!is_occupied(activity)) free_record(activities, activity);
}

static void take_turn(Activities *activities, int32_t i)
{
    Crowd *crowd = activities->crowd;
    if (activities->sleeps.items[i]) return; /* its leader has just put it to sleep */
    const int32_t slot = activities->records.items[i].slot;
    /* Those who came together must not all wake together. */
    if (!slot || !crowd_in_columns(crowd, slot))
        activities->sleeps.items[i] =
            BACKGROUND_SLEEP - (crowd->tick / STEER_TICKS + i / STEER_TICKS) % (BACKGROUND_SLEEP + 1);
    if (slot && !crowd->tiers.frozen[crowd->agents[slot].tier])
        step_activities(activities, &activities->records.items[i]);
}

static void fetch_agent(const Crowd *crowd, int32_t slot)
{
    prefetch_bytes(&crowd->agents[slot], sizeof(Agent));
    prefetch(&crowd->entries[slot]);
    prefetch(&crowd->generations[slot]);
}

/* Each record is found through another, so they are fetched for many at once, a level at a time: first those who are
 * due, and then the members of their groups in turn. */
static void fetch_turns(const Activities *activities, const int32_t *due, int32_t count)
{
    const Crowd *crowd = activities->crowd;
    const Activity *records = activities->records.items;
    int32_t members[TURNS_AT_ONCE];
    int32_t groups = 0;
    for (int32_t n = 0; n < count; n++) prefetch_bytes(&records[due[n]], sizeof(Activity));
    for (int32_t n = 0; n < count; n++) {
        const Activity *activity = &records[due[n]];
        fetch_agent(crowd, activity->slot);
        if (!activity->slot || activity->group.leader != activity->slot) continue;
        members[groups++] = activity->group.next;
        fetch_agent(crowd, activity->group.next);
    }
    for (int32_t n = 0; n < count; n++)
        if (records[due[n]].slot) crowd_prefetch_segment(crowd, records[due[n]].slot);
    for (int32_t round = 0; round < MEMBERS_FETCHED && groups > 0; round++) {
        for (int32_t n = 0; n < groups; n++) prefetch_bytes(activity_of(activities, members[n]), sizeof(Activity));
        for (int32_t n = 0; n < groups; n++) crowd_prefetch_segment(crowd, members[n]);
        int32_t longer = 0;
        for (int32_t n = 0; n < groups; n++) {
            const GroupMembership *group = &activity_of(activities, members[n])->group;
            if (group->next == group->leader) continue;
            members[longer++] = group->next;
            fetch_agent(crowd, group->next);
        }
        groups = longer;
    }
}

void activities_tick(Activities *activities)
{
    incidents_tick(activities);
    for (int32_t i = 1 + (int32_t)(activities->crowd->tick % STEER_TICKS); i < activities->records.count;) {
        int32_t due[TURNS_AT_ONCE];
        int32_t count = 0;
        uint8_t *sleeps = activities->sleeps.items;
        for (const int32_t end = activities->records.count; i < end && count < TURNS_AT_ONCE; i += STEER_TICKS) {
            const uint8_t sleep = sleeps[i];
            sleeps[i] = (uint8_t)(sleep - (sleep != 0));
            due[count] = i;
            count += sleep == 0;
        }
        fetch_turns(activities, due, count);
        for (int32_t n = 0; n < count; n++) take_turn(activities, due[n]);
    }
}
