/* The queue at a goal: who is in it, and where each of them stands. */
#ifndef THRONG_ACTIVITIES_QUEUE_H
#define THRONG_ACTIVITIES_QUEUE_H

#include "behavior/activities/activity.h"

/* For someone who has found the goal taken: walks to the end of the queue. Returns whether it has got there. */
bool queue_approach(Activities *activities, Activity *activity);
void queue_join(Activities *activities, Activity *activity);
void queue_leave(Activities *activities, Activity *activity);
/* Keeps its place, and shuffles forward once the one before has. */
void queue_wait(Activities *activities, Activity *activity);

/* For a goal that visit_prepare has been called for. */
static inline GoalQueue *queue_of(const Activities *activities, const Name *goal)
{
    return &activities->queues.items[goal->id];
}

/* For any name. */
static inline GoalQueue queue_state(const Activities *activities, const Name *goal)
{
    const GoalQueue *queue = BY_NAME(activities->queues, goal);
    return queue ? *queue : (GoalQueue){0};
}

#endif
