/* Adding agents and removing them. */
#ifndef THRONG_POPULATION_POPULATION_H
#define THRONG_POPULATION_POPULATION_H

#include "behavior/activities/activity.h"
#include "behavior/population/area_triggers.h"

typedef struct Population {
    Crowd *crowd;
    Orders *orders;
    Activities *activities;
    AreaTriggers *area_triggers;
    ARRAY(int32_t) spawned; /* by name: living agents from the spawner that has it */
} Population;

/* After this succeeds, that many calls of population_add for that tier cannot fail. */
bool population_reserve(Crowd *crowd, int32_t more, ThrongTier wanted);
/* Adds an idle agent with the numbers of `own`, and returns its slot. */
int32_t population_add(Population *population, Profile *profile, const Traits *own, Vec2 at, float heading,
                       ThrongTier wanted);
/* Returns the slot, or 0 when memory runs out. */
int32_t population_add_body(Population *population, Vec2 at, float radius);
void population_remove(Population *population, int32_t slot, const char *reason);

/* For a crowd that has been loaded. False when memory runs out. */
bool population_recount(Population *population);

static inline int32_t population_spawned(const Population *population, const Name *spawner)
{
    const int32_t *count = BY_NAME(population->spawned, spawner);
    return count ? *count : 0;
}

#endif
