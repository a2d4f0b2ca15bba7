/* The way out of a scare's reach, for those who have no straight one. */
#ifndef THRONG_ORDERS_ESCAPE_H
#define THRONG_ORDERS_ESCAPE_H

#include "motion/orders/orders.h"

/* The open ground on a ring at least `far` from the danger. Those who flee much the same get equal regions, and so
 * share a field. NULL if there is no such ground, or memory runs out. */
Region *escape_ring(const Crowd *crowd, Vec2 danger, float far, float radius);

/* False if the way leads at the danger or close by it, and ends little farther from it than the wall behind. */
bool escape_is_worth_it(const Orders *orders, int32_t slot, Vec2 danger, float far);

/* Has a walker whose field leads close by the danger pass it at a distance. False if there is no room for that. */
bool escape_skirt(const Orders *orders, int32_t slot, Vec2 danger, float far);

#endif
