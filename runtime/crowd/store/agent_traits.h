/* One agent's numeric traits: those that it stores, and those that it draws from its profile on demand. */
#ifndef THRONG_STORE_AGENT_TRAITS_H
#define THRONG_STORE_AGENT_TRAITS_H

#include "crowd/store/crowd.h"

/* The value that an agent of that id draws from the traits, or the default. */
float crowd_draw_trait(const Crowd *crowd, const Traits *traits, ThrongAgentId id, ThrongTraitKey key);

/* The agent's own value of any trait. */
static inline float agent_trait(const Crowd *crowd, int32_t slot, ThrongTraitKey key)
{
    const Agent *agent = &crowd->agents[slot];
    if ((int32_t)key < KEPT_TRAITS) return agent->numbers[key];
    return crowd_draw_trait(crowd, &agent->profile->traits, crowd_id(crowd, slot), key);
}

/* Its usual pace, as a multiple of its `speed`. */
float agent_usual_pace(const Crowd *crowd, int32_t slot);
/* Makes it walk at that many times its usual pace. Returns whether it needs crowd_refresh. */
bool agent_set_pace(Crowd *crowd, int32_t slot, float factor);

#endif
