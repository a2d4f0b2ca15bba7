/* An agent as steering sees it, whether it walks or flies. Nothing here changes the crowd.
 *
 * An agent closes the gap between its velocity and its preferred velocity at a fixed rate, so a force and such a gap
 * are the same thing in different units. Behaviours give gaps: force = mass * rate * delta_v. */
#ifndef THRONG_STEERING_MOVER_H
#define THRONG_STEERING_MOVER_H

#include "crowd/store/crowd.h"

/* m/s: anyone slower goes by the way they face. */
#define HEADING_SPEED 0.05F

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
    float clearance; /* m that it is known to be able to go without touching a wall */
    float rate;      /* 1/s */
    float step;      /* s: the longest between two decisions */
    float mass;
    float most_delta_v;             /* m/s: what its max_force allows */
    Vec2 order;                     /* the preferred velocity of its order alone */
    Vec2 flock[FLOCKING_BEHAVIORS]; /* the weighted delta_v of each */
    uint32_t silent;                /* a BEHAVIOR_BIT for each that is already known to ask for nothing */
    float alignment_gain;           /* see SteeringOutput */
} Mover;

/* What one behaviour asks for. One with a desired velocity asks for `gain` times the gap to it; a bare push has no
 * gain. */
typedef struct SteeringOutput {
    Vec2 delta_v;
    float gain;
    float range; /* m to where it leads, or 0 if it leads on and on */
} SteeringOutput;

/* By the index of the behaviour in the steering. */
typedef struct SteeringMix {
    SteeringOutput outputs[THRONG_BEHAVIOR_COUNT];
    float shares[THRONG_BEHAVIOR_COUNT]; /* of each output that the mixer keeps */
} SteeringMix;

typedef struct Inertia {
    float mass, max_force;
} Inertia;

static inline bool is_confined(const Profile *profile) { return mask_is_restricted(&profile->mask); }

/* The behaviour as that agent has it: itself or, if it has ranges, `scratch`. */
static inline const Behavior *agent_behavior(const Crowd *crowd, int32_t slot, const Behavior *behavior,
                                             Behavior *scratch)
{
    if (!behavior || !behavior->varies) return behavior;
    *scratch = behavior_draw(behavior, hash_mix(hash_mix(~crowd->seed, crowd_id(crowd, slot)), STEERING_SALT));
    return scratch;
}

Inertia inertia_of(const Crowd *crowd, int32_t slot);
MoverState mover_state(const Crowd *crowd, int32_t slot);

/* The caller adds `order`, `flock` and `alignment_gain`. */
Mover mover_of(const Crowd *crowd, int32_t slot, Vec2 position, Vec2 velocity, Vec2 heading);
/* The same, for an agent in the columns. */
Mover mover_at_index(const Crowd *crowd, int32_t index);
/* Only its pose, size and speed, which are all that whiskers need. It spares the cache miss on its record. */
Mover mover_body_at_index(const Crowd *crowd, int32_t index);

#endif
