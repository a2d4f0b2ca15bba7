/* The ways in which an activity moves someone whom it leads. */
#ifndef THRONG_ACTIVITIES_LEADING_H
#define THRONG_ACTIVITIES_LEADING_H

#include "behavior/activities/activity.h"

/* Has it go to the spot and stand there, under its present order if it can. Repeating this costs little. */
void person_lead(Activities *activities, Person *person, Vec2 spot);
/* Has it walk straight to the spot, and never costs it its order. False when memory runs out. */
bool person_step(Activities *activities, Person *person, Vec2 spot);
/* Has it stand where it is, or on the spot that it has all but reached. */
void person_pause(Crowd *crowd, Person *person);
/* Lets it go on with its order. */
void person_release(Activities *activities, Person *person);

void person_look_at(Crowd *crowd, const Person *person, Vec2 point);

void person_set_pace(Crowd *crowd, Person *person, float pace);
/* Whether the straight line to the spot is its best way there. */
bool person_sees(const Crowd *crowd, const Person *person, Vec2 spot);
/* Within reach and in sight; the point may lie on a wall. */
bool person_is_near(const Crowd *crowd, const Person *person, Vec2 point, float reach);

#endif
