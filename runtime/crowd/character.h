/* The traits that say what sort of person an agent is. */
#ifndef THRONG_CROWD_CHARACTER_H
#define THRONG_CROWD_CHARACTER_H

#include "crowd/crowd.h"

/* The agent's own value of any trait. */
static inline float character_trait(const Crowd *crowd, int32_t slot, ThrongTraitKey key)
{
    const Agent *agent = &crowd->agents[slot];
    if ((int32_t)key < KEPT_TRAITS) return agent->numbers[key];
    return crowd_draw_trait(crowd, &agent->profile->traits, crowd_id(crowd, slot), key);
}

#endif
