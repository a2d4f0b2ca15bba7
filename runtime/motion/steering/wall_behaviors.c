/* The behaviours that go by walls and outlines. */
#include "crowd/defs/model.h"
#include "crowd/floors/across_seams.h"
#include "motion/steering/steering_behaviors.h"

static const float WHISKER_GAIN = 3;        /* times the speed, for a wall that the body already touches */
static const float SHORTEST_WHISKER = 0.5F; /* the outermost, against the middle one */
static const float WALL_PULL = 1.5F;        /* 1/m: the slope at which a wall follower mends its distance */
static const float COVER_MARGIN = 1;        /* m: how far from the end of a wall someone hides */

Vec2 to_nearest_wall(const Level *level, Vec2 point, Vec2 heading, float reach)
{
    const SideWalls side_walls = level_side_walls(level, point, heading, reach);
    return vec_dot(side_walls.left, side_walls.left) < vec_dot(side_walls.right, side_walls.right) ? side_walls.left
                                                                                                   : side_walls.right;
}

Vec2 glance_off(Vec2 normal, Vec2 heading)
{
    const Vec2 along = vec_right(normal);
    return vec_scale(along, vec_dot(along, heading) > 1e-3F ? 1.0F : -1.0F);
}

/* For a mover that heads along x. */
static Whisker whisker_shape(const Behavior *behavior, int32_t index)
{
    const float side = 2 * (float)index / (float)(behavior->whiskers - 1) - 1;
    return (Whisker){side == 0 ? vec(1, 0) : vec_from_angle(side * behavior->field_of_view / 2),
                     .length = 1 - (1 - SHORTEST_WHISKER) * side * side};
}

float whiskers_spread(const Behavior *behavior)
{
    float spread = 0.5F;
    for (int32_t i = 0; i < behavior->whiskers / 2; i++) {
        const Whisker whisker = whisker_shape(behavior, i);
        spread = max_float(spread, vec_distance(vec_scale(whisker.direction, whisker.length), vec(0.5F, 0)));
    }
    return spread;
}

Whisker whisker_of(const Crowd *crowd, const Mover *mover, const Behavior *behavior, int32_t index)
{
    const float longest = behavior->distance + behavior->lookahead * vec_length(mover->velocity);
    Whisker whisker = whisker_shape(behavior, index);
    whisker.direction = vec_turn(whisker.direction, mover->heading);
    whisker.tip = vec_along(mover->position, whisker.direction, longest * whisker.length);
    whisker.clear = longest * whisker.length < mover->clearance
                        ? 1
                        : level_sweep(crowd->level, mover->position, whisker.tip, mover->radius);
    return whisker;
}

SteeringOutput steer_avoid_obstacles(const SteeringPass *pass, const Mover *mover, const Behavior *behavior)
{
    const Crowd *crowd = pass->crowd;
    if (mover->airborne) return (SteeringOutput){0};
    float deepest = 0;
    Vec2 normal = vec(0, 0);
    for (int32_t i = 0; i < behavior->whiskers; i++) {
        const Whisker whisker = whisker_of(crowd, mover, behavior, i);
        if ((1 - whisker.clear) * whisker.length <= deepest) continue;
        deepest = (1 - whisker.clear) * whisker.length;
        const Vec2 touch = vec_lerp(mover->position, whisker.tip, whisker.clear);
        normal = vec_scale(vec_unit(to_nearest_wall(crowd->level, touch, whisker.direction, 2 * mover->radius)), -1);
    }
    if (deepest == 0) return (SteeringOutput){0};
    /* The more squarely it comes at the wall, the more it is turned aside as well as held off. */
    const float squareness = max_float(-vec_dot(normal, mover->heading), 0);
    const Vec2 push = vec_unit(vec_along(normal, glance_off(normal, mover->heading), squareness));
    return (SteeringOutput){.delta_v = vec_scale(push, WHISKER_GAIN * mover->speed * deepest)};
}

/* The slope that makes up for the default model's veer from a wall at that gap. */
static float slope_against_veer(const Crowd *crowd, const Mover *mover, float gap)
{
    const bool veers = !mover->airborne && crowd_in_columns(crowd, mover->slot) &&
                       traits_avoidance(&mover->profile->traits) == THRONG_AVOIDANCE_DEFAULT;
    return veers ? WALL_SHYNESS / (1 - VEER_KEPT) * max_float(1 - gap / WALL_ROOM, 0) : 0;
}

