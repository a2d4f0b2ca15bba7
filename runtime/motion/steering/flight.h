/* The flight pass: flyers flock in three dimensions, steer as walkers do in the plane, and move like aircraft. */
#ifndef THRONG_STEERING_FLIGHT_H
#define THRONG_STEERING_FLIGHT_H

#include "motion/steering/steering.h"

enum { TASK_FLYERS = 512 };

/* A tick runs that many tasks to decide, for a third of the flyers, and then as many to move them all. */
int32_t flight_task_count(const Crowd *crowd);
void flight_decide(const SteeringPass *pass, int32_t task, ThrongSimd simd);
void flight_move(Flyers *flyers, int32_t task);

/* The flyer as its next decision would see it. The flyers must be sorted. */
Mover mover_in_flight(const Crowd *crowd, int32_t slot, ThrongSimd simd);

/* The runs of the flyers' grid, in a flyer's row and those beside it, that may hold its neighbours. */
typedef struct FlightWindows {
    int32_t from[3], middle[3], to[3];
} FlightWindows;

/* Fills in the mover's flocking, as for a walker. Returns the vertical part: the change of climb that it asks for. */
typedef float FlockAloft(const Crowd *crowd, const FlightWindows *windows, const FlightPose *pose, Mover *mover);
WIDE_DECLARE(FlockAloft, flock_aloft);

#endif
