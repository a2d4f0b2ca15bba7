#include "behavior/activities/activity.h"

void people_free(Activities *activities)
{
    Crowd *crowd = activities->crowd;
    ARRAY_FREE(crowd->memory, activities->persons);
    ARRAY_FREE(crowd->memory, activities->naps);
    ARRAY_FREE(crowd->memory, activities->trails);
    ARRAY_FREE(crowd->memory, activities->incidents);
    ARRAY_FREE(crowd->memory, activities->lines);
}

bool people_reserve(Activities *activities, int32_t more)
{
    Crowd *crowd = activities->crowd;
    const int32_t needed = max_int(activities->persons.count, 1) + more - activities->free_count;
    return ARRAY_RESERVE(crowd->memory, activities->persons, needed) &&
           ARRAY_RESERVE(crowd->memory, activities->naps, needed);
}

Person *person_make(Activities *activities, int32_t slot)
{
    Agent *agent = &activities->crowd->agents[slot];
    if (agent->person) return person_of(activities, slot);
    if (!people_reserve(activities, 1)) return NULL;
    if (activities->first_free) {
        activities->free_count--;
        agent->person = activities->first_free;
        activities->first_free = person_of(activities, slot)->next_free;
    } else {
        agent->person = max_int(activities->persons.count, 1);
        activities->persons.count = agent->person + 1;
    }
    *person_of(activities, slot) = (Person){.slot = slot, .pace = 1};
    activities->naps.items[agent->person] = 0;
    return person_of(activities, slot);
}
