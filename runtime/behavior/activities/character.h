/* The traits that say what sort of person an agent is. */
#ifndef THRONG_ACTIVITIES_CHARACTER_H
#define THRONG_ACTIVITIES_CHARACTER_H

#include "crowd/store/crowd.h"

/* The agent's own value of any trait. */
static inline float character_trait(const Crowd *crowd, int32_t slot, ThrongTraitKey key)
{
    const Agent *agent = &crowd->agents[slot];
    if ((int32_t)key < KEPT_TRAITS) return agent->numbers[key];
    return crowd_draw_trait(crowd, &agent->profile->traits, crowd_id(crowd, slot), key);
}

/* Its usual pace, as a multiple of its `speed`. */
float character_pace(const Crowd *crowd, int32_t slot);
/* Has it walk at that many times its usual pace. Returns whether it needs crowd_refresh. */
bool character_set_pace(Crowd *crowd, int32_t slot, float factor);

/* For when its numbers have been drawn. */
void character_follow_traits(Crowd *crowd, int32_t slot);

#endif
