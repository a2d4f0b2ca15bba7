#include "behavior/activities/activity.h"

void activities_free(Activities *activities)
{
    Memory *memory = activities->crowd->memory;
    ARRAY_FREE(memory, activities->records);
    ARRAY_FREE(memory, activities->sleeps);
    ARRAY_FREE(memory, activities->trails);
    ARRAY_FREE(memory, activities->incidents);
    ARRAY_FREE(memory, activities->queues);
}

bool activities_reserve(Activities *activities, int32_t more)
{
    Memory *memory = activities->crowd->memory;
    const int32_t needed = max_int(activities->records.count, 1) + more - activities->free_count;
    return ARRAY_RESERVE(memory, activities->records, needed) && ARRAY_RESERVE(memory, activities->sleeps, needed);
}

static void cut_sleep_short(Activities *activities, int32_t slot)
{
    uint8_t *sleep = &activities->sleeps.items[activities->crowd->agents[slot].activity];
    if (*sleep > BACKGROUND_SLEEP) *sleep = 0;
}

void activity_wake(Activities *activities, int32_t slot)
{
    if (!activities->crowd->agents[slot].activity) return;
    const int32_t leader = activity_of(activities, slot)->group.leader;
    cut_sleep_short(activities, slot);
    if (leader) cut_sleep_short(activities, leader);
}

Activity *activity_open(Activities *activities, int32_t slot)
{
    Agent *agent = &activities->crowd->agents[slot];
    if (agent->activity) {
        activity_wake(activities, slot);
        return activity_of(activities, slot);
    }
    if (!activities_reserve(activities, 1)) return NULL;
    if (activities->first_free) {
        activities->free_count--;
        agent->activity = activities->first_free;
        activities->first_free = activity_of(activities, slot)->next_free;
    } else {
        agent->activity = max_int(activities->records.count, 1);
        activities->records.count = agent->activity + 1;
    }
    *activity_of(activities, slot) = (Activity){.slot = slot, .pace = 1};
    activities->sleeps.items[agent->activity] = 0;
    return activity_of(activities, slot);
}
