/* Planning again, with bodies, parked crowds and jams as costs. All of this runs on the calling thread. */
#ifndef THRONG_ORDERS_DETOURS_H
#define THRONG_ORDERS_DETOURS_H

#include "motion/orders/orders.h"

/* Asks for a detour. False if the walker has asked lately, has to wait its turn, or has little to go round. */
bool detour_request(Orders *orders, int32_t slot);
void detour_drop(Orders *orders, int32_t slot);

#endif
