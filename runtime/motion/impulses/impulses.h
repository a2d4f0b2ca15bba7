/* Impulses: knocks that carry agents along, on top of their own walking. Few have one at a time, so they are a list
 * that the calling thread goes through, and the passes know nothing of them. It works alike in all three stores. */
#ifndef THRONG_IMPULSES_IMPULSES_H
#define THRONG_IMPULSES_IMPULSES_H

#include "crowd/store/crowd.h"

/* `impulse` is the change of velocity of a mass of 1, in m/s. It needs knocks_reserve, and is not for a body. Returns
 * false for one who is frozen, and so takes none. */
bool impulse_give(Crowd *crowd, int32_t slot, Vec2 impulse);

typedef struct Blast {
    Vec2 center;
    float radius, speed; /* the impulse falls from that speed at the centre to 0 at the radius */
    int32_t spared;      /* a slot, or 0 */
} Blast;

/* Gives an outward impulse to those of the list who are within the radius, and returns how many took one. */
int32_t impulses_blast(Crowd *crowd, const Blast *blast, const int32_t *slots, int32_t count);

/* At the end of a tick: passes knocks on to those in their way, moves everybody who has one, and lets them fade. */
void impulses_tick(Crowd *crowd);

#endif
