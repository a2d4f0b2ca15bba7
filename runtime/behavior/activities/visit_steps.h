/* Takes a visit through its stages: approach, wait in the queue, walk up, use the goal, make way. */
#ifndef THRONG_ACTIVITIES_VISIT_STEPS_H
#define THRONG_ACTIVITIES_VISIT_STEPS_H

#include "behavior/activities/activity.h"

/* Each is one steering step, for an agent that has a visit or is vacating a goal. */
void visit_step(Activities *activities, Activity *activity);
void vacating_step(Activities *activities, Activity *activity);
/* For any record, when goals have changed. */
void visit_follow_goal(Activities *activities, Activity *activity);

#endif
