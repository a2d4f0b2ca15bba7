/* What each behaviour asks of one agent, after Reynolds (1999). docs/steering.md has the definitions. */
#ifndef THRONG_STEERING_STEERING_BEHAVIORS_H
#define THRONG_STEERING_STEERING_BEHAVIORS_H

#include "motion/steering/steering.h"

/* Weighted. */
SteeringOutput behavior_output(const SteeringPass *pass, const Mover *mover, const Behavior *behavior);

/* Whether its target is the nearest agent of its kinds or, without any, the nearest body. */
bool behavior_takes_nearest(const Behavior *behavior);
/* For such a one, when the slot of that agent is known. */
SteeringOutput behavior_output_for(const Crowd *crowd, const Mover *mover, const Behavior *behavior, int32_t nearest);

/* A search for the nearest looks this many times as far after each miss. */
#define SEARCH_GROWTH 3.0F

/* The rest is for the behaviours themselves, which leave the weight out. */

/* A behaviour's target as it is now; of a shape, its nearest point. */
typedef struct BehaviorTarget {
    Vec2 position, velocity;
    int32_t slot; /* 0 unless it is an agent */
    float distance;
} BehaviorTarget;

/* False when it is gone, out of sight, or the mover itself. */
bool find_behavior_target(const Crowd *crowd, const Mover *mover, const Behavior *behavior, const Place *place,
                          BehaviorTarget *out);

typedef SteeringOutput BehaviorFunction(const SteeringPass *pass, const Mover *mover, const Behavior *behavior);
typedef SteeringOutput TargetedFunction(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                                        const BehaviorTarget *target);

BehaviorFunction steer_wander, steer_avoid_obstacles, steer_follow_wall, steer_contain, steer_follow_path,
    steer_follow_flow;
TargetedFunction steer_seek, steer_flee, steer_arrive, steer_pursue, steer_evade, steer_follow_leader,
    steer_offset_pursuit, steer_interpose, steer_match_velocity, steer_hide;

static inline SteeringOutput steer_for_velocity(const Mover *mover, Vec2 desired)
{
    return (SteeringOutput){vec_sub(vec_limit(desired, mover->speed), mover->velocity), 1, 0};
}

/* At full speed. */
static inline SteeringOutput steer_along(const Mover *mover, Vec2 direction)
{
    return steer_for_velocity(mover, vec_scale(vec_unit(direction), mover->speed));
}

/* To come to rest on a point that moves at `drift`, slowing from that many metres off. */
SteeringOutput steer_to_rest(const Mover *mover, Vec2 point, Vec2 drift, float slowing);

/* The wander point moves from one random angle on its circle to the next, at no more than `jitter`. */
static inline float wander_angle(const Crowd *crowd, ThrongAgentId id, float jitter)
{
    const uint64_t own = hash_mix(hash_mix(crowd->seed, id), THRONG_BEHAVIOR_WANDER);
    const double legs = (double)crowd->tick * (TICK_SECONDS * jitter / PI) + hash_unit(own);
    const int64_t leg = (int64_t)legs;
    const float from = 2 * PI * hash_unit(hash_mix(own, (uint64_t)leg));
    const float to = 2 * PI * hash_unit(hash_mix(own, (uint64_t)leg + 1));
    return from + angle_wrap(to - from) * (float)(legs - (double)leg);
}

/* One of the feelers of avoid_obstacles. */
typedef struct Whisker {
    Vec2 direction, tip;
    float length; /* against the middle one */
    float clear;  /* the share of it that the body could go */
} Whisker;

Whisker whisker_of(const Crowd *crowd, const Mover *mover, const Behavior *behavior, int32_t index);

/* The radius of the disc that holds all the whiskers, about the middle of the middle one and against its length. */
float whiskers_spread(const Behavior *behavior);

/* To the nearest wall, or an offset of `reach` when there is none that near. */
Vec2 to_nearest_wall(const Level *level, Vec2 point, Vec2 heading, float reach);
/* Along a surface, whichever way is nearer the heading. */
Vec2 glance_off(Vec2 normal, Vec2 heading);

/* m: the slowing radius of behaviours that have none of their own, from which the mover stops smoothly. */
static inline float easy_slowing(const Mover *mover) { return 3 * mover->speed / mover->rate; }

#endif
