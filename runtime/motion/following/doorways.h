/* Finds a door just before a point, so that a crowd that gathers there does not block it. */
#ifndef THRONG_FOLLOWING_DOORWAYS_H
#define THRONG_FOLLOWING_DOORWAYS_H

#include "level/walls/level.h"

#define DOORWAY_REACH 20.0F /* m: a door farther from the point is not looked for */

enum { FEWEST_TO_BLOCK = 6 }; /* agents */

/* Looks back from the point, along a unit vector and for `reach` metres, for a gap between walls that is too narrow for
 * a crowd of that radius and that opens out around the point. Gives the middle of the nearest. */
bool doorway_find(const Level *level, Vec2 point, Vec2 back, float reach, float crowd_radius, Vec2 *out_middle);

#endif
