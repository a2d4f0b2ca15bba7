/* The line at a goal: who is in it, and where each of them stands. */
#ifndef THRONG_ACTIVITIES_QUEUE_H
#define THRONG_ACTIVITIES_QUEUE_H

#include "behavior/activities/activity.h"

/* For someone who has found the goal taken: walks to the end of the line. Returns whether it has got there. */
bool line_approach(Activities *activities, Person *person);
void line_join(Activities *activities, Person *person);
void line_leave(Activities *activities, Person *person);
/* Keeps its place, and shuffles forward once the one before has. */
void line_wait(Activities *activities, Person *person);

/* For a goal that visit_prepare has been called for. */
static inline Line *line_of(const Activities *activities, const Name *goal)
{
    return &activities->lines.items[goal->id];
}

/* For any name. */
static inline Line line_state(const Activities *activities, const Name *goal)
{
    const Line *line = BY_NAME(activities->lines, goal);
    return line ? *line : (Line){0};
}

#endif
