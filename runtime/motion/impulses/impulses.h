/* Impulses: knocks that carry agents along, on top of their own walking. Few have one at a time, so they are a list
 * that the calling thread goes through, and the passes know nothing of them. It works alike in all three stores. */
#ifndef THRONG_IMPULSES_IMPULSES_H
#define THRONG_IMPULSES_IMPULSES_H

#include "crowd/store/crowd.h"

/* `impulse` is the change of velocity of a mass of 1, in m/s. It needs knocks_reserve, and is not for a body. Returns
 * false for one who is frozen, and so takes none. */
bool impulse_give(Crowd *crowd, int32_t slot, Vec2 impulse);

/* At the end of a tick: passes knocks on to those in their way, moves everybody who has one, and lets them fade. */
void impulses_tick(Crowd *crowd);

#endif
