/* Finding the way by sight: strangers toward their goal, and explorers toward wherever they have not been. */
#ifndef THRONG_ACTIVITIES_WAYFINDING_H
#define THRONG_ACTIVITIES_WAYFINDING_H

#include "behavior/activities/activities.h"

/* Returns whether it is finding its own way, so that nothing else should lead it. */
bool trip_go_on(Crowd *crowd, Person *person);
/* For that long, after which its routine goes on. False when memory runs out. */
bool trip_explore(Crowd *crowd, int32_t slot, double seconds);
/* Leaves its order alone. A stranger who still has it sets out anew. */
void trip_end(Person *person);
/* Undoes trip_end, given the trip as it was. */
void trip_take_up(Crowd *crowd, Person *person, const Trip *trip);
void trip_forget(Crowd *crowd, Person *person);

uint64_t trip_hash(const Crowd *crowd, const Person *person, uint64_t hash);

#endif
