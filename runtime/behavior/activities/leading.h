/* The ways in which an activity moves someone whom it leads. */
#ifndef THRONG_ACTIVITIES_LEADING_H
#define THRONG_ACTIVITIES_LEADING_H

#include "behavior/activities/activity.h"

/* Has it go to the spot and stand there, under its present order if it can. Repeating this costs little. */
void lead_to(Activities *activities, Activity *activity, Vec2 spot);
/* Has it walk straight to the spot, and never costs it its order. False when memory runs out. */
bool lead_straight_to(Activities *activities, Activity *activity, Vec2 spot);
/* Has it stand where it is, or on the spot that it has all but reached. */
void lead_pause(Crowd *crowd, Activity *activity);
/* Lets it go on with its order. */
void lead_release(Activities *activities, Activity *activity);

void lead_look_at(Crowd *crowd, const Activity *activity, Vec2 point);
/* As a multiple of its usual pace. */
void lead_set_pace(Crowd *crowd, Activity *activity, float pace);

/* Whether the straight line to the spot is its best way there. */
bool lead_sees(const Crowd *crowd, const Activity *activity, Vec2 spot);
/* Within reach and in sight; the point may lie on a wall. */
bool lead_is_near(const Crowd *crowd, const Activity *activity, Vec2 point, float reach);

#endif
