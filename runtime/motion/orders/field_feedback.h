/* Tells the fields what they want to know of the crowd, a little on each tick, and nothing unless they ask. */
#ifndef THRONG_ORDERS_FIELD_FEEDBACK_H
#define THRONG_ORDERS_FIELD_FEEDBACK_H

#include "motion/orders/orders.h"

/* On the calling thread, after fields_plan. */
void field_feedback_give(Orders *orders);

#endif
