/* Giving orders, and finding them their fields and routes. All of this runs on the calling thread. */
#ifndef THRONG_ORDERS_ORDERS_H
#define THRONG_ORDERS_ORDERS_H

#include "motion/orders/spot_dealing.h"

/* What is kept of a partial order that has found no way. */
typedef struct CutOff {
    ThrongAgentId agent; /* 0 once it is over */
    Target *wanted;
    float within;
    Vec2 wanted_at;   /* where that was, when it was last looked into */
    uint32_t tick;    /* of that */
    uint16_t changes; /* the level's count then */
    bool answered;    /* those three are of an answer */
    bool has_way;     /* the answer was a way that the order itself had not found */
    bool alone;       /* it has found no way to the place that another's answer gave */
} CutOff;

/* A request on behalf of one who is cut off, and of those like it. */
typedef struct CutOffProbe {
    ThrongAgentId agent;
    RouteId route;
    Vec2 wanted_at;
    uint16_t changes;
    bool nearest_only; /* there has turned out to be no way */
    bool on_own_floor; /* nor any to the floor of the target */
} CutOffProbe;

typedef struct CutOffs {
    ARRAY(CutOff) list;
    ARRAY(int32_t) by_slot; /* places in the list, counted from 1 */
    ARRAY(CutOffProbe) probes;
} CutOffs;

typedef struct Orders {
    Crowd *crowd;
    Fields *fields; /* the world's */
    Routes *routes; /* likewise */
    Targets targets;
    RouteFollowers followers;
    bool solve_at_once; /* the next tick solves every field and route that waits, as a first tick does */
    SpotDealer dealer;
    int32_t last_detour; /* the slot of the one who last asked for one */
    CutOffs cut_offs;
} Orders;

/* NULL unless its order is cut off. */
static inline CutOff *order_cut_off(const Orders *orders, int32_t slot)
{
    const CutOffs *cut_offs = &orders->cut_offs;
    return orders->crowd->agents[slot].order.cut_off ? &cut_offs->list.items[cut_offs->by_slot.items[slot] - 1] : NULL;
}

/* What it was sent to, or NULL. */
static inline const Target *order_wanted_target(const Orders *orders, int32_t slot)
{
    const CutOff *cut_off = order_cut_off(orders, slot);
    return cut_off ? cut_off->wanted : orders->crowd->agents[slot].order.target;
}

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

/* As fields_crossing_ahead, by whatever means it is finding its way. */
bool order_crossing_ahead(const Orders *orders, int32_t slot, float reach, Vec2 out_ends[2]);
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
/* For one who is on its way to a point. */
void order_change_to_field(Orders *orders, int32_t slot);

/* At the end of a tick, once the results have been acted on. */
void orders_deal_spots(Orders *orders);

/* Before the first tick: asks for the fields that points out of sight will need, so that they are solved at once. */
void orders_prepare(Orders *orders);

#endif
