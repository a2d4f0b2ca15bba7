#include "motion/steering/turning.h"

#include "crowd/defs/borders.h"
#include "crowd/defs/model.h"
#include "crowd/store/agent_traits.h"

static const float EASING = 0.3F;          /* share of the angle left that one tick turns */
static const float FACED = 1e-4F;          /* rad: near enough */
static const float PURSUIT_SECONDS = 0.7F; /* of its target velocity: it never aims at a nearer point */
static const float TURNING_PACE = 0.3F;    /* share of its pace that it may keep in any turn, which makes an arc */
static const float LOOK_SECONDS = 0.4F;    /* ahead, for walls to turn along */
static const float FEELER = 0.03F;         /* m ahead, likewise */
static const float VEERING = 0.15F;        /* rad away from a wall that it touches */
static const float MOST_SKID = 0.03F;      /* sideways share of a step along a wall */
static const float EASED_OUT = 5e-4F;      /* m by which a wall that it touches may move it aside, however it goes */
static const float SHYING = 3;             /* how strongly a contact turns it away, against its target velocity */
static const float BACKING_PACE = 0.25F;   /* of its speed: for a slower step back it does not turn round */
static const float BEHIND = -0.4F;         /* a cosine */
static const float HARD_TURN = 0.9F;       /* likewise, off its way */

typedef struct Turner {
    const Crowd *crowd;
    const Profile *profile;
    Vec2 position, preferred;
    float radius, clearance;
} Turner;

/* Where one who may slide along walls and barred ground would get to. */
static Vec2 slide_to(const Turner *turner, Vec2 to, float *out_clearance)
{
    const Crowd *crowd = turner->crowd;
    if (has_borders(turner->profile))
        to = border_keep(crowd->things, turner->profile, turner->position, to, turner->preferred);
    return level_move(crowd->level, turner->position, to, turner->radius, out_clearance);
}

/* A line to a point round a corner cuts the corner, and one who touches that could not set off along it. */
static Vec2 off_walls(const Turner *turner, Vec2 aim)
{
    if (turner->clearance > FEELER) return aim;
    float clearance;
    const Vec2 look = vec_along(turner->position, aim, FEELER / vec_length(aim));
    const Vec2 end = slide_to(turner, look, &clearance);
    const float pushed = vec_distance(look, end);
    const Vec2 slid = vec_sub(end, turner->position);
    if (pushed < 0.01F * FEELER || vec_length(slid) < 0.05F * FEELER) return aim;
    return vec_along(slid, vec_sub(end, look), VEERING * vec_length(slid) / pushed);
}

/* Ways graze walls, since others slide along them. */
static Vec2 along_walls(const Turner *turner, Vec2 aim)
{
    const Vec2 look = vec_scale(aim, LOOK_SECONDS);
    if (vec_length(look) < turner->clearance) return aim;
    float clearance;
    const Vec2 slid = vec_sub(slide_to(turner, vec_add(turner->position, look), &clearance), turner->position);
    return off_walls(turner, vec_length(slid) > 0.05F * vec_length(look) ? slid : aim);
}

/* Any faster, and its turning circle could hold the point that it makes for, which it would then orbit. */
static float share_of_pace(float angle, float rate)
{
    const Vec2 off = vec_from_angle(angle);
    const float sine = off.x > 0 ? fabsf(off.y) : 1;
    const float share = TURNING_PACE + (1 - TURNING_PACE) * max_float(off.x, 0);
    return 2 * sine * share > rate * PURSUIT_SECONDS ? rate * PURSUIT_SECONDS / (2 * sine) : share;
}

/* The share of a step along its heading that it can take, and where that ends. */
static float advance(Turner *turner, Vec2 step, Vec2 *out_end)
{
    const Vec2 from = turner->position;
    const float length = vec_length(step);
    *out_end = vec_add(from, step);
    turner->clearance -= length;
    if (turner->clearance > 0 || length == 0) return 1;
    const Vec2 slid = slide_to(turner, *out_end, &turner->clearance);
    turner->clearance = has_borders(turner->profile) ? 0 : min_float(turner->clearance, CLEARANCE_CAP);
    const Vec2 moved = vec_sub(slid, from);
    if (fabsf(vec_cross(step, moved)) <= MOST_SKID * vec_dot(step, moved) + EASED_OUT * length) {
        *out_end = slid;
        return min_float(vec_length(moved) / length, 1);
    }
    turner->clearance = 0;
    const float share = level_sweep(turner->crowd->level, from, *out_end, turner->radius);
    *out_end = vec_along(from, step, share < 1 ? share : 0);
    return share < 1 ? share : 0;
}

