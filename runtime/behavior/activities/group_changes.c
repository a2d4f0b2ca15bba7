#include "behavior/activities/group_changes.h"

#include "behavior/activities/group.h"
#include "behavior/activities/interrupts.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/routine.h"
#include "crowd/store/entries.h"

void group_join(Activities *activities, int32_t leader, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t last = slots[group_list(activities, leader, slots) - 1];
    Membership *company = &person_make(activities, leader)->company;
    if (!company->leader)
        *company = (Membership){leader, leader, .heading = vec_from_angle(crowd_motion(crowd, leader).heading)};
    Person *person = person_make(activities, slot);
    person_drop_errands(activities, person);
    person->company = (Membership){leader, leader, .heading = company->heading};
    person_of(activities, last)->company.next = slot;
    crowd->agents[slot].wake_tick = 0;
}

/* Someone who has been following goes on alone, or at the head of the rest. `order` is the one to keep, if known. */
static void take_over(Activities *activities, Person *person, const Target *order, float within)
{
    Crowd *crowd = activities->crowd;
    const int32_t slot = person->slot;
    Agent *agent = &crowd->agents[slot];
    if (order && order->place.type == PLACE_SQUAD) order = NULL;
    const bool leaving = order && order->place.type == PLACE_EXITS;
    const bool by_routine = agent_is_on_routine(agent) && !leaving;
    if (person->reaction.stage > REACTION_NOTICING) {
        if (!by_routine && order) order_go(activities->orders, slot, &order->place, within);
        person->reaction.replan = by_routine;
        return;
    }
    person_set_pace(crowd, person, 1);
    person->led = false;
    if (by_routine) routine_go_on(activities, slot);
    else if (!order) order_stop(activities->orders, slot);
    else if (agent->order.phase != PHASE_HOLDING) order_go(activities->orders, slot, &order->place, within);
}

/* Passes the lead to the first companion who is there. Returns whether there was one. */
static bool hand_over(Activities *activities, const Person *old, bool keeps_order)
{
    Crowd *crowd = activities->crowd;
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t count = group_list(activities, old->slot, slots);
    const Agent *from = &crowd->agents[old->slot];
    for (int32_t i = 1; i < count; i++) {
        Person *heir = person_of(activities, slots[i]);
        Agent *agent = &crowd->agents[slots[i]];
        if (heir->company.away) continue;
        group_set_leader(activities, slots, count, heir->slot);
        heir->company.heading = old->company.heading;
        if (agent->profile->traits.routine == from->profile->traits.routine) {
            agent->stops_made = from->stops_made;
            agent->last_stop = from->last_stop;
        }
        const Agent *source = keeps_order ? from : agent;
        take_over(activities, heir, source->order.target, source->order.within);
        return true;
    }
    return false;
}

void group_forget(Activities *activities, Person *person)
{
    Membership *company = &person->company;
    if (!company->leader) return;
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t count = group_list(activities, person->slot, slots);
    if (company->leader == person->slot && !hand_over(activities, person, true))
        group_set_leader(activities, slots, count, company->next);
    Membership *before = NULL;
    for (int32_t i = 0; !before; i++)
        if (person_of(activities, slots[i])->company.next == person->slot)
            before = &person_of(activities, slots[i])->company;
    before->next = company->next;
    if (count == 2) {
        Person *last = person_of(activities, company->next);
        last->company = (Membership){0};
        if (last->reaction.stage <= REACTION_NOTICING) person_set_pace(activities->crowd, last, 1);
    }
    *company = (Membership){0};
}

void group_leave(Activities *activities, Person *person)
{
    Crowd *crowd = activities->crowd;
    const Agent *leader = group_is_follower(person) ? &crowd->agents[person->company.leader] : NULL;
    const bool restless = person->company.restless;
    group_forget(activities, person);
    if (leader) take_over(activities, person, restless ? NULL : leader->order.target, leader->order.within);
    else person_set_pace(crowd, person, 1);
}

void group_go_away(Activities *activities, Person *person)
{
    Membership *company = &person->company;
    if (!company->leader || company->away) return;
    company->away = true;
    company->stage = COMPANY_WALKING;
    if (company->leader == person->slot) hand_over(activities, person, false);
}
