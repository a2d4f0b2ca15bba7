/* Works out one agent's steering between ticks, changing nothing. */
#ifndef THRONG_DEBUG_INTENT_H
#define THRONG_DEBUG_INTENT_H

#include "motion/steering/mover.h"

/* False for an agent that steering does not move. */
bool find_mover(ThrongWorld *world, int32_t slot, Mover *out_mover);

/* As of its last decision, in m/s: the velocity that it would take alone, and what avoiding others adds to that. */
typedef struct Intent {
    Vec2 preferred, dodge;
} Intent;

Intent intent_of(const Crowd *crowd, int32_t slot);

#endif
