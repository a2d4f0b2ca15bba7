/* Moving flyers toward the heading, speed and climb that they last decided on. */
#include "motion/steering/airspace.h"
#include "motion/steering/flight.h"

static const float ROLL_EASING = 0.25F; /* share of a change of turn that one tick makes: it has to bank first */
static const float MOST_RESPONSE = 5;   /* 1/s: with any quicker, that lag would make it weave */
static const float EFFORT = 0.6F;       /* how much faster wings beat in a full climb, and slower in a full descent */

/* It reaches its target exactly, and so never dwindles into the slow, denormal numbers. */
static float eased(float value, float target, float share)
{
    return fabsf(target - value) < 1e-6F ? target : value + share * (target - value);
}

/* By at most a radian. */
static Vec2 turned_slightly(Vec2 facing, float angle)
{
    const float squared = angle * angle;
    return vec_unit(vec_turn(vec(1 - squared / 2 * (1 - squared / 12), angle * (1 - squared / 6)), facing));
}

static bool try_step(const Flyers *flyers, const Flyer *flyer, const FlightPose *pose, FlightPose *next)
{
    next->velocity = vec_scale(next->facing, next->speed);
    next->position = vec_along(pose->position, next->velocity, TICK_SECONDS);
    if (flyer->open_ticks > 0) return true;
    const Airspace air = airspace_of(flyers, flyer, pose);
    return airspace_is_clear(&air, next->position, flyer->radius);
}

/* Walls have the last word: one who has turned too late glances off, or at worst turns on the spot. */
static void glance_off_walls(const Flyers *flyers, Flyer *flyer, const FlightPose *pose, FlightPose *next)
{
    const Vec2 facing = next->facing;
    const float side = next->turn < 0 ? -1 : 1;
    for (int32_t step = 0; step < 2 * SEARCH_STEPS; step++) {
        const int32_t away = step / 2 + 1;
        const float turn = (step % 2 ? -side : side) * (float)away * SEARCH_ANGLE;
        next->facing = vec_turn(vec_from_angle(turn), facing);
        if (!try_step(flyers, flyer, pose, next)) continue;
        flyer->turn_left = 0;
        return;
    }
    next->facing = facing;
    next->position = pose->position;
    next->velocity = vec(0, 0);
}

static FlightPose fly(const Flyers *flyers, Flyer *flyer, const FlightPose *pose)
{
    const float closing = flyer->response * TICK_SECONDS;
    const float turn = flyer->turn_left * min_float(flyer->response, MOST_RESPONSE);
    FlightPose next = {
        .turn = eased(pose->turn, clamp_float(turn, -flyer->turn_rate, flyer->turn_rate), ROLL_EASING),
        .speed = eased(pose->speed, flyer->target_speed, closing),
    };
    flyer->turn_left -= next.turn * TICK_SECONDS;
    next.facing = turned_slightly(pose->facing, next.turn * TICK_SECONDS);
    if (!try_step(flyers, flyer, pose, &next)) glance_off_walls(flyers, flyer, pose, &next);

    const float floor =
        flyer->open_ticks > 0 ? flyer->low : max_float(skyline_roof(flyers->skyline, next.position), flyer->low);
    const float altitude = pose->altitude + eased(pose->climb, flyer->target_climb, closing) * TICK_SECONDS;
    next.altitude = clamp_float(altitude, min_float(floor, pose->altitude), max_float(flyer->high, pose->altitude));
    next.climb = (next.altitude - pose->altitude) * THRONG_TICKS_PER_SECOND;
    const float effort = 1 + EFFORT * clamp_float(next.climb / flyer->climb_rate, -1, 1);
    const float beat = pose->beat + flyer->beat_rate * TICK_SECONDS * effort;
    next.beat = beat - (float)(int32_t)beat;
    flyer->open_ticks -= flyer->open_ticks > 0;
    return next;
}

void flight_move(Flyers *flyers, int32_t task)
{
    for (int32_t index = task * TASK_FLYERS; index < min_int((task + 1) * TASK_FLYERS, flyers->count); index++)
        flyers->next_poses[index] = fly(flyers, &flyers->items[index], &flyers->poses[index]);
}
