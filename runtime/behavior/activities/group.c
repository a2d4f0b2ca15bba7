/* Who is in a group, and who leads it. group_walk.c moves them. */
#include "behavior/activities/group.h"

#include "behavior/activities/routine.h"
#include "motion/orders/orders.h"

int32_t group_list(const Crowd *crowd, int32_t slot, int32_t out_slots[THRONG_MAX_GROUP])
{
    const int32_t leader = crowd->agents[slot].person ? person_of(crowd, slot)->company.leader : 0;
    out_slots[0] = leader ? leader : slot;
    int32_t count = 1;
    for (; leader && person_of(crowd, out_slots[count - 1])->company.next != leader; count++)
        out_slots[count] = person_of(crowd, out_slots[count - 1])->company.next;
    return count;
}

void group_join(Crowd *crowd, int32_t leader, int32_t slot)
{
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t last = slots[group_list(crowd, leader, slots) - 1];
    Membership *company = &person_make(crowd, leader)->company;
    if (!company->leader)
        *company = (Membership){leader, leader, .heading = vec_from_angle(crowd_motion(crowd, leader).heading)};
    Person *person = person_make(crowd, slot);
    person_drop_errands(crowd, person);
    person->company = (Membership){leader, leader, .heading = company->heading};
    person_of(crowd, last)->company.next = slot;
    crowd->agents[slot].wake_tick = 0;
}

/* Someone who has been following goes on alone, or at the head of the rest. `order` is the one to keep, if known. */
static void take_over(Crowd *crowd, Person *person, const Target *order, float within)
{
    const int32_t slot = person->slot;
    Agent *agent = &crowd->agents[slot];
    if (order && order->place.type == PLACE_SQUAD) order = NULL;
    const bool leaving = order && order->place.type == PLACE_EXITS;
    const bool by_routine = agent_is_on_routine(agent) && !leaving;
    if (person->reaction.stage > REACTION_NOTICING) {
        if (!by_routine && order) order_go(crowd, slot, &order->place, within);
        person->reaction.replan = by_routine;
        return;
    }
    person_set_pace(crowd, person, 1);
    person->led = false;
    if (by_routine) routine_go_on(crowd, slot);
    else if (!order) order_stop(crowd, slot);
    else if (agent->order.phase != PHASE_HOLDING) order_go(crowd, slot, &order->place, within);
}

static void set_leader(Crowd *crowd, const int32_t *slots, int32_t count, int32_t leader)
{
    for (int32_t i = 0; i < count; i++) person_of(crowd, slots[i])->company.leader = leader;
}

/* Passes the lead to the first companion who is there. Returns whether there was one. */
static bool hand_over(Crowd *crowd, const Person *old, bool keeps_order)
{
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t count = group_list(crowd, old->slot, slots);
    const Agent *from = &crowd->agents[old->slot];
    for (int32_t i = 1; i < count; i++) {
        Person *heir = person_of(crowd, slots[i]);
        Agent *agent = &crowd->agents[slots[i]];
        if (heir->company.away) continue;
        set_leader(crowd, slots, count, heir->slot);
        heir->company.heading = old->company.heading;
        if (agent->profile->traits.routine == from->profile->traits.routine) {
            agent->stops_made = from->stops_made;
            agent->last_stop = from->last_stop;
        }
        const Agent *source = keeps_order ? from : agent;
        take_over(crowd, heir, source->order.target, source->order.within);
        return true;
    }
    return false;
}

void group_forget(Crowd *crowd, Person *person)
{
    Membership *company = &person->company;
    if (!company->leader) return;
    int32_t slots[THRONG_MAX_GROUP];
    const int32_t count = group_list(crowd, person->slot, slots);
    if (company->leader == person->slot && !hand_over(crowd, person, true))
        set_leader(crowd, slots, count, company->next);
    Membership *before = NULL;
    for (int32_t i = 0; !before; i++)
        if (person_of(crowd, slots[i])->company.next == person->slot) before = &person_of(crowd, slots[i])->company;
    before->next = company->next;
    if (count == 2) {
        Person *last = person_of(crowd, company->next);
        last->company = (Membership){0};
        if (last->reaction.stage <= REACTION_NOTICING) person_set_pace(crowd, last, 1);
    }
    *company = (Membership){0};
}

void group_leave(Crowd *crowd, Person *person)
{
    const Agent *leader = group_is_follower(person) ? &crowd->agents[person->company.leader] : NULL;
    const bool restless = person->company.restless;
    group_forget(crowd, person);
    if (leader) take_over(crowd, person, restless ? NULL : leader->order.target, leader->order.within);
    else person_set_pace(crowd, person, 1);
}

void group_set_away(Crowd *crowd, Person *person, bool away)
{
    Membership *company = &person->company;
    if (!company->leader || company->away == away) return;
    company->away = away;
    company->stage = COMPANY_WALKING;
    if (away && company->leader == person->slot) hand_over(crowd, person, false);
    if (away || !person_of(crowd, company->leader)->company.away) return;
    int32_t slots[THRONG_MAX_GROUP];
    set_leader(crowd, slots, group_list(crowd, person->slot, slots), person->slot);
}

uint64_t group_hash(const Person *person, uint64_t hash)
{
    const Membership *company = &person->company;
    const uint64_t parts[] = {(uint64_t)company->leader, (uint64_t)company->next, company->stage, company->lost,
                              company->away};
    hash = hash_words(hash, parts, COUNT_OF(parts));
    return hash_double(hash_double(hash_double(hash, company->crush), company->heading.x), company->heading.y);
}
