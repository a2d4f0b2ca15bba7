/* Reports agents' positions and traffic to the fields that ask for them, a share on each tick. */
#ifndef THRONG_ORDERS_FIELD_FEEDBACK_H
#define THRONG_ORDERS_FIELD_FEEDBACK_H

#include "motion/orders/orders.h"

/* On the calling thread, after fields_plan. */
void field_feedback_give(Orders *orders);

#endif
