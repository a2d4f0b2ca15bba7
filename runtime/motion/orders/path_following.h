/* The aim pass: the velocity that each agent would take if it were alone. */
#ifndef THRONG_ORDERS_PATH_FOLLOWING_H
#define THRONG_ORDERS_PATH_FOLLOWING_H

#include "crowd/defs/model.h"
#include "crowd/store/crowd.h"

/* Lanes that go through each stage together, so that their cache misses overlap. */
enum { AIM_STRETCH = MOST_CLEARANCES };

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

typedef struct Aim {
    Vec2 wish;
    OrderResult news;
    bool steady; /* it is far from a fixed point, and the way there changes slowly */
    bool plain;  /* until it stalls or nears its goal, its field says all there is to say */
} Aim;

WIDE_DECLARE(RowPass, aim_row);
/* For those whom it cannot aim from the columns alone. */
OrderResult aim_lane(const Crowd *crowd, int32_t lane, bool on_turn);
/* For those whom it can, when they are near a wall or have just been in a narrow passage. It uses the list up. */
void aim_review_ranks(const Crowd *crowd, int32_t *lanes, int32_t count);
/* For a plain walker whose cell has no heading. False when it needs aim_lane after all. */
bool aim_by_field_alone(const Crowd *crowd, int32_t lane);
/* The steering steps for which the aim of someone who stands will not change unless they are shoved or woken. */
int32_t aim_nap(const Crowd *crowd, const Walker *walker);

/* Of the agent's record these change only what no other agent's aim reads. The first picks among the rest. */
Aim aim_agent(const Crowd *crowd, const Walker *walker);
Aim aim_walking(const Crowd *crowd, const Walker *walker);
Aim aim_standing(const Crowd *crowd, const Walker *walker);
Aim aim_along_path(const Crowd *crowd, const Walker *walker);

/* The way changes slowly, so the mid tier may keep a wish for two steps, unless steering would mix into it twice. */
static inline bool aim_may_keep_wishes(const Crowd *crowd)
{
    return !crowd->steering.uses && !crowd->steering.pushed && crowd->tiers.mid_ticks == STEER_TICKS;
}

/* A wish that only turns it toward what it looks at. */
Vec2 aim_gaze(const Crowd *crowd, const Walker *walker);

/* Picks where the agent joins its path, as its spot: the nearest point, or one past whatever blocks it. */
void aim_join_path(Crowd *crowd, int32_t slot, bool farther_on);

/* The speed from which the walker can stop in that distance. */
float aim_pace(const Walker *walker, float distance);

/* The point that the agent is making for: its target's as it is now, or where it joins its path. False if it follows
 * someone who is gone. */
static inline bool aim_point(const Crowd *crowd, const Agent *agent, Vec2 *out_point)
{
    const Place *place = &agent->order.target->place;
    const int32_t slot = place->type == PLACE_AGENT ? crowd_slot(crowd, place->agent) : 0;
    *out_point = place->type == PLACE_PATH ? agent->order.spot : place->point;
    if (slot) *out_point = crowd_position(crowd, slot);
    return slot || place->type != PLACE_AGENT;
}

/* Many who head for one point share a field, and the rest get a route each. Either way they keep to it. */
static inline bool aim_goes_by_field(const Agent *agent)
{
    enum { MANY = 16 };
    if (agent->order.field != NO_FIELD) return true;
    return !agent->order.follower && agent->tier != THRONG_TIER_HERO && agent->order.target->users >= MANY &&
           target_is_point(agent->order.target);
}

/* The radius of the disc that all who were sent to a point target would fill. */
float aim_crowd_radius(const Crowd *crowd, const Walker *walker);

#endif
