/* Gathering round a spectacle, scattering from a scare, and going on as before. */
#ifndef THRONG_ACTIVITIES_REACTIONS_H
#define THRONG_ACTIVITIES_REACTIONS_H

#include "behavior/activities/activity.h"

/* Returns whether it is taken up with an incident, so that nothing else should lead it. */
bool reaction_step(Activities *activities, Activity *activity);

#endif
