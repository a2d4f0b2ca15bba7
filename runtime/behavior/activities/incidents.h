/* Spectacles and scares: where they are, how long they last, who notices them, and the mood that they put people in. */
#ifndef THRONG_ACTIVITIES_INCIDENTS_H
#define THRONG_ACTIVITIES_INCIDENTS_H

#include "behavior/activities/activity.h"

/* Once a tick: lets those around each incident notice it, and drops the incidents that are over. */
void incidents_tick(Activities *activities);

/* NULL once it has been dropped. */
Incident *incident_of(const Activities *activities, uint32_t serial);
static inline bool incident_is_on(const Incident *incident) { return incident && incident->age < incident->ticks; }

/* `agent` is whom it follows from now on, or 0. */
void incident_move(Incident *incident, Vec2 at, ThrongAgentId agent);
/* Serial 0 stands for all. */
void incidents_stop(Activities *activities, uint32_t serial);
/* How many are in a mood because of it. */
int32_t incident_head_count(const Activities *activities, uint32_t serial);

bool agent_may_react(const Crowd *crowd, int32_t slot);
/* Whether someone there sees it, or hears it through a wall. */
bool incident_shows_at(const Crowd *crowd, const Incident *incident, Vec2 position);
/* m from a scare at which the agent feels safe. */
float safe_distance(const Crowd *crowd, int32_t slot, const Incident *incident);

ThrongMood reaction_mood(const Reaction *reaction);

/* These two report a change of mood. */
void reaction_set_stage(Crowd *crowd, Activity *activity, ReactionStage stage);

/* Forgets its exits, and the order that it would go back to. */
void reaction_drop_order(Activities *activities, Activity *activity);

#endif
