/* The aim pass: the velocity that each agent would take if it were alone. */
#ifndef THRONG_CROWD_AIM_H
#define THRONG_CROWD_AIM_H

#include "crowd/crowd.h"

/* m: how far a followed agent may move before the field to it is made anew. */
#define FIELD_DRIFT 2.0F

/* An agent as the aim pass sees it. */
typedef struct Walker {
    Agent *agent;
    int32_t slot;
    Vec2 position, velocity;
    float radius, speed, stall;
} Walker;

typedef struct Aim {
    Vec2 wish;
    News news;
    bool plain; /* until it stalls or nears its goal, its field says all there is to say */
} Aim;

RowPass aim_row;

/* Of the agent's record these change only what no other agent's aim reads. */
Aim aim_walking(const Crowd *crowd, const Walker *walker);
Aim aim_standing(const Crowd *crowd, const Walker *walker);

/* Where a point or agent target is now. False if the agent is gone. */
static inline bool aim_point(const Crowd *crowd, const Target *target, Vec2 *out_point)
{
    const int32_t slot = target->place.type == PLACE_AGENT ? crowd_slot(crowd, target->place.agent) : 0;
    *out_point = slot ? crowd_position(crowd, slot) : target->place.point;
    return slot || target->place.type == PLACE_POINT;
}

/* How near its point or agent target a walker has to come, centre to centre. */
float aim_reach(const Crowd *crowd, const Walker *walker);
/* The radius of the disc that all who were sent to a point target would fill. */
float aim_crowd_radius(const Crowd *crowd, const Walker *walker);

#endif
