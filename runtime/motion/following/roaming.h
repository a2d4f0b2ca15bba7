/* Who is moved by steering alone. */
#ifndef THRONG_FOLLOWING_ROAMING_H
#define THRONG_FOLLOWING_ROAMING_H

#include "crowd/store/crowd.h"

/* To someone with a routine, flocking is only a manner of walking: stopped, they stand. */
static inline bool agent_roams(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Traits *traits = &agent->profile->traits;
    const uint32_t idle = PASSIVE_BITS | (traits->routine ? FLOCKING_BITS : 0);
    return agent->order.phase == PHASE_IDLE &&
           ((traits->steering && (traits->steering->uses & ~idle)) || is_pushed(&crowd->pushes, slot));
}

/* Whether new steering takes over from the agent's order: one that is over, and that nothing is going to follow. */
static inline bool steering_ends_order(const Agent *agent)
{
    const Steering *steering = agent->profile->traits.steering;
    return agent->order.phase == PHASE_HOLDING && !(agent_is_on_routine(agent) && agent->profile->traits.routine) &&
           agent->order.target && agent->order.verb != VERB_FOLLOW && steering &&
           (steering->uses & ~(PASSIVE_BITS | URGENT_BITS));
}

#endif
