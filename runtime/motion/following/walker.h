/* What path following knows of one agent, and what it decides for it. */
#ifndef THRONG_FOLLOWING_WALKER_H
#define THRONG_FOLLOWING_WALKER_H

#include "crowd/store/crowd.h"

/* m: how far a followed agent may move before the field to it is made anew. */
#define FIELD_DRIFT 2.0F

/* An agent as the aim pass sees it. */
typedef struct Walker {
    Agent *agent;
    int32_t slot;
    Vec2 position, velocity;
    float radius, speed, stall;
    float segment_seconds; /* of a stroller */
} Walker;

typedef struct Decision {
    Vec2 preferred;
    OrderResult result;
    bool steady; /* it is far from a fixed point, and the way there changes slowly */
    bool plain;  /* until it stalls or nears its goal, its field says all there is to say */
} Decision;

/* The point that the agent is making for: its target's as it is now, or where it joins its path. False if it follows
 * someone who is gone. */
static inline bool order_point(const Crowd *crowd, const Agent *agent, Vec2 *out_point)
{
    const Place *place = &agent->order.target->place;
    const int32_t slot = place->type == PLACE_AGENT ? crowd_slot(crowd, place->agent) : 0;
    *out_point = place->type == PLACE_PATH ? agent->order.spot : place->point;
    if (slot) *out_point = crowd_position(crowd, slot);
    return slot || place->type != PLACE_AGENT;
}

/* Many who head for one point share a field, and the rest get a route each. Either way they keep to it. */
static inline bool goes_by_field(const Agent *agent)
{
    enum { MANY = 16 };
    if (agent->order.field != NO_FIELD) return true;
    return !agent->order.follower && agent->tier != THRONG_TIER_HERO && agent->order.target->users >= MANY &&
           target_is_point(agent->order.target);
}

/* The speed from which the walker can stop in that distance. */
float braking_speed(const Walker *walker, float distance);

/* How near its point or agent target a walker has to come, centre to centre. */
float arrival_distance(const Crowd *crowd, const Walker *walker);
/* The radius of the disc that all who were sent to a point target would fill. */
float gathering_radius(const Crowd *crowd, const Walker *walker);

/* m: nearer than this, it stands on a point. */
#define ON_THE_SPOT 0.15F

#endif
