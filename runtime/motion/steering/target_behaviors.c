/* The behaviours that go toward, away from or along with a target. */
#include "crowd/defs/model.h"
#include "crowd/store/entries.h"
#include "motion/steering/steering_behaviors.h"

static const float SIDE_MARGIN = 0.3F; /* m: left clear to each side of a leader's way */

static SteeringOutput steer_toward(const Mover *mover, Vec2 point)
{
    const Vec2 offset = vec_sub(point, mover->position);
    SteeringOutput output = steer_along(mover, offset);
    output.range = vec_length(offset);
    return output;
}

static const float RUN_AHEAD = 8;     /* m that a way of escape is judged by */
static const float WALL_NOTICED = 4;  /* m straight away from the threat, within which a wall calls for that */
static const float NEAR_MISS = 0.7F;  /* what the closest approach counts, against the distance at the end */
static const float STEADINESS = 0.7F; /* m that the present heading is worth, so that it does not dither */

enum { ESCAPE_WAYS = 12 };

static float escape_score(const Level *level, const Mover *mover, Vec2 threat, Vec2 way)
{
    const Vec2 far = vec_along(mover->position, way, RUN_AHEAD);
    const Vec2 end = vec_lerp(mover->position, far, level_sweep(level, mover->position, far, 0.9F * mover->radius));
    return vec_distance(end, threat) + NEAR_MISS * vec_length(segment_offset(mover->position, end, threat)) +
           STEADINESS * vec_dot(way, mover->heading);
}

/* Straight away, unless a wall is near. Then the run that ends farthest from the threat without passing close by it,
 * which leads along the wall, out of a corner or through a door. */
static Vec2 way_of_escape(const Crowd *crowd, const Mover *mover, Vec2 threat, Vec2 away)
{
    const Level *level = crowd->level;
    if (mover->airborne ||
        level_sweep(level, mover->position, vec_along(mover->position, away, WALL_NOTICED), mover->radius) == 1)
        return away;
    const SideWalls walls = level_side_walls(level, mover->position, away, WALL_NOTICED);
    const Vec2 along[] = {vec_unit(vec_right(walls.left)), vec_unit(vec_right(walls.right))};
    Vec2 ways[ESCAPE_WAYS] = {mover->heading, along[0], vec_scale(along[0], -1), along[1], vec_scale(along[1], -1)};
    /* The rest sweep a fan from step to step, and so come upon a door. The heading then keeps to it. */
    const int32_t fan = ESCAPE_WAYS - 5;
    const float shift = hash_unit(hash_mix((uint64_t)crowd->tick, (uint64_t)mover->slot));
    for (int32_t i = 0; i < fan; i++)
        ways[ESCAPE_WAYS - 1 - i] =
            vec_turn(vec_from_angle((((float)i + shift) / (float)fan - 0.5F) * 1.4F * PI), away);
    Vec2 best = away;
    float most = escape_score(level, mover, threat, away);
    for (int32_t i = 0; i < ESCAPE_WAYS; i++) {
        const float score = escape_score(level, mover, threat, ways[i]);
        if (score > most) best = ways[i];
        most = max_float(most, score);
    }
    return best;
}

/* From the very spot, or from inside a shape, the way out is from its middle, or else straight on. */
static SteeringOutput steer_away(const Crowd *crowd, const Mover *mover, const Behavior *behavior, Vec2 point)
{
    Vec2 away = vec_sub(mover->position, point);
    const Region *region = place_region(crowd->things, &behavior->target);
    if (region && vec_is_zero(away)) away = vec_sub(mover->position, box_center(region_bounds(region)));
    return steer_along(mover, way_of_escape(crowd, mover, point, vec_is_zero(away) ? mover->heading : vec_unit(away)));
}

SteeringOutput steer_to_rest(const Mover *mover, Vec2 point, Vec2 drift, float slowing)
{
    const Vec2 offset = vec_sub(point, mover->position);
    const Vec2 direction = vec_unit(offset);
    const float distance = vec_length(offset);
    /* However small the radius and however heavy the mover, it brakes in time. */
    const float closing = max_float(vec_dot(vec_sub(mover->velocity, drift), direction), 0);
    const float stopping = closing * (mover->step + (1 + closing / (2 * mover->most_delta_v)) / mover->rate);
    const float safe = max_float(distance - stopping, 0) * min_float(mover->rate, 0.5F / mover->step);
    const float pace = min_float(mover->speed * min_float(distance / max_float(slowing, 1e-6F), 1), safe);
    SteeringOutput output = steer_for_velocity(mover, vec_along(drift, direction, pace));
    output.range = distance;
    return output;
}

