/* The inner workings of tiers.h. */
#ifndef THRONG_TIERS_TIER_MOVES_H
#define THRONG_TIERS_TIER_MOVES_H

#include "crowd/tiers/tiers.h"

/* AUTO for one whom reviews may move. */
static inline ThrongTier tier_fixed_for(const Agent *agent)
{
    if (agent->pinned || agent->wanted_tier == THRONG_TIER_HERO) return THRONG_TIER_HERO;
    return agent->mid_holds ? THRONG_TIER_MID : (ThrongTier)agent->wanted_tier;
}

static inline bool tier_is_free_mid(const Agent *agent)
{
    return !agent->body && agent->tier == THRONG_TIER_MID && tier_fixed_for(agent) == THRONG_TIER_AUTO;
}

/* Take the agent into the counts and out of them, around any change to its tier, its tenure or what fixes its tier. */
void tier_enroll(Crowd *crowd, int32_t slot);
void tier_unenroll(Crowd *crowd, int32_t slot);

/* Reports an event. False, and no change, when memory runs out. */
bool tier_move(Crowd *crowd, int32_t slot, ThrongTier to);

#endif
