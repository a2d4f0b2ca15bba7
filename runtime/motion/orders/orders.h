/* Orders, and what becomes of them. All of this runs on the calling thread. */
#ifndef THRONG_ORDERS_ORDERS_H
#define THRONG_ORDERS_ORDERS_H

#include "crowd/store/crowd.h"

/* What an order needs, taken before the order is given so that giving it cannot fail. */
typedef struct OrderHold {
    Target *target;
    FieldId field;
} OrderHold;

bool order_hold(Crowd *crowd, const Place *place, const Profile *profile, float radius, OrderHold *out_hold);
void order_unhold(Crowd *crowd, const OrderHold *hold);

/* Sends the agent to the place; one sent to exits is removed there. False, and no change, when memory runs out. */
bool order_go(Crowd *crowd, int32_t slot, const Place *place, float within);
void order_stop(Crowd *crowd, int32_t slot);
/* These two begin a phase, under the order that the agent has. */
void order_walk(Crowd *crowd, int32_t slot, OrderPhase phase, OrderMeans means);
void order_stand(Crowd *crowd, int32_t slot, OrderPhase phase, bool has_spot);
/* Lets go of the target and its field. */
void order_drop(Crowd *crowd, int32_t slot);

/* These two keep the order, and say nothing of it: for a feature that leads the agent for a while. */
void order_walk_to_spot(Crowd *crowd, int32_t slot, Vec2 spot);
void order_stand_on(Crowd *crowd, int32_t slot, Vec2 spot, OrderPhase phase);

/* Whether the agent has arrived under an order that the host gives anew on every frame, which then changes nothing. */
bool order_is_repeated_at_target(const Crowd *crowd, int32_t slot, const Place *place, float within);
/* For an order that is not the routine's, and suspends it. */
void order_from_outside(Crowd *crowd, int32_t slot, OrderSource source);

/* For when the agent's profile has changed, or `own` overrides some of its numbers. */
void order_follow_traits(Crowd *crowd, int32_t slot, const Traits *own, bool other_areas);
/* For when the agent has been put somewhere else. */
void order_after_jump(Crowd *crowd, int32_t slot);
/* For when goals or areas have changed. */
void orders_follow_names(Crowd *crowd);

/* Before the first tick: asks for the fields that points out of sight will need, so that they are solved at once. */
void orders_prepare(Crowd *crowd);

/* Acts on what this tick's aim pass found, in id order. */
void orders_hear_news(Crowd *crowd);

#endif
