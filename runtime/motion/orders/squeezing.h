/* The way out of a head-on lock: a walker's contacts soften for a moment, and it squeezes past. */
#ifndef THRONG_ORDERS_SQUEEZING_H
#define THRONG_ORDERS_SQUEEZING_H

#include "motion/orders/making_way.h"

/* For the walker whose lane that is, at each review while it is held up. The move pass stiffens it again. */
void squeeze_if_locked(Crowd *crowd, const Lane *lane);

#endif
