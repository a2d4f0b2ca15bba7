/* Choosing among doors by the wait. All of this runs on the calling thread. */
#ifndef THRONG_ORDERS_DOOR_CHOICE_H
#define THRONG_ORDERS_DOOR_CHOICE_H

#include "motion/orders/orders.h"

/* At the end of a tick. Now and then it picks someone who is slowed, and if that is by a queue at a door, sends those
 * about who would be through sooner to the other doors in sight. So its cost does not grow with the crowd. */
void door_choice_tick(Orders *orders);

#endif
