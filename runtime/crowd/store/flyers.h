/* The entries of flying agents, which count in no tier and which crowd_visit leaves out. */
#ifndef THRONG_STORE_FLYERS_H
#define THRONG_STORE_FLYERS_H

#include "crowd/store/crowd.h"

/* These are for one who is in the air. */
void flyer_refresh(Crowd *crowd, int32_t slot);
void flyer_relocate(Crowd *crowd, int32_t slot, Vec2 to);
void flyer_forget(Crowd *crowd, int32_t slot);

/* Whoever an obstacle has appeared around, or the level's edge has passed, is put clear. There must be flyers. */
void flyers_follow_level(Crowd *crowd);
/* After the middle of a tick: shows the new poses, and appends the ids of those with an order result. */
void flyers_publish(Crowd *crowd);

static inline int32_t flyer_index(const Crowd *crowd, int32_t slot) { return crowd->entries[slot] - FIRST_FLYER; }

#endif
