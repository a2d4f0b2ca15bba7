/* Flyers plan no routes. One that comes no nearer to its target follows the wall that is in its way, until it can fly
 * straight to somewhere nearer than it has yet been: the tangent bug algorithm. */
#ifndef THRONG_STEERING_FLIGHT_DETOUR_H
#define THRONG_STEERING_FLIGHT_DETOUR_H

#include "motion/steering/airspace.h"

/* Once a steering step. `point` is where it makes for, and `goal` stays the same for as long as its target does.
 * It changes `*preferred` while it follows a wall. */
void detour_step(FlightDetour *detour, const Airspace *air, const Flyer *flyer, const FlightPose *pose, Vec2 point,
                 Vec2 goal, Vec2 *preferred);

/* Whether it has flown so far in vain that there is no way. */
bool detour_has_failed(const FlightDetour *detour, const Airspace *air);

#endif
