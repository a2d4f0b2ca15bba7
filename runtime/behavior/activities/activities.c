#include "behavior/activities/activities.h"

#include "behavior/activities/group.h"
#include "behavior/activities/group_changes.h"
#include "behavior/activities/group_walk.h"
#include "behavior/activities/interrupts.h"
#include "behavior/activities/reactions.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/visit_steps.h"
#include "behavior/activities/wayfinding.h"
#include "crowd/defs/model.h"
#include "crowd/store/reports.h"

static void free_record(Activities *activities, Person *person)
{
    Agent *agent = &activities->crowd->agents[person->slot];
    trip_forget(activities, person);
    *person = (Person){.next_free = activities->first_free};
    activities->first_free = agent->person;
    activities->free_count++;
    agent->person = 0;
}

void people_let_go(Activities *activities, int32_t slot)
{
    Person *person = person_of(activities, slot);
    const Agent *agent = &activities->crowd->agents[slot];
    if (person->visit.scripted) return;
    /* A stranger who is told the same again goes on as before. */
    const Trip trip = person->trip;
    const bool same_trip =
        agent->order.target && agent->order.target->hash == trip.order && person->reaction.stage <= REACTION_NOTICING;
    person_drop_errands(activities, person);
    if (!person->company.is_guide) group_go_away(activities, person);
    if (same_trip && !trip.exploring) trip_take_up(activities, person, &trip);
}

void order_from_outside(Activities *activities, int32_t slot, OrderSource source)
{
    Crowd *crowd = activities->crowd;
    crowd->agents[slot].order.given_tick = (uint32_t)crowd->tick;
    notices_add(crowd, slot, THRONG_NOTICE_ORDERED);
    if (crowd->agents[slot].person) people_let_go(activities, slot);
    crowd->agents[slot].order.source = (uint8_t)source;
    crowd->agents[slot].wake_tick = 0;
}

void people_forget(Activities *activities, int32_t slot)
{
    Person *person = person_of(activities, slot);
    visit_forget(activities, person);
    group_forget(activities, person);
    free_record(activities, person);
}

static bool is_occupied(const Person *person)
{
    return person->visit.goal || person->departure.goal || person->company.leader || person->reaction.incident ||
           person->reaction.stage || person->trip.stranger || person->trip.stage;
}

/* Each of these takes a step of one activity, and returns whether that keeps the agent to itself. */

static bool react(Activities *activities, Person *person)
{
    return (person->reaction.incident || person->reaction.stage) && reaction_go_on(activities, person);
}

/* The leader moves its companions, in its own step. */
static bool follow_group(Activities *activities, Person *person)
{
    (void)activities;
    return group_is_follower(person);
}

static bool find_way(Activities *activities, Person *person)
{
    const TripProgress progress = trip_go_on(activities, person);
    if (progress == TRIP_EXPLORED) routine_end_exploring(activities, person->slot);
    return progress != TRIP_OFF;
}

static bool visit(Activities *activities, Person *person)
{
    if (!person->visit.goal) return false;
    visit_go_on(activities, person);
    return true;
}

/* Each comes before those that it may interrupt. */
static const struct {
    OrderSource source;
    bool (*step)(Activities *activities, Person *person);
} ACTIVITIES[] = {
    {SOURCE_REACTION, react}, {SOURCE_GROUP, follow_group}, {SOURCE_WAYFINDING, find_way}, {SOURCE_VISIT, visit}};

static void think(Activities *activities, Person *person)
{
    if (crowd_is_flying(activities->crowd, person->slot)) group_leave(activities, person);
    if (person->departure.goal) departure_go_on(activities, person);
    OrderSource in_charge = SOURCE_ROUTINE;
    for (int32_t i = 0; i < COUNT_OF(ACTIVITIES); i++)
        if (order_may_interrupt(ACTIVITIES[i].source, in_charge) && ACTIVITIES[i].step(activities, person))
            in_charge = ACTIVITIES[i].source;
    if (person->company.leader == person->slot) group_go_on(activities, person);
    if (!is_occupied(person)) free_record(activities, person);
}

void people_tick(Activities *activities)
{
    Crowd *crowd = activities->crowd;
    incidents_tick(activities);
    for (int32_t i = 1 + (int32_t)(crowd->tick % STEER_TICKS); i < activities->persons.count; i += STEER_TICKS) {
        if (activities->naps.items[i]) {
            activities->naps.items[i]--;
            continue;
        }
        const int32_t slot = activities->persons.items[i].slot;
        if (!slot || !crowd_in_columns(crowd, slot)) activities->naps.items[i] = BACKGROUND_NAP;
        if (slot && !crowd->tiers.frozen[crowd->agents[slot].tier]) think(activities, &activities->persons.items[i]);
    }
}

uint64_t people_hash(const Activities *activities, uint64_t hash)
{
    for (int32_t i = 1; i < activities->persons.count; i++) {
        const Person *person = &activities->persons.items[i];
        if (!person->slot) continue;
        hash = hash_mix(hash_mix(hash, (uint64_t)person->slot), person->led + 2U * person->halted);
        hash = hash_double(hash_mix(hash, activities->naps.items[i]), person->pace);
        hash = reaction_hash(person, trip_hash(activities, person, group_hash(person, visit_hash(person, hash))));
    }
    return incidents_hash(activities, hash);
}
