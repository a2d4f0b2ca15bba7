/* An agent's entry in whichever store holds it: the columns, the background or the flyers. */
#ifndef THRONG_STORE_ENTRIES_H
#define THRONG_STORE_ENTRIES_H

#include "crowd/store/crowd.h"

typedef struct AgentMotion {
    Vec2 position, velocity;
    float heading, stride;
} AgentMotion;

AgentMotion crowd_motion(const Crowd *crowd, int32_t slot);
/* Begins to fetch what the background holds of the agent. This reads its entry, which is best fetched well before. */
void crowd_prefetch_segment(const Crowd *crowd, int32_t slot);

/* These two store an agent that is in no store. One put in the columns then needs crowd_refresh. */
int32_t crowd_open_index(Crowd *crowd, int32_t slot, const AgentMotion *motion);
void crowd_open_segment(Crowd *crowd, int32_t slot, const AgentMotion *motion);
/* Just before a sort: adds a stand-in that others avoid, and returns its index. It lasts until the next sort. */
int32_t crowd_open_proxy(Crowd *crowd, Vec2 at, Vec2 velocity, float radius);

/* Takes the agent out of whichever store holds it. */
void crowd_close_entry(Crowd *crowd, int32_t slot);
/* Copies the record's numbers and profile to where the passes read them. */
void crowd_refresh(Crowd *crowd, int32_t slot);
/* The part of that which fills the `speed` and `response` columns. */
void crowd_set_pace(const Crowd *crowd, int32_t slot);
/* Makes path following read its record next time, and not just its field. */
void crowd_wake(Crowd *crowd, int32_t slot);
/* Puts the agent there at once. */
void crowd_relocate(Crowd *crowd, int32_t slot, Vec2 to);
/* Sets its velocity to zero. */
void crowd_halt(Crowd *crowd, int32_t slot);

#endif
