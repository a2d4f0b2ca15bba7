/* An agent as steering sees it. Nothing here changes the crowd or needs a lane.
 *
 * An agent closes the gap between its velocity and its wish at a fixed rate, so a force and such a gap are the same
 * thing in different units. Behaviours speak in gaps, here called changes: force = mass * rate * change. */
#ifndef THRONG_STEERING_MOVER_H
#define THRONG_STEERING_MOVER_H

#include "crowd/store/crowd.h"

typedef enum MoverState {
    MOVER_HOLDING, /* stands, or is about to, at the end of an order: only URGENT_BITS move it */
    MOVER_FROZEN,
    MOVER_ORDERED,
    MOVER_ROAMING
} MoverState;

typedef struct Mover {
    int32_t slot;
    const Profile *profile;
    const Steering *steering; /* never NULL */
    MoverState state;
    bool airborne; /* it passes over walls, and never stands */
    Vec2 position, velocity;
    Vec2 heading; /* a unit vector */
    float radius, speed;
    float rate; /* 1/s */
    float step; /* s: the longest between two decisions */
    float mass;
    float most_delta_v;
    Vec2 order;                     /* what its order alone would wish */
    Vec2 flock[FLOCKING_BEHAVIORS]; /* weighted changes */
    float alignment_grip;           /* see Urge */
} Mover;

/* What one behaviour asks for. One that wants a velocity asks for `grip` times the gap to it; a bare push has none. */
typedef struct SteeringOutput {
    Vec2 delta_v;
    float grip;
    float range; /* m to where it leads, or 0 if it leads on and on */
} SteeringOutput;

typedef struct Inertia {
    float mass, max_force;
} Inertia;

static inline bool is_confined(const Profile *profile) { return mask_bars_ground(&profile->mask); }

Inertia inertia_of(const Crowd *crowd, int32_t slot);
MoverState mover_state(const Crowd *crowd, int32_t slot);

/* The caller adds `order`, `flock` and `alignment_grip`. */
Mover mover_of(const Crowd *crowd, int32_t slot, Vec2 position, Vec2 velocity, Vec2 heading);
/* The same, for an agent in the columns. */
Mover mover_at_index(const Crowd *crowd, int32_t lane);

/* m/s: anyone slower goes by the way they face. */
#define HEADING_SPEED 0.05F

/* By the index of the behaviour in the steering. */
typedef struct SteeringMix {
    SteeringOutput outputs[THRONG_BEHAVIOR_COUNT];
    float shares[THRONG_BEHAVIOR_COUNT]; /* of each urge that the mixer keeps */
} SteeringMix;

#endif
