/* Moving one agent between tiers, with its position, velocity, heading and stride, and counting who is in each. */
#ifndef THRONG_TIERS_TIER_MOVES_H
#define THRONG_TIERS_TIER_MOVES_H

#include "crowd/store/crowd.h"

/* The tier that the agent has to be in, or AUTO if reviews may move it. */
static inline ThrongTier tier_fixed_for(const Agent *agent)
{
    if (agent->pinned || agent->wanted_tier == THRONG_TIER_HERO) return THRONG_TIER_HERO;
    return agent->mid_requests ? THRONG_TIER_MID : (ThrongTier)agent->wanted_tier;
}

static inline bool tier_is_auto_mid(const Agent *agent)
{
    return !agent->body && agent->tier == THRONG_TIER_MID && tier_fixed_for(agent) == THRONG_TIER_AUTO;
}

/* Call these two around any change to its tier, its hysteresis or what fixes its tier. */
void tier_add_to_counts(Crowd *crowd, int32_t slot);
void tier_remove_from_counts(Crowd *crowd, int32_t slot);

/* Reports an event. False, and no change, when memory runs out. */
bool tier_move(Crowd *crowd, int32_t slot, ThrongTier to);

/* Moves the agent to the tier that its pin, its wanted tier or a feature fixes, or leaves it to the next review.
 * A move that finds no memory waits for a later review too. */
void tier_follow_request(Crowd *crowd, int32_t slot);

void tier_set_wanted(Crowd *crowd, int32_t slot, ThrongTier wanted);

/* Keeps the agent out of the background, for a feature that needs it in the columns. Calls are counted. */
void tier_require_mid(Crowd *crowd, int32_t slot, bool required);

/* After this succeeds, that many agents can move to that tier without allocating. */
bool tiers_reserve(Crowd *crowd, int32_t count, ThrongTier to);

/* Fills the grid's `hero_lanes`. After the sort. */
void tiers_mark_heroes(Crowd *crowd);

void tiers_freeze(Crowd *crowd, ThrongTier tier, bool frozen);

#endif
