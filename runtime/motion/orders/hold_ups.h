/* What a walker does about being held up: the longer it lasts, the more. */
#ifndef THRONG_ORDERS_HOLD_UPS_H
#define THRONG_ORDERS_HOLD_UPS_H

#include "motion/orders/orders.h"

/* On the calling thread, for RESULT_REVIEW. That comes once a second for as long as a hold-up lasts. */
void review_progress(Orders *orders, int32_t slot);

#endif
