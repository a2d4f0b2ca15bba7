/* What path following knows of one agent, and what it decides for it. */
#ifndef THRONG_FOLLOWING_WALKER_H
#define THRONG_FOLLOWING_WALKER_H

#include "crowd/store/crowd.h"

/* m: how far a followed agent may move before the field to it is made anew. */
#define FIELD_DRIFT 2.0F
/* m: nearer than this, it stands on a point. */
#define ON_THE_SPOT 0.15F

/* An agent as path following sees it. */
typedef struct Walker {
    Agent *agent;
    int32_t slot;
    Vec2 position, velocity;
    float radius, speed, stall;
    float segment_seconds; /* of a background agent */
    int32_t steps_skipped; /* since it last decided, at most */
} Walker;

/* The result of path following for one agent. */
typedef struct Decision {
    Vec2 preferred; /* velocity, in m/s */
    OrderResult result;
    bool steady;          /* it is far from its point, and the way there changes slowly */
    bool plain;           /* its field alone can guide it, until it stalls or nears its goal */
    float steady_seconds; /* for which a steady one is known to need no new look; often 0 */
    float straight;       /* m that its way is known not to turn for */
} Decision;

/* Where someone in a lift or a jump will get off, or else where they are. */
Vec2 rider_exit(const Crowd *crowd, int32_t slot);

/* Where to look for someone. No way leads into a lift or a jump. */
static inline Vec2 sought_position(const Crowd *crowd, int32_t slot)
{
    return crowd->agents[slot].ride_control == CONTROL_STANDS ? rider_exit(crowd, slot) : crowd_position(crowd, slot);
}

/* The point that the agent is making for: its spot, the middle of its target as that is now, or where it joins its
 * path. False if it follows someone who is gone. */
static inline bool order_point(const Crowd *crowd, const Agent *agent, Vec2 *out_point)
{
    const Order *order = &agent->order;
    const int32_t slot = order->verb == VERB_CHASE ? crowd_slot(crowd, order->target->place.agent) : 0;
    *out_point = order->verb == VERB_WALK_PATH || order_is_dealt(order) ? order->spot : order->target->place.point;
    if (target_has_region(order->target) && !order_is_dealt(order))
        *out_point = box_center(region_bounds(order->target->region));
    if (slot && !order_is_dealt(order)) *out_point = sought_position(crowd, slot);
    return slot || order->verb != VERB_CHASE;
}

/* For a point that order_point has found. */
static inline Vec2 order_point_velocity(const Crowd *crowd, const Order *order)
{
    const bool moves = order->verb == VERB_CHASE && !order_is_dealt(order);
    return moves ? crowd_velocity(crowd, id_slot(order->target->place.agent)) : vec(0, 0);
}

/* Many who head for one point share a field or a route, and the rest get a route each. Either way they keep to it. */
bool goes_by_field(const Crowd *crowd, const Agent *agent);
bool shares_route(const Crowd *crowd, const Agent *agent);

/* Whether a field that ends at one point will do for a target that is now at another. From afar, the ways to two
 * points in sight of each other are much the same. */
bool field_end_serves(const Level *level, Vec2 end, Vec2 target, Vec2 from, int32_t chasers);

/* Whether something that it does once in so many steps is due, or has fallen due since it last decided. */
static inline bool walker_is_due(const Walker *walker, int32_t steps)
{
    return (walker->agent->order.steps + walker->slot) % steps <= walker->steps_skipped;
}

static inline OwnLine own_line(const Crowd *crowd, int32_t slot, float radius)
{
    return (OwnLine){(uint32_t)slot, (uint32_t)crowd->tick, .radius = radius};
}

/* The speed from which the walker can stop in that distance. */
float braking_speed(const Walker *walker, float distance);

/* The velocity that closes on a point in sight, or on an agent by leading it, and stops `reach` short. */
Vec2 closing_velocity(const Crowd *crowd, const Walker *walker, Vec2 offset, float reach);
/* The speed for the last `distance` of a way, which ends in that direction. */
float closing_speed(const Crowd *crowd, const Walker *walker, Vec2 direction, float distance);

/* How near its target an agent has to come, from its centre. */
float arrival_distance(const Crowd *crowd, const Agent *agent);
/* Of the ground that it takes in a crowd that stands: its own, and the room that its kind keeps to others. */
float standing_radius(const Agent *agent);
/* The radius of the disc that so many would fill round its point target, and that of all who were sent there. */
float radius_of_crowd(const Crowd *crowd, const Walker *walker, int32_t count);
float gathering_radius(const Crowd *crowd, const Walker *walker);

/* Whether steering behaviours alone move it. With a routine, flocking is only a manner of walking, so a stopped agent
 * stands. */
static inline bool agent_roams(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Traits *traits = &agent->profile->traits;
    const uint32_t idle = PASSIVE_BITS | (traits->routine ? FLOCKING_BITS : 0);
    return agent->order.phase == PHASE_IDLE &&
           ((traits->steering && (traits->steering->uses & ~idle)) || is_pushed(&crowd->pushes, slot));
}

/* Whether new steering takes over from the agent's order: one that is over, and that nothing is going to follow. */
static inline bool steering_ends_order(const Agent *agent)
{
    const Steering *steering = agent->profile->traits.steering;
    return agent->order.phase == PHASE_HOLDING && !(agent_is_on_routine(agent) && agent->profile->traits.routine) &&
           agent->order.target && agent->order.verb != VERB_CHASE && steering &&
           (steering->uses & ~(PASSIVE_BITS | URGENT_BITS));
}

#endif
