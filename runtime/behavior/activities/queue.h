/* The line at a goal: who is in it, and where each of them stands. */
#ifndef THRONG_ACTIVITIES_QUEUE_H
#define THRONG_ACTIVITIES_QUEUE_H

#include "behavior/activities/activities.h"

/* What a goal asks of those who use it. */
typedef struct Terms {
    int32_t capacity; /* INT32_MAX for no limit */
    ThrongRange duration;
    bool scripted;
    float length;        /* of the queue */
    int32_t point_count; /* 0 without one */
    Vec2 points[];       /* from its head on; no two neighbours are equal */
} Terms;

/* A goal with none of its own, or an area, admits everybody at once. */
const Terms *terms_of(const Name *goal);
bool goal_has_terms(const Name *goal);

/* Infinite without a queue. */
float queue_distance(const Terms *terms, Vec2 point);

/* For someone who has found the goal taken: walks to the end of the line. Returns whether it has got there. */
bool line_approach(Crowd *crowd, Person *person);
void line_join(Crowd *crowd, Person *person);
void line_leave(Crowd *crowd, Person *person);
/* Keeps its place, and shuffles forward once the one before has. */
void line_wait(Crowd *crowd, Person *person);

#endif
