/* Stepping aside for a walker, and changing lanes. All of this runs on the calling thread. */
#ifndef THRONG_ORDERS_MAKING_WAY_H
#define THRONG_ORDERS_MAKING_WAY_H

#include "crowd/store/crowd.h"

/* The strip of ground that a walker is about to cover. */
typedef struct Lane {
    int32_t slot;
    Vec2 from, way; /* `way` is a unit vector, or zero for someone who is going nowhere */
    float radius, pace;
} Lane;

/* For an agent in the columns. */
Lane lane_of(const Crowd *crowd, int32_t slot);
/* Whether a body is in the lane, within `length` metres of touching the walker. */
bool lane_holds(const Lane *lane, Vec2 center, float radius, float length);

/* For a walker in the columns. */
bool goes_same_way(const Crowd *crowd, int32_t slot, const Lane *lane);

/* Whether it stays where it is, however the walker asks or pushes. */
bool is_fixed_for(const Crowd *crowd, int32_t slot, int32_t walker);

static inline bool is_much_smaller(const Agent *agent, const Agent *other)
{
    return 2 * agent_radius(agent) < agent_radius(other);
}

/* Has the agent stand clear of the lane for a while, or go back along it where there is no room. If the lane is one
 * `of_stream`, it goes as far as a wall nearby. */
void step_aside(Crowd *crowd, int32_t slot, const Lane *lane, bool of_stream);
/* Has one who stands move its spot clear of the point at which the lane ends. */
void give_up_spot(Crowd *crowd, int32_t slot, const Lane *lane, Vec2 end);
/* Has a walker leave the lane, and walk on. */
void move_over(Crowd *crowd, int32_t slot, const Lane *lane);
/* Moves a walker over to the nearest lane that is free for `length` metres. False if there is none. */
bool overtake(Crowd *crowd, const Lane *lane, float length);

/* Has a walker go by a point in sight, unless that takes longer than its walk there and so many seconds more. */
void go_by(Crowd *crowd, int32_t slot, Vec2 point, float spare_seconds);

/* For someone who has been pushed off their spot, or has stepped aside: keeps them aside while walkers come
 * by, and then sends them back. */
void keep_out_of_stream(Crowd *crowd, int32_t slot);

#endif
