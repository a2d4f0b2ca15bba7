/* Beginning and ending a visit, in which an agent takes its turn at a goal. */
#ifndef THRONG_ACTIVITIES_VISIT_H
#define THRONG_ACTIVITIES_VISIT_H

#include "behavior/activities/activity.h"

/* Gives the agent a record, and the goal a queue. NULL when memory runs out. */
Activity *visit_prepare(Activities *activities, int32_t slot, const Name *goal);
/* For an agent that has just been sent to the goal. */
void visit_begin(Activities *activities, Activity *activity, Name *goal);
/* For a visitor whose spot in an ordinary goal is out of sight. False when memory runs out. */
bool visit_far_spot(Activities *activities, int32_t slot, Vec2 spot);

/* Gives up its place or its turn, and heads for the goal anew. */
void visit_start_over(Activities *activities, Activity *activity);

/* Gives up its place, and leaves its order alone. */
void visit_end(Activities *activities, Activity *activity);
/* The same, without waiting for it to make way. */
void visit_forget(Activities *activities, Activity *activity);

/* Calls it up to the spot where it will use the goal. */
void visit_send_to_spot(Activities *activities, Activity *activity, Vec2 spot);
/* For someone who has made way after a visit, or need not. */
void vacating_end(Activities *activities, Activity *activity);

/* A goal's script may move its user about. */
static inline bool visit_has_control(const Activity *activity)
{
    return activity->visit.goal && !activity->visit.scripted;
}

ThrongUseInfo visit_describe(const Activities *activities, int32_t slot);
/* Writes those who have their turn, in id order, and then the queue from its head. Returns how many have their turn. */
int32_t visits_list(const Activities *activities, const Name *goal, ThrongAgentId *out_ids);
/* Writes those who are still on their way, in id order, and returns how many. There is at most one for each record. */
int32_t visits_list_approaching(const Activities *activities, const Name *goal, ThrongAgentId *out_ids);

#endif
