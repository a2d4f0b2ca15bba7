/* Who is in sight of a point: no wall but a transparent one lies between. The point may be on a wall, as where a shot
 * has hit one. */
#ifndef THRONG_QUERY_SIGHT_H
#define THRONG_QUERY_SIGHT_H

#include "crowd/store/crowd.h"

bool is_in_sight_of(const Level *level, Vec2 eye, Vec2 point);

/* Thins the list to those who are, and returns how many. `box` holds them all. */
int32_t keep_in_sight(const Crowd *crowd, Vec2 point, Box box, int32_t *slots, int32_t count);

#endif
