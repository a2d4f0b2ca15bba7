/* The features that lead agents for a while, and which of them comes first. All of it runs on the calling thread. */
#ifndef THRONG_ACTIVITIES_ACTIVITIES_H
#define THRONG_ACTIVITIES_ACTIVITIES_H

#include "crowd/store/crowd.h"

/* Steering steps that someone in the background sits out after each thought. */
enum { BACKGROUND_NAP = 4 };

void people_free(Crowd *crowd);
/* At the end of every tick. */
void people_tick(Crowd *crowd);
uint64_t people_hash(const Crowd *crowd, uint64_t hash);

/* These are for an agent that has a record. */

/* It has been given an order, which wins over whatever it was doing. */
void people_let_go(Crowd *crowd, int32_t slot);
/* Its routine is about to go on. Returns false if it follows a group instead. */
bool people_take_back(Crowd *crowd, int32_t slot);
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

/* Ends its visit, its trip and its reaction, and leaves its order alone. */
void person_drop_errands(Crowd *crowd, Person *person);

/* The rest are in leading.c. */

/* Has it go to the spot and stand there, under its present order if it can. Repeating this costs little. */
void person_lead(Crowd *crowd, Person *person, Vec2 spot);
/* Has it walk straight to the spot, and never costs it its order. False when memory runs out. */
bool person_step(Crowd *crowd, Person *person, Vec2 spot);
/* Has it stand where it is, or on the spot that it has all but reached. */
void person_pause(Crowd *crowd, Person *person);
/* Lets it go on with its order. */
void person_release(Crowd *crowd, Person *person);
void person_look_at(Crowd *crowd, const Person *person, Vec2 point);
void person_set_pace(Crowd *crowd, Person *person, float pace);

/* In a straight line, clear of walls and of ground that is barred to it. */
bool person_can_walk(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 to);
/* Whether the straight line to the spot is its best way there. */
bool person_sees(const Crowd *crowd, const Person *person, Vec2 spot);
/* Within reach and in sight; the point may lie on a wall. */
bool person_is_near(const Crowd *crowd, const Person *person, Vec2 point, float reach);

static inline double person_draw(Crowd *crowd, int32_t slot, ThrongRange range)
{
    return range.low + (range.high - range.low) * hash_unit(crowd_random_bits(crowd, slot));
}

/* Ticks wrap. */
static inline uint32_t tick_after(const Crowd *crowd, double seconds)
{
    return (uint32_t)crowd->tick + (uint32_t)ticks_from_seconds(seconds);
}

static inline bool tick_has_come(const Crowd *crowd, uint32_t tick) { return tick_is_reached(tick, crowd->tick); }

#endif
