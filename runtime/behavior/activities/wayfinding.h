/* Finding the way by sight: strangers toward their goal, and explorers toward wherever they have not been. */
#ifndef THRONG_ACTIVITIES_WAYFINDING_H
#define THRONG_ACTIVITIES_WAYFINDING_H

#include "behavior/activities/activity.h"

typedef enum TripProgress {
    TRIP_OFF,
    TRIP_ON,      /* it is finding its own way, so nothing else should lead it */
    TRIP_EXPLORED /* its time is up, and its routine is to go on */
} TripProgress;

TripProgress trip_go_on(Activities *activities, Person *person);
/* For that long, after which its routine goes on. False when memory runs out. */
bool trip_explore(Activities *activities, int32_t slot, double seconds);
/* Leaves its order alone. A stranger who still has it sets out anew. */
void trip_end(Person *person);
/* Undoes trip_end, given the trip as it was. */
void trip_take_up(Activities *activities, Person *person, const Trip *trip);
void trip_forget(Activities *activities, Person *person);

uint64_t trip_hash(const Activities *activities, const Person *person, uint64_t hash);

#endif
