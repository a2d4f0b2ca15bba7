/* Routines: visit goals, linger at each, leave. */
#ifndef THRONG_ACTIVITIES_ROUTINE_H
#define THRONG_ACTIVITIES_ROUTINE_H

#include "behavior/activities/activity.h"

/* From the top. */
void routine_start(Activities *activities, int32_t slot);
/* To the next stop, or the exits; an agent without a routine stands. */
void routine_continue(Activities *activities, int32_t slot);
void routine_end_exploring(Activities *activities, int32_t slot);
/* For when the agent is near a stop: picks where it will stand. */
void routine_approach(Activities *activities, int32_t slot);
/* For when the agent has reached a stop, and when it has found that it cannot. */
void routine_linger(Crowd *crowd, int32_t slot);
void routine_skip(Crowd *crowd, int32_t slot);
/* Whether it is at, or on its way to, a stop that has closed; and what to do then, unless an activity will see to it.
 */
bool routine_stop_is_closed(const Crowd *crowd, int32_t slot);
void routine_pass_over(Activities *activities, int32_t slot);
/* For when a visit to a stop is over, one way or another. */
void routine_leave_stop(Activities *activities, int32_t slot, const Name *goal, bool at_once);

#endif
