/* Deals spots to those who share a target, and again as they come and go. */
#ifndef THRONG_ORDERS_SPOT_DEALING_H
#define THRONG_ORDERS_SPOT_DEALING_H

#include "motion/orders/spot_matching.h"

void spot_dealer_free(SpotDealer *dealer, Memory *memory);

/* At the end of a tick: deals for each target whose claims have changed, and whose turn it is. */
void spots_deal(SpotDealer *dealer, Crowd *crowd, const Targets *targets, const Fields *fields);

#endif