/* Where the target will be by the time the two could meet. */
static Vec2 predict(const Mover *mover, const Behavior *behavior, const BehaviorTarget *target)
{
    const float approach = vec_dot(target->velocity, vec_unit(vec_sub(mover->position, target->position)));
    const float seconds = target->distance / max_float(mover->speed + max_float(approach, 0), 1e-3F);
    return vec_along(target->position, target->velocity, min_float(seconds, behavior->lookahead));
}

static Vec2 heading_of(const Crowd *crowd, const BehaviorTarget *target)
{
    if (vec_length(target->velocity) > HEADING_SPEED) return vec_unit(target->velocity);
    return vec_from_angle(target->slot ? crowd_motion(crowd, target->slot).heading : 0);
}

SteeringOutput steer_seek(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                          const BehaviorTarget *target)
{
    (void)crowd, (void)behavior;
    return target->distance > 0 ? steer_toward(mover, target->position) : (SteeringOutput){0};
}

SteeringOutput steer_flee(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                          const BehaviorTarget *target)
{
    return steer_away(crowd, mover, behavior, target->position);
}

SteeringOutput steer_arrive(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                            const BehaviorTarget *target)
{
    /* It stops beside an agent, and a little inside a shape, whose edge it would otherwise never quite reach. */
    float short_of = behavior->distance;
    if (target->slot) short_of = max_float(short_of, mover->radius + agent_radius(&crowd->agents[target->slot]) + SKIN);
    else if (short_of == 0 && place_region(crowd->things, &behavior->target)) short_of = -mover->radius;
    const Vec2 direction = vec_unit(vec_sub(target->position, mover->position));
    const Vec2 point = vec_along(mover->position, direction, max_float(target->distance - short_of, 0));
    return steer_to_rest(mover, point, vec(0, 0), behavior->radius);
}

SteeringOutput steer_pursue(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                            const BehaviorTarget *target)
{
    (void)crowd;
    return steer_toward(mover, predict(mover, behavior, target));
}

SteeringOutput steer_evade(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                           const BehaviorTarget *target)
{
    return steer_away(crowd, mover, behavior, predict(mover, behavior, target));
}

SteeringOutput steer_follow_leader(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                                   const BehaviorTarget *target)
{
    const Vec2 forward = heading_of(crowd, target);
    const Vec2 offset = vec_sub(mover->position, target->position);
    const float ahead = vec_dot(offset, forward);
    const float aside = vec_cross(forward, offset);
    const float half_width =
        mover->radius + (target->slot ? agent_radius(&crowd->agents[target->slot]) : 0) + SIDE_MARGIN;
    if (ahead > 0 && ahead < behavior->lookahead * vec_length(target->velocity) && fabsf(aside) < half_width)
        return steer_along(mover, vec_scale(vec_right(forward), aside < 0 ? -1.0F : 1.0F));
    /* Whoever is still in front passes to one side, not through the leader. */
    Vec2 point = vec_along(target->position, forward, -behavior->distance);
    if (ahead > 0) point = vec_along(point, vec_right(forward), aside < 0 ? -2 * half_width : 2 * half_width);
    return steer_to_rest(mover, point, target->velocity, easy_slowing(mover));
}

SteeringOutput steer_offset_pursuit(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                                    const BehaviorTarget *target)
{
    const Vec2 offset = vec_turn(behavior->vector, heading_of(crowd, target));
    return steer_to_rest(mover, vec_add(target->position, offset), target->velocity, easy_slowing(mover));
}

SteeringOutput steer_interpose(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                               const BehaviorTarget *target)
{
    BehaviorTarget other;
    if (!find_behavior_target(crowd, mover, behavior, &behavior->other, &other)) return (SteeringOutput){0};
    const float apart = vec_distance(target->position, other.position);
    const float share = behavior->distance > 0 ? behavior->distance / max_float(apart, 2 * behavior->distance) : 0.5F;
    const Vec2 drift = vec_lerp(target->velocity, other.velocity, share);
    return steer_to_rest(mover, vec_lerp(target->position, other.position, share), drift, easy_slowing(mover));
}

SteeringOutput steer_match_velocity(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                                    const BehaviorTarget *target)
{
    (void)crowd, (void)behavior;
    return steer_for_velocity(mover, target->velocity);
}
