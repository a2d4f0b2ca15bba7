/* Tracks who is in contact with which body, for the touched event, while it is listened for. */
#ifndef THRONG_STEP_TOUCHES_H
#define THRONG_STEP_TOUCHES_H

#include "crowd/store/crowd.h"

typedef struct TouchingPair {
    ThrongAgentId agent, body;
} TouchingPair;

typedef struct Touches {
    ARRAY(TouchingPair) pairs; /* by agent */
    ARRAY(uint64_t) keys;      /* scratch */
} Touches;

/* Reports the pairs that have come into contact since the last tick, in their order. */
void touches_tick(Touches *touches, Crowd *crowd);
void touches_free(Touches *touches, Memory *memory);

#endif
