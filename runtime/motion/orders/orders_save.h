/* The orders' part of a snapshot, after the agents' records. */
#ifndef THRONG_ORDERS_ORDERS_SAVE_H
#define THRONG_ORDERS_ORDERS_SAVE_H

#include "motion/orders/orders.h"
#include "nav/routes/routes_save.h"

void orders_archive(Archive *archive, Orders *orders, const SavedRoutes *routes);

#endif
