/* Beginning and ending a wait at a gate, on the calling thread. */
#ifndef THRONG_ORDERS_GATE_WAITS_H
#define THRONG_ORDERS_GATE_WAITS_H

#include "motion/following/gate_watch.h"

/* Acts on RESULT_GATE. */
void gate_wait_review(Crowd *crowd, int32_t slot);
/* For one whose squad or group waits at that gate. It holds for a moment, so they call it on each step. */
void gate_wait_along(Crowd *crowd, int32_t slot, int32_t gate);

/* For a world whose cache was skipped: those who waited do so at the nearest gate, with no event. */
void gate_waits_resume(Crowd *crowd);

#endif
