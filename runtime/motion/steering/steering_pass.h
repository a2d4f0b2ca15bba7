/* What steering keeps from tick to tick, and what its passes read. */
#ifndef THRONG_STEERING_STEERING_PASS_H
#define THRONG_STEERING_STEERING_PASS_H

#include "crowd/columns/row_schedule.h"
#include "crowd/store/crowd.h"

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

#endif
