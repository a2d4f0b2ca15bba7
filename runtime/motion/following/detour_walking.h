/* Walking a route round whatever had held the walker up, until its ordinary means can take over again. */
#ifndef THRONG_FOLLOWING_DETOUR_WALKING_H
#define THRONG_FOLLOWING_DETOUR_WALKING_H

#include "motion/following/following_pass.h"

/* And not for its target. One who walks a path has a spot at which to join it. */
static inline bool order_makes_for_spot(const Order *order)
{
    return order_is_approaching(order) || order_is_dealt(order) || order->verb == VERB_WALK_PATH;
}

/* Where its order ends, seen from a point. False if that is gone. */
bool order_destination(const Crowd *crowd, const Agent *agent, Vec2 from, Vec2 *out_point);

/* For a walker that has a detour. It amends the preferred velocity, and leaves arriving to the order. */
void follow_detour(const FollowingPass *pass, const Walker *walker, Decision *decision);

#endif
