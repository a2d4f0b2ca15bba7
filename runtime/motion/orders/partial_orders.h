/* Partial orders. One who finds no way is sent to the nearest place that it can get to, as if by an order of its own,
 * so it gathers, queues and takes turns like anyone else. Meanwhile its status is "unreachable", and routes are asked
 * for on its behalf whenever the level or its target changes. One answer serves all who are cut off alike. */
#ifndef THRONG_ORDERS_PARTIAL_ORDERS_H
#define THRONG_ORDERS_PARTIAL_ORDERS_H

#include "motion/orders/orders.h"

/* When its order has failed. Without memory it stays where it is, as under any other order. */
void partial_order_fail(Orders *orders, int32_t slot);

/* For an order from the host. Returns whether the agent is cut off from that place, or from one just beside it that it
 * was sent to a moment ago, and then takes the order in. */
bool partial_order_repeat(Orders *orders, int32_t slot, const Place *place, float within);

/* At the end of a tick. */
void partial_orders_tick(Orders *orders);

#endif
