#include "behavior/activities/activities.h"

#include "behavior/activities/group.h"
#include "behavior/activities/reactions.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/wayfinding.h"
#include "crowd/defs/model.h"
#include "motion/orders/route_follower.h"

void people_free(Crowd *crowd)
{
    ARRAY_FREE(crowd->memory, crowd->people.persons);
    ARRAY_FREE(crowd->memory, crowd->people.naps);
    ARRAY_FREE(crowd->memory, crowd->people.trails);
    ARRAY_FREE(crowd->memory, crowd->people.incidents);
}

bool people_reserve(Crowd *crowd, int32_t more)
{
    People *people = &crowd->people;
    const int32_t needed = max_int(people->persons.count, 1) + more - people->free_count;
    return ARRAY_RESERVE(crowd->memory, people->persons, needed) && ARRAY_RESERVE(crowd->memory, people->naps, needed);
}

Person *person_make(Crowd *crowd, int32_t slot)
{
    People *people = &crowd->people;
    Agent *agent = &crowd->agents[slot];
    if (agent->person) return person_of(crowd, slot);
    if (!people_reserve(crowd, 1)) return NULL;
    if (people->first_free) {
        people->free_count--;
        agent->person = people->first_free;
        people->first_free = person_of(crowd, slot)->next_free;
    } else {
        agent->person = max_int(people->persons.count, 1);
        people->persons.count = agent->person + 1;
    }
    *person_of(crowd, slot) = (Person){.slot = slot, .pace = 1};
    people->naps.items[agent->person] = 0;
    return person_of(crowd, slot);
}

static void free_record(Crowd *crowd, Person *person)
{
    Agent *agent = &crowd->agents[person->slot];
    trip_forget(crowd, person);
    *person = (Person){.next_free = crowd->people.first_free};
    crowd->people.first_free = agent->person;
    crowd->people.free_count++;
    agent->person = 0;
}

static void strand(Crowd *crowd, Person *person)
{
    person_pause(crowd, person);
    person->stranded = true;
}

bool people_hear(Crowd *crowd, int32_t slot)
{
    Person *person = person_of(crowd, slot);
    const Agent *agent = &crowd->agents[slot];
    if (!person->led && !visit_has_control(person)) return false;
    const bool using = person->visit.stage == THRONG_USE_USING;
    switch ((OrderResult)agent->result) {
    case RESULT_UNDER_WAY:
        if (order_is_approaching(&agent->order)) person_pause(crowd, person);
        return agent->order.has_spot;
    case RESULT_ROUTE_ANSWERED:
        if (!journey_asks_again(crowd, slot) && !journey_take_answer(crowd, slot)) strand(crowd, person);
        return true;
    case RESULT_UNREACHABLE:
        if (person->led) strand(crowd, person);
        else visit_end(crowd, person);
        return person->led;
    case RESULT_SPOT_LOST:
    case RESULT_ARRIVED:
        if (using || (agent->result == RESULT_SPOT_LOST && !order_is_under_way(&agent->order))) return false;
        person_pause(crowd, person);
        return true;
    case RESULT_NEAR_GOAL:
    case RESULT_WAKE: return true;
    default: return false;
    }
}

void person_drop_errands(Crowd *crowd, Person *person)
{
    visit_end(crowd, person);
    trip_end(person);
    reaction_dismiss(person);
    person->departure.ordered = true;
    person->departure.stepping = false;
    person_set_pace(crowd, person, 1);
}

void people_let_go(Crowd *crowd, int32_t slot)
{
    Person *person = person_of(crowd, slot);
    const Agent *agent = &crowd->agents[slot];
    if (person->visit.scripted) return;
    /* A stranger who is told the same again goes on as before. */
    const Trip trip = person->trip;
    const bool same_trip =
        agent->order.target && agent->order.target->hash == trip.order && person->reaction.stage <= REACTION_NOTICING;
    person_drop_errands(crowd, person);
    if (!person->company.is_guide) group_set_away(crowd, person, true);
    if (same_trip && !trip.exploring) trip_take_up(crowd, person, &trip);
}

bool people_take_back(Crowd *crowd, int32_t slot)
{
    Person *person = person_of(crowd, slot);
    group_set_away(crowd, person, false);
    if (group_is_follower(person) && person->led) return false;
    person_drop_errands(crowd, person);
    return !group_is_follower(person);
}

void people_forget(Crowd *crowd, int32_t slot)
{
    Person *person = person_of(crowd, slot);
    visit_forget(crowd, person);
    group_forget(crowd, person);
    free_record(crowd, person);
}

static bool is_occupied(const Person *person)
{
    return person->visit.goal || person->departure.goal || person->company.leader || person->reaction.incident ||
           person->reaction.stage || person->trip.stranger || person->trip.stage;
}

/* An incident comes before the group, the group before finding one's way, and that before the turn at a goal. */
static void think(Crowd *crowd, Person *person)
{
    if (crowd_is_flying(crowd, person->slot)) group_leave(crowd, person);
    if (person->departure.goal) departure_go_on(crowd, person);
    const bool reacting = (person->reaction.incident || person->reaction.stage) && reaction_go_on(crowd, person);
    if (!reacting && !group_is_follower(person) && !trip_go_on(crowd, person) && person->visit.goal)
        visit_go_on(crowd, person);
    if (person->company.leader == person->slot) group_go_on(crowd, person);
    if (!is_occupied(person)) free_record(crowd, person);
}

void people_tick(Crowd *crowd)
{
    People *people = &crowd->people;
    incidents_tick(crowd);
    for (int32_t i = 1 + (int32_t)(crowd->tick % STEER_TICKS); i < people->persons.count; i += STEER_TICKS) {
        if (people->naps.items[i]) {
            people->naps.items[i]--;
            continue;
        }
        const int32_t slot = people->persons.items[i].slot;
        if (!slot || !crowd_in_columns(crowd, slot)) people->naps.items[i] = BACKGROUND_NAP;
        if (slot && !crowd->tiers.frozen[crowd->agents[slot].tier]) think(crowd, &people->persons.items[i]);
    }
}

uint64_t people_hash(const Crowd *crowd, uint64_t hash)
{
    for (int32_t i = 1; i < crowd->people.persons.count; i++) {
        const Person *person = &crowd->people.persons.items[i];
        if (!person->slot) continue;
        hash = hash_mix(hash_mix(hash, (uint64_t)person->slot), person->led + 2U * person->halted);
        hash = hash_double(hash_mix(hash, crowd->people.naps.items[i]), person->pace);
        hash = reaction_hash(person, trip_hash(crowd, person, group_hash(person, visit_hash(person, hash))));
    }
    return incidents_hash(crowd, hash);
}
