/* Applies traits to an agent, when it is new or they have changed. */
#ifndef THRONG_POPULATION_TRAIT_CHANGES_H
#define THRONG_POPULATION_TRAIT_CHANGES_H

#include "behavior/activities/activity.h"

/* Takes the numbers of `own` as overrides, if it is not NULL, and draws the rest from the agent's profile. */
void agent_draw_numbers(Activities *activities, int32_t slot, const Traits *own);
/* For when kinds have been defined anew. */
void agents_follow_kinds(Activities *activities);

typedef struct AgentChange {
    Kind *kind;             /* NULL keeps it */
    Traits traits;          /* new overrides */
    TraitSet unset;         /* old overrides to drop */
    uint64_t unset_columns; /* likewise, a bit for each named column */
    bool set_tier;          /* needs tiers_reserve */
    ThrongTier tier;
} AgentChange;

/* Changes all of them or, when memory runs out, none. */
bool agents_change(Activities *activities, const int32_t *slots, int32_t count, const AgentChange *change);

#endif
