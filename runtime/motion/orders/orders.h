/* Giving orders, and finding them their fields and routes. All of this runs on the calling thread. */
#ifndef THRONG_ORDERS_ORDERS_H
#define THRONG_ORDERS_ORDERS_H

#include "motion/orders/spot_dealing.h"

typedef struct Orders {
    Crowd *crowd;
    Fields *fields; /* the world's */
    Routes *routes; /* likewise */
    Targets targets;
    RouteFollowers followers;
    bool solve_at_once; /* the next tick solves every field and route that waits, as a first tick does */
    SpotDealer dealer;
    int32_t last_detour; /* the slot of the one who last asked for one */
} Orders;

void orders_free(Orders *orders);

/* What an order needs, taken before the order is given so that giving it cannot fail. */
typedef struct OrderResources {
    Target *target;
    FieldId field;
} OrderResources;

/* False when memory runs out. */
bool order_acquire(Orders *orders, const Place *place, const Profile *profile, float radius,
                   OrderResources *out_resources);
void order_release(Orders *orders, const OrderResources *resources);

/* Sends the agent to the place; one sent to exits is removed there. False, and no change, when memory runs out. */
bool order_go(Orders *orders, int32_t slot, const Place *place, float within);
void order_stop(Orders *orders, int32_t slot);

/* Lets go of the target and its field. */
void order_drop(Orders *orders, int32_t slot);

/* These two begin a phase, under the order that the agent has. */
void order_walk(Crowd *crowd, int32_t slot, OrderPhase phase, OrderMeans means);
void order_stand(Crowd *crowd, int32_t slot, OrderPhase phase, bool has_spot);
/* These two keep the order, and send no event: for an activity that leads the agent for a while. */
void order_walk_to_spot(Crowd *crowd, int32_t slot, Vec2 spot);
void order_stand_on(Crowd *crowd, int32_t slot, Vec2 spot, OrderPhase phase);

/* Whether the agent has arrived under an order that the host gives anew on every frame, which then changes nothing. */
bool order_is_repeated_at_target(const Crowd *crowd, int32_t slot, const Place *place, float within);

/* For when the agent may have another radius, or other areas to walk in. */
void order_update_traits(Orders *orders, int32_t slot, float old_radius, bool other_areas);

/* For when the agent has been put somewhere else. */
void order_after_teleport(Crowd *crowd, int32_t slot);

/* For when the shape of its target may have changed. The target must still have one. */
void order_follow_region(Orders *orders, int32_t slot);

/* Starts toward the target that it has. */
void order_set_off(Crowd *crowd, int32_t slot);
/* Without memory these do nothing, and the agent will ask again. */
void order_find_field(Orders *orders, int32_t slot);
/* Has its field, if it has one, reach to where it is. */
void order_ask_the_way(Orders *orders, int32_t slot);
void order_find_route(Orders *orders, int32_t slot);

/* At the end of a tick, once the results have been acted on. */
void orders_deal_spots(Orders *orders);

/* Before the first tick: asks for the fields that points out of sight will need, so that they are solved at once. */
void orders_prepare(Orders *orders);

#endif
