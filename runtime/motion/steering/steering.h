/* The passes that mix an agent's steering behaviours into its preferred velocity. */
#ifndef THRONG_STEERING_STEERING_H
#define THRONG_STEERING_STEERING_H

#include "motion/steering/mover.h"
#include "motion/steering/steering_pass.h"

/* Before a tick's fields are planned: notes which behaviours are in use, and holds the fields that they follow. */
void steering_prepare(SteeringState *state, const Crowd *crowd, Fields *fields);

/* One row's share of a pass. Rows run at once. */
typedef void SteeringRow(const SteeringPass *pass, int32_t row);

/* Mixes the behaviours of those who have any into their preferred velocity. */
WIDE_DECLARE(SteeringRow, steer_row);

/* After avoidance has turned everybody the way they go: turns those with `face` toward its target. */
SteeringRow face_row;

/* Fills in the flocking of one agent in the columns, whose `order` is set, without waiting for the pass. */
typedef void FlockAlone(const Crowd *crowd, Mover *mover);
WIDE_DECLARE(FlockAlone, flock_alone);

#endif
