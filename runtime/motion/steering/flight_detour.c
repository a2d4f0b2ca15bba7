#include "motion/steering/flight_detour.h"

#include "crowd/defs/model.h"

static const float LEAST_GAIN = 0.5F; /* m nearer, to count as progress */
static const float GOAL_MOVED = 5;    /* m */
static const float WALL_PACE = 0.5F;  /* of its top speed, so that it can turn into an opening */
static const float LAPS_IN_VAIN = 2;  /* of the level's edge */

static bool can_go(const Airspace *air, const Flyer *flyer, Vec2 direction, float distance)
{
    return airspace_is_clear(air, vec_along(air->position, direction, distance), flyer->radius + WALL_MARGIN);
}

/* Sweeps from behind it, by the wall's side, to the first clear direction past a blocked one. False with no wall near.
 */
static bool along_wall(const Airspace *air, const Flyer *flyer, Vec2 facing, float side, float reach,
                       Vec2 *out_direction)
{
    bool has_met_wall = false;
    for (int32_t step = SEARCH_STEPS - 1; step > -SEARCH_STEPS; step--) {
        *out_direction = vec_turn(vec_from_angle(side * (float)step * SEARCH_ANGLE), facing);
        const bool clear = can_go(air, flyer, *out_direction, reach);
        if (clear && has_met_wall) return true;
        has_met_wall |= !clear;
    }
    return false;
}

void detour_step(FlightDetour *detour, const Airspace *air, const Flyer *flyer, const FlightPose *pose, Vec2 point,
                 Vec2 goal, Vec2 *preferred)
{
    const float distance = vec_distance(point, pose->position);
    const Vec2 toward = vec_unit(vec_sub(point, pose->position));
    const float pace = max_float(flyer->min_speed, WALL_PACE * flyer->max_speed);
    const float circle = pace / flyer->turn_rate;
    const float reach = 2.5F * circle + 2 * (flyer->radius + WALL_MARGIN);
    if (vec_distance(goal, detour->goal) > GOAL_MOVED) *detour = (FlightDetour){0};
    if (detour->nearest == 0) {
        if (!can_go(air, flyer, toward, min_float(distance, 2 * reach))) *detour = (FlightDetour){goal, distance, 0, 0};
        return;
    }
    detour->flown += max_float(pose->speed, pace) * STEER_TICKS * TICK_SECONDS;
    if (distance < detour->nearest - LEAST_GAIN) *detour = (FlightDetour){goal, distance, 0, detour->side};
    if (detour->flown < 2 * PI * circle) return;
    if (can_go(air, flyer, toward, min_float(distance, distance - detour->nearest + reach))) return;
    if (detour->side == 0) detour->side = vec_cross(pose->facing, toward) < 0 ? -1 : 1;
    Vec2 direction;
    if (!along_wall(air, flyer, pose->facing, detour->side, reach, &direction)) return;
    *preferred = vec_scale(direction, pace);
}

bool detour_has_failed(const FlightDetour *detour, const Airspace *air)
{
    const Vec2 size = vec_sub(air->skyline->bounds.high, air->skyline->bounds.low);
    return detour->flown > LAPS_IN_VAIN * 2 * (size.x + size.y);
}
