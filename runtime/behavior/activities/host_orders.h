/* The orders that the host gives, which take over from an agent's activities and its routine. */
#ifndef THRONG_ACTIVITIES_HOST_ORDERS_H
#define THRONG_ACTIVITIES_HOST_ORDERS_H

#include "behavior/activities/activity.h"

/* Those that return a bool return false when memory runs out. */

bool host_order_go(Activities *activities, int32_t slot, const Place *place, float within, bool partial);
void host_order_stop(Activities *activities, int32_t slot);
/* Walks to the goal, waits for a turn, and uses it. */
bool host_order_use(Activities *activities, int32_t slot, Name *goal);
/* Gives up its place or its turn, if it has one. */
void host_order_quit_use(Activities *activities, int32_t slot);
/* Makes a group that the first of them leads. Each leaves the group that it was in. */
bool host_order_group(Activities *activities, const int32_t *slots, int32_t count);
/* Turns toward the place whenever it stands. It keeps its order. */
void host_order_face(Crowd *crowd, int32_t slot, const Place *place);

#endif
