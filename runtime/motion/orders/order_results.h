/* Acts on an order's result, as far as that concerns the order alone; activities/dispatch.h does the rest. */
#ifndef THRONG_ORDERS_ORDER_RESULTS_H
#define THRONG_ORDERS_ORDER_RESULTS_H

#include "motion/orders/orders.h"

/* What is left for the caller to decide. */
typedef enum OrderOutcome {
    OUTCOME_NONE,
    OUTCOME_NEAR_GOAL,
    OUTCOME_ARRIVED,
    OUTCOME_AT_EXIT,
    OUTCOME_FAILED,
    OUTCOME_TARGET_GONE,
    OUTCOME_WAKE
} OrderOutcome;

OrderOutcome order_take_result(Orders *orders, int32_t slot);

#endif
