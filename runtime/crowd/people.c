#include "crowd/people.h"

#include "crowd/journeys.h"
#include "crowd/model.h"
#include "crowd/orders.h"
#include "crowd/visits.h"

static const float SAME_SPOT = 0.05F; /* m */
static const float SHUFFLE = 1.2F;    /* m: someone who stands moves this far without setting off */

bool people_reserve(Crowd *crowd, int32_t more)
{
    People *people = &crowd->people;
    return ARRAY_RESERVE(crowd->memory, people->persons, max_int(people->persons.count, 1) + more - people->free_count);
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
    *person_of(crowd, slot) = (Person){.slot = slot};
    return person_of(crowd, slot);
}

static void free_record(Crowd *crowd, Person *person)
{
    Agent *agent = &crowd->agents[person->slot];
    *person = (Person){.next_free = crowd->people.first_free};
    crowd->people.first_free = agent->person;
    crowd->people.free_count++;
    agent->person = 0;
}

bool person_sees(const Crowd *crowd, const Person *person, Vec2 spot)
{
    const Agent *agent = &crowd->agents[person->slot];
    return level_is_direct(crowd->level, &agent->profile->mask, crowd_position(crowd, person->slot), spot,
                           agent_radius(agent));
}

static bool is_sent_near(const Agent *agent, Vec2 spot)
{
    return agent->target && agent->target->place.type == PLACE_POINT && agent_is_walking(agent) &&
           agent->gait != GAIT_TO_SPOT && vec_distance(agent->target->place.point, spot) < 2 * SHUFFLE;
}

void person_lead(Crowd *crowd, Person *person, Vec2 spot)
{
    const int32_t slot = person->slot;
    const Agent *agent = &crowd->agents[slot];
    const bool near = vec_distance(crowd_position(crowd, slot), spot) < SHUFFLE && !agent_is_walking(agent);
    person->led = true;
    if (near && agent->target && agent->gait == GAIT_PLANTED && vec_distance(agent->spot, spot) < SAME_SPOT) return;
    person->halted = false;
    if (agent->target && person_sees(crowd, person, spot)) {
        if (near) order_stand_on(crowd, slot, spot);
        else order_walk_to_spot(crowd, slot, spot);
    } else if (!is_sent_near(agent, spot)) {
        order_go(crowd, slot, &(Place){PLACE_POINT, .point = spot}, 0);
    }
}

void person_look_at(Crowd *crowd, const Person *person, Vec2 point)
{
    crowd->agents[person->slot].gaze = GAZE_POINT;
    crowd->agents[person->slot].gaze_point = point;
}

static void halt(Crowd *crowd, Person *person)
{
    const Agent *agent = &crowd->agents[person->slot];
    const Vec2 at = crowd_position(crowd, person->slot);
    const bool there = agent->gait == GAIT_TO_SPOT && vec_distance(at, agent->spot) < 0.5F * SHUFFLE;
    order_stand_on(crowd, person->slot, there ? agent->spot : at);
    person->halted = true;
}

static void strand(Crowd *crowd, Person *person)
{
    halt(crowd, person);
    person->stranded = true;
}

bool people_hear(Crowd *crowd, int32_t slot)
{
    Person *person = person_of(crowd, slot);
    const Agent *agent = &crowd->agents[slot];
    if (!person->led && !visit_has_control(person)) return false;
    switch ((News)agent->news) {
    case NEWS_UNDER_WAY:
        if (agent->gait != GAIT_TO_SPOT) return false;
        halt(crowd, person);
        return true;
    case NEWS_ROUTE_ANSWERED:
        if (!journey_take_answer(crowd, slot)) strand(crowd, person);
        return true;
    case NEWS_UNREACHABLE:
        if (!person->led) {
            visit_end(crowd, person);
            return false;
        }
        strand(crowd, person);
        return true;
    case NEWS_ARRIVED: halt(crowd, person); return true;
    case NEWS_NEAR_GOAL:
    case NEWS_WAKE: return true;
    default: return false;
    }
}

void people_let_go(Crowd *crowd, int32_t slot)
{
    Person *person = person_of(crowd, slot);
    if (visit_has_control(person)) visit_end(crowd, person);
    person->departure.ordered = true;
    person->led = person->stranded = false;
}

void people_forget(Crowd *crowd, int32_t slot)
{
    Person *person = person_of(crowd, slot);
    visit_forget(crowd, person);
    free_record(crowd, person);
}

static void think(Crowd *crowd, Person *person)
{
    if (person->departure.goal) departure_go_on(crowd, person);
    if (person->visit.goal) visit_go_on(crowd, person);
    if (!person->visit.goal && !person->departure.goal) free_record(crowd, person);
}

void people_tick(Crowd *crowd)
{
    for (int32_t i = 1 + (int32_t)(crowd->tick % STEER_TICKS); i < crowd->people.persons.count; i += STEER_TICKS)
        if (crowd->people.persons.items[i].slot) think(crowd, &crowd->people.persons.items[i]);
}

uint64_t people_hash(const Crowd *crowd, uint64_t hash)
{
    for (int32_t i = 1; i < crowd->people.persons.count; i++) {
        const Person *person = &crowd->people.persons.items[i];
        if (!person->slot) continue;
        hash = hash_mix(hash_mix(hash, (uint64_t)person->slot), person->led + 2U * person->halted);
        hash = visit_hash(person, hash);
    }
    return hash;
}
