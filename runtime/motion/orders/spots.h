/* Where to stand in a goal, so that those who share it spread out instead of clumping at its nearest corner. */
#ifndef THRONG_ORDERS_SPOTS_H
#define THRONG_ORDERS_SPOTS_H

#include "motion/orders/orders.h"

/* Those that return false have left `out_spot` alone. */

/* Evenly over the whole region, in sight or not. */
bool spot_find_anywhere(Crowd *crowd, int32_t slot, const Region *region, Vec2 *out_spot);
/* For someone near the region: in sight on it or, when it is full, beside it. */
bool spot_find_in_sight(Crowd *crowd, int32_t slot, const Region *region, Vec2 *out_spot);
/* For someone whose turn it is: on the region if that can be done at all, however tightly. */
Vec2 spot_for_user(Crowd *crowd, int32_t slot, const Region *region);

/* As near as can be to a point, and clear of the goal and its queue. */
bool spot_find_aside(Crowd *crowd, int32_t slot, const Name *goal, Vec2 near, Vec2 *out_spot);
/* Likewise clear, in the crowd that waits around a point: as far in as there is room, and roughly on its own side. */
bool spot_find_for_waiting(Crowd *crowd, int32_t slot, const Name *goal, Vec2 center, Vec2 *out_spot);
/* Next to a companion, and on the region, which may be NULL, if that can be done. */
bool spot_find_beside(Crowd *crowd, int32_t slot, const Region *region, Vec2 companion, Vec2 *out_spot);
/* In the foremost row of onlookers that has room. */
bool spot_find_in_ring(Crowd *crowd, int32_t slot, Vec2 center, float ring, Vec2 *out_spot);

/* Whether the agent fits there, and can walk straight to it from a point. */
bool spot_is_walkable(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 spot);
/* Whether nobody but those of a group stands there, or is about to. */
bool spot_is_free(Crowd *crowd, const int32_t *group, int32_t count, Vec2 spot);

/* Has an agent that stands at its goal look at the wall beside it, or else at the goal's middle. */
void spot_face_the_counter(Crowd *crowd, int32_t slot);

#endif