SteeringOutput steer_follow_wall(const SteeringPass *pass, const Mover *mover, const Behavior *behavior)
{
    const Crowd *crowd = pass->crowd;
    const Vec2 ahead = vec_along(mover->position, mover->velocity, behavior->lookahead);
    const Vec2 soon =
        vec_lerp(mover->position, ahead, level_sweep(crowd->level, mover->position, ahead, mover->radius));
    const float reach = mover->radius + max_float(behavior->radius, 2 * behavior->distance);
    const Vec2 offset = to_nearest_wall(crowd->level, soon, mover->heading, reach);
    const float distance = vec_length(offset);
    if (distance > 0.999F * reach) return steer_along(mover, mover->heading);
    const Vec2 toward = vec_unit(offset);
    const Vec2 along = vec_scale(vec_right(toward), behavior->left ? 1.0F : -1.0F);
    const float slope = WALL_PULL * (distance - mover->radius - behavior->distance) +
                        slope_against_veer(crowd, mover, behavior->distance);
    return steer_along(mover, vec_along(along, toward, slope));
}

/* The point itself when it lies inside, or when there is nothing to be inside of. */
static Vec2 nearest_inside(const Crowd *crowd, const Mover *mover, const Behavior *behavior, Vec2 point)
{
    if (behavior->target.type == PLACE_NONE && !behavior->kinds)
        return box_clamp(box_grow(box_shifted(crowd_bounds(crowd), floors_shift_to(crowd->floors, mover->position,
                                                                                   box_center(crowd_bounds(crowd)))),
                                  -mover->radius),
                         point);
    const Region *region = place_region(crowd->things, &behavior->target);
    if (region) return region_nearest_seen_from(crowd->floors, region, mover->position, point);
    BehaviorTarget target;
    if (!find_behavior_target(crowd, mover, behavior, &behavior->target, &target)) return point;
    const Vec2 offset = vec_sub(point, target.position);
    return vec_length(offset) <= behavior->radius ? point
                                                  : vec_add(target.position, vec_limit(offset, behavior->radius));
}

SteeringOutput steer_contain(const SteeringPass *pass, const Mover *mover, const Behavior *behavior)
{
    const Crowd *crowd = pass->crowd;
    const Vec2 back = vec_sub(nearest_inside(crowd, mover, behavior, mover->position), mover->position);
    if (!vec_is_zero(back)) return steer_along(mover, back);
    const Vec2 soon = vec_along(mover->position, mover->velocity, behavior->lookahead);
    const Vec2 inward = vec_unit(vec_sub(nearest_inside(crowd, mover, behavior, soon), soon));
    return vec_is_zero(inward) ? (SteeringOutput){0}
                               : steer_along(mover, vec_add(inward, glance_off(inward, mover->heading)));
}

typedef struct HidingSearch {
    const Level *level;
    const Mover *mover;
    Vec2 threat;
    float gap; /* from a wall to the mover's centre */
    Vec2 spot;
    float least; /* squared distance to the spot */
} HidingSearch;

static void try_behind_wall(void *context, Vec2 a, Vec2 b, float radius)
{
    HidingSearch *cover = context;
    const Vec2 along = vec_unit(vec_sub(b, a));
    const float length = vec_distance(a, b);
    const float margin = min_float(COVER_MARGIN + cover->gap, length / 2);
    const Vec2 foot =
        vec_along(a, along, clamp_float(vec_dot(vec_sub(cover->mover->position, a), along), margin, length - margin));
    Vec2 behind = vec_unit(vec_sub(foot, cover->threat));
    if (length > 0) behind = vec_scale(vec_right(along), vec_cross(along, behind) < 0 ? -1.0F : 1.0F);
    const Vec2 spot = vec_along(foot, behind, radius + cover->gap);
    const float squared = vec_distance_squared(spot, cover->mover->position);
    if (squared >= cover->least || !level_fits(cover->level, spot, cover->mover->radius)) return;
    if (level_sweep(cover->level, cover->threat, spot, 0) == 1) return;
    cover->spot = spot;
    cover->least = squared;
}

SteeringOutput steer_hide(const Crowd *crowd, const Mover *mover, const Behavior *behavior,
                          const BehaviorTarget *target)
{
    const float farthest = behavior->radius * behavior->radius;
    HidingSearch cover = {crowd->level, mover, target->position, mover->radius + behavior->distance, .least = farthest};
    level_visit_walls(crowd->level, box_around(mover->position, behavior->radius), try_behind_wall, &cover);
    if (cover.least == farthest) return steer_evade(crowd, mover, behavior, target);
    const float clear = level_sweep(crowd->level, mover->position, cover.spot, mover->radius);
    if (clear == 1) return steer_to_rest(mover, cover.spot, vec(0, 0), easy_slowing(mover));

    /* The cover itself is in the way: make for it, and then go round. */
    const Vec2 direction = vec_sub(cover.spot, mover->position);
    if (clear * vec_length(direction) > cover.gap) return steer_along(mover, direction);
    const Vec2 touch = vec_along(mover->position, direction, clear);
    const Vec2 wall = vec_unit(to_nearest_wall(crowd->level, touch, direction, 2 * mover->radius));
    return steer_along(mover, glance_off(wall, vec_along(mover->velocity, vec_unit(direction), 0.1F * mover->speed)));
}
