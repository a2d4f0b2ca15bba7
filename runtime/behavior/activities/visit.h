/* Using a goal in turn: approach, wait in line, walk up, use it, make way. */
#ifndef THRONG_ACTIVITIES_VISIT_H
#define THRONG_ACTIVITIES_VISIT_H

#include "behavior/activities/activities.h"

/* For an agent that has just been sent to the goal. */
void visit_begin(Crowd *crowd, Person *person, Name *goal);
/* For a visitor whose spot in an ordinary goal is out of sight. False when memory runs out. */
bool visit_browse(Crowd *crowd, int32_t slot, Vec2 spot);

/* Gives up its place or its turn, and heads for the goal anew. */
void visit_start_over(Crowd *crowd, Person *person);

void visit_go_on(Crowd *crowd, Person *person);
void departure_go_on(Crowd *crowd, Person *person);

/* Gives up its place, and leaves its order alone. */
void visit_end(Crowd *crowd, Person *person);
/* The same, without waiting for it to make way. */
void visit_forget(Crowd *crowd, Person *person);

uint64_t visit_hash(const Person *person, uint64_t hash);

/* A goal's script may move its user about. */
static inline bool visit_has_control(const Person *person) { return person->visit.goal && !person->visit.scripted; }

static inline bool visit_has_turn(const GoalVisit *visit)
{
    return visit->stage >= THRONG_USE_CALLED && !visit->browsing;
}

#endif
