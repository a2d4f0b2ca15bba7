/* An agent's entry in whichever store holds it: the columns, the background or the flyers. */
#ifndef THRONG_STORE_ENTRIES_H
#define THRONG_STORE_ENTRIES_H

#include "crowd/store/crowd.h"

typedef struct AgentMotion {
    Vec2 position, velocity;
    float heading, stride;
} AgentMotion;

AgentMotion crowd_motion(const Crowd *crowd, int32_t slot);

/* Store an agent that is in neither the columns nor the background. A lane then needs crowd_refresh. */
int32_t crowd_open_index(Crowd *crowd, int32_t slot, const AgentMotion *motion);
void crowd_open_segment(Crowd *crowd, int32_t slot, const AgentMotion *motion);
/* Takes the agent out of whichever store holds it. */
void crowd_close_entry(Crowd *crowd, int32_t slot);
/* Copies the record's numbers and profile to where the passes read them. */
void crowd_refresh(Crowd *crowd, int32_t slot);
/* The part of that which fills a lane's speed and response. */
void crowd_set_pace(const Crowd *crowd, int32_t slot);
/* Has its next aim look at its record, and not just at its field. */
void crowd_wake(Crowd *crowd, int32_t slot);
/* Puts the agent there at once. */
void crowd_relocate(Crowd *crowd, int32_t slot, Vec2 to);
/* Stops it dead. */
void crowd_halt(Crowd *crowd, int32_t slot);

#endif
