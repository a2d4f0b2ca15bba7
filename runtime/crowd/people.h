/* The features that lead agents for a while, and which of them comes first. All of it runs on the calling thread. */
#ifndef THRONG_CROWD_PEOPLE_H
#define THRONG_CROWD_PEOPLE_H

#include "crowd/crowd.h"

/* At the end of every tick. */
void people_tick(Crowd *crowd);
uint64_t people_hash(const Crowd *crowd, uint64_t hash);

/* These are for an agent that has a record. */

/* It has been given an order or a routine, which wins over whatever it was doing. */
void people_let_go(Crowd *crowd, int32_t slot);
/* It is about to be removed. */
void people_forget(Crowd *crowd, int32_t slot);
/* Whether its news has been dealt with. */
bool people_hear(Crowd *crowd, int32_t slot);

/* For the features themselves. */

/* After this succeeds, that many records can be made without moving the others. */
bool people_reserve(Crowd *crowd, int32_t more);
/* Gives the agent a record unless it has one. NULL when memory runs out. */
Person *person_make(Crowd *crowd, int32_t slot);

static inline Person *person_of(const Crowd *crowd, int32_t slot)
{
    return &crowd->people.persons.items[crowd->agents[slot].person];
}

/* Has it go to the spot and stand there, under its present order if it can. Repeating this costs little. */
void person_lead(Crowd *crowd, Person *person, Vec2 spot);
/* Whether it could walk straight there. */
bool person_sees(const Crowd *crowd, const Person *person, Vec2 spot);
void person_look_at(Crowd *crowd, const Person *person, Vec2 point);

/* Ticks wrap. */
static inline uint32_t tick_after(const Crowd *crowd, double seconds)
{
    return (uint32_t)crowd->tick + (uint32_t)ticks_from_seconds(seconds);
}

static inline bool tick_has_come(const Crowd *crowd, uint32_t tick)
{
    return (int32_t)((uint32_t)crowd->tick - tick) >= 0;
}

#endif
