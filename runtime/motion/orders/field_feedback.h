/* Reports agents' positions and traffic to the fields that ask for them, a share on each tick. */
#ifndef THRONG_ORDERS_FIELD_FEEDBACK_H
#define THRONG_ORDERS_FIELD_FEEDBACK_H

#include "motion/orders/orders.h"

/* On the calling thread: the first after fields_plan, and the second after fields_publish. */
void field_feedback_count_traffic(Orders *orders);
void field_feedback_report_positions(Orders *orders);

#endif
