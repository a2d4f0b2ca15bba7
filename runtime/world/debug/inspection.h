/* Works out one agent's order and steering between ticks, changing nothing. */
#ifndef THRONG_DEBUG_INSPECTION_H
#define THRONG_DEBUG_INSPECTION_H

#include "motion/steering/mover.h"
#include "world/debug/debug_draw.h"

/* False for an agent that steering does not move. */
bool inspect_mover(const DebugView *world, int32_t slot, Mover *out_mover);

/* As of its last decision, in m/s: its preferred velocity, and what avoidance adds to that to give its target velocity.
 */
typedef struct DecidedVelocity {
    Vec2 preferred, avoidance;
} DecidedVelocity;

DecidedVelocity inspect_velocity(const Crowd *crowd, int32_t slot);

/* These two are in the scene's unit. The first writes as many forces as fit, and returns their number. */
int32_t inspect_forces(const DebugView *world, int32_t slot, ThrongForce *out_forces, int32_t capacity,
                       ThrongForce *out_total);
ThrongOrderInfo inspect_order(const Orders *orders, int32_t slot);

/* Its def with its places on their floors, and not in the plane. It lasts until the next call. NULL without memory. */
const ThrongSteeringDef *inspect_steering(const Floors *floors, const Steering *steering, DebugDrawState *state);

#endif
