/* The orders' part of a snapshot, after the agents' records. */
#ifndef THRONG_ORDERS_ORDERS_SAVE_H
#define THRONG_ORDERS_ORDERS_SAVE_H

#include "motion/orders/orders.h"
#include "nav/routes/routes_save.h"

/* For the cache: each agent's field and route. */
void orders_archive(Archive *archive, Orders *orders, const SavedRoutes *routes);
/* In place of that. It changes no phase, and reports nothing. Memory that it could not get shows in `refused`. */
void orders_ask_again(Orders *orders);

/* After the state has been loaded, with the cache or without. */
void orders_restore_spot_claims(Archive *archive, Crowd *crowd);

/* The state of the partial orders that have found no way, once the agents are in. */
void cut_offs_archive(Archive *archive, Orders *orders);

#endif