static void turn_agent(const Crowd *crowd, GridRow *row, int32_t index)
{
    const Columns *c = &crowd->store.now;
    const PoseColumns *next = &crowd->store.spare.pose;
    const Vec2 velocity = column_velocity(c, index);
    const Vec2 target = vec(c->target_vx[index], c->target_vy[index]);
    const Vec2 moved = vec(next->vx[index], next->vy[index]);
    const float pace = vec_length(target);
    if (pace <= WALKING_SPEED && vec_is_zero(velocity) && vec_is_zero(moved) && next->turn[index] == 0) return;

    /* The move pass has used some clearance up, and may have measured it anew at the end of its own step. */
    const Vec2 from = column_position(c, index);
    Turner turner = {crowd,
                     column_profile(crowd, index),
                     from,
                     vec(c->preferred_vx[index], c->preferred_vy[index]),
                     c->radius[index],
                     c->clearance[index] - vec_distance(from, vec(next->x[index], next->y[index]))};
    const float rate = agent_trait(crowd, c->slot[index], THRONG_TRAIT_TURN_RATE);
    const Vec2 forward = vec_from_angle(c->pose.heading[index]);
    const Vec2 shove = vec_sub(moved, vec_lerp(velocity, target, c->response[index]));
    const bool backs =
        vec_dot(target, forward) < BEHIND * pace && vec_length(turner.preferred) < BACKING_PACE * c->speed[index];

    float left = angle_wrap(c->facing[index] - c->pose.heading[index]);
    float wanted = 0; /* m/s along its heading */
    if (pace > WALKING_SPEED) {
        const Vec2 aim = along_walls(&turner, vec_add(target, vec_limit(vec_scale(shove, SHYING), 0.5F * pace)));
        left = backs ? 0 : angle_wrap(vec_angle(aim) - c->pose.heading[index]);
        wanted = backs ? vec_dot(target, forward) : pace * share_of_pace(left, rate);
    }
    const float most = rate * TICK_SECONDS;
    const float turn = fabsf(left) > FACED ? clamp_float(EASING * left, -most, most) : 0;
    const float heading = angle_wrap(c->pose.heading[index] + turn);
    const Vec2 onward = vec_from_angle(heading);
    const float old_speed = vec_dot(velocity, forward);
    const float limit = max_float(SHOVE_LIMIT * c->speed[index], SHOVE_FLOOR);
    float speed =
        clamp_float(old_speed + c->response[index] * (wanted - old_speed) + vec_dot(shove, onward), -limit, limit);
    if (pace <= WALKING_SPEED && fabsf(speed) < REST_SPEED) speed = 0;
    Vec2 end;
    speed *= advance(&turner, vec_scale(onward, speed * TICK_SECONDS), &end);

    next->x[index] = end.x;
    next->y[index] = end.y;
    next->vx[index] = onward.x * speed;
    next->vy[index] = onward.y * speed;
    next->heading[index] = heading;
    next->turn[index] = turn;
    c->clearance[index] = turner.clearance;
    /* Once it stands, it turns only to look at something, and not to go with a shove. */
    if (pace > WALKING_SPEED || speed != 0) c->facing[index] = heading;
    /* Turning toward its way is no stall. */
    if (vec_cross(forward, turner.preferred) * turn > 0 &&
        vec_dot(forward, turner.preferred) < HARD_TURN * vec_length(turner.preferred) && fabsf(turn) == most)
        c->stall[index] = 0;
    row->step = max_float(row->step, vec_distance(from, end));
    row->changed = true;
}

void turn_row(const Crowd *crowd, int32_t row)
{
    GridRow *grid_row = &crowd->grid.rows.items[row];
    for (int32_t index = grid_row->first; index < row_end(grid_row); index++) {
        const int32_t slot = crowd->store.now.slot[index];
        if (slot && traits_give(&column_profile(crowd, index)->traits, THRONG_TRAIT_TURN_RATE) &&
            !crowd->agents[slot].body)
            turn_agent(crowd, grid_row, index);
    }
}
