/* The steps of an order that orders.c, which gives it, shares with news.c, which sees it through. */
#ifndef THRONG_ORDERS_ORDER_STEPS_H
#define THRONG_ORDERS_ORDER_STEPS_H

#include "motion/orders/orders.h"

void order_set_off(Crowd *crowd, int32_t slot);
void order_find_field(Crowd *crowd, int32_t slot);
void order_find_route(Crowd *crowd, int32_t slot);
void order_lose_target(Crowd *crowd, int32_t slot);

#endif
