/* Acts on the results that concern the end of an order: arriving, and reaching or losing a spot. */
#ifndef THRONG_ORDERS_ARRIVALS_H
#define THRONG_ORDERS_ARRIVALS_H

#include "motion/orders/orders.h"

/* Reports it. One who has no spot yet asks for one, if it may be in the way. */
void order_arrive(Crowd *crowd, int32_t slot);

/* These two return whether it has arrived by that. Out of range it waits for room; outside a shape it has arrived once
 * that is full, and about a point once it has stopped. */
bool order_reach_spot(Crowd *crowd, int32_t slot, bool has_spot);
bool order_lose_spot(Orders *orders, int32_t slot);

/* Where it stands becomes its spot. */
void order_come_to_rest(Orders *orders, int32_t slot);
/* For a spot to which there is no way. The target itself may yet be within reach. */
void order_refuse_spot(Orders *orders, int32_t slot);

#endif
