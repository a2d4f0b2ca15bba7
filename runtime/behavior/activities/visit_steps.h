/* Takes a visit through its stages: approach, wait in the queue, walk up, use the goal, make way. */
#ifndef THRONG_ACTIVITIES_VISIT_STEPS_H
#define THRONG_ACTIVITIES_VISIT_STEPS_H

#include "behavior/activities/activity.h"

void visit_go_on(Activities *activities, Person *person);

void departure_go_on(Activities *activities, Person *person);

#endif
