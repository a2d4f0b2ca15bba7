/* The passes that mix an agent's steering behaviours into its preferred velocity. */
#ifndef THRONG_STEERING_STEERING_H
#define THRONG_STEERING_STEERING_H

#include "crowd/columns/row_schedule.h"
#include "motion/steering/mover.h"

typedef struct HeldFlow {
    uint64_t owner; /* a hash of the profile and its steering; 0 while it holds no field */
    FieldId field;
    float widest; /* of the profile's agents */
} HeldFlow;

/* All zeros in a world that does not steer. */
typedef struct SteeringState {
    uint32_t uses;         /* a BEHAVIOR_BIT for each that anybody has in this tick */
    ARRAY(HeldFlow) flows; /* for follow_flow, by profile */
} SteeringState;

/* Of the crowd, steering writes only the preferred velocity, facing and mode of the agents that are due, and the
 * flyers' decisions. */
typedef struct SteeringPass {
    const Crowd *crowd;
    const Fields *fields;
    const SteeringState *state;
    const Vec2 *headings; /* by a field's code */
    RowSchedule schedule;
} SteeringPass;

/* Before a tick's fields are planned: notes which behaviours are in use, holds the fields that they follow, and makes
 * the rosters of those whom they look for. */
void steering_prepare(SteeringState *state, Crowd *crowd, Fields *fields);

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
