#include "crowd/store/bodies.h"

#include "crowd/columns/gait.h"
#include "crowd/store/crowd_search.h"

static const float JUMP_SPEED = 20;  /* m/s: anything faster was a jump, and says nothing of the next tick */
static const float SMOOTHING = 0.5F; /* frames and ticks do not line up, so the measured velocity is uneven */
static const float PRESS = 0.04F;    /* m: how far a sliding body leans into someone, which makes them give way */

typedef struct Slide {
    const Crowd *crowd;
    int32_t slot;
    Vec2 from, to;
} Slide;

/* Someone who already overlaps the body does not push it; the body only goes no deeper. */
static bool slide_past(void *context, int32_t slot, Vec2 position)
{
    Slide *slide = context;
    const Agent *agents = slide->crowd->agents;
    const float both = agent_radius(&agents[slide->slot]) + agent_radius(&agents[slot]) - PRESS;
    const float least = min_float(both, vec_distance(slide->from, position));
    const bool is_solid = agents[slot].profile->traits.contacts != THRONG_SWITCH_OFF;
    if (slot != slide->slot && is_solid && vec_distance(slide->to, position) < least)
        slide->to = vec_along(position, vec_unit(vec_sub(slide->to, position)), least);
    return true;
}

static bool is_not_entered(void *context, int32_t slot, Vec2 position)
{
    Slide trial = *(const Slide *)context;
    const Vec2 to = trial.to;
    slide_past(&trial, slot, position);
    return vec_distance(trial.to, to) < 0.1F * PRESS;
}

Vec2 body_slide(const Crowd *crowd, int32_t slot, Vec2 step)
{
    const float radius = agent_radius(&crowd->agents[slot]);
    Slide slide = {crowd, slot, .from = crowd_position(crowd, slot)};
    if (!level_fits(crowd->level, slide.from, radius - 2e-3F)) {
        Vec2 spot;
        if (!level_free_spot(crowd->level, slide.from, radius, 2 + radius, &spot)) return slide.from;
        slide.from = spot;
    }
    const int32_t parts = (int32_t)(vec_length(step) / (0.5F * radius)) + 1;
    for (int32_t part = 0; part < parts; part++) {
        float clearance;
        const Box near = box_around(slide.from, 2 * radius + crowd_widest(crowd));
        slide.to = vec_along(slide.from, step, 1 / (float)parts);
        crowd_visit(crowd, near, slide_past, &slide);
        slide.to = level_move(crowd->level, slide.from, slide.to, radius, &clearance);
        if (vec_distance_squared(slide.to, slide.from) == 0 || !crowd_visit(crowd, near, is_not_entered, &slide)) break;
        slide.from = slide.to;
    }
    return slide.from;
}

void bodies_measure_velocities(Crowd *crowd)
{
    const Columns *c = &crowd->store.now;
    for (int32_t i = 0; i < crowd->bodies.count; i++) {
        Agent *body = &crowd->agents[crowd->bodies.items[i].slot];
        const int32_t index = crowd->entries[crowd->bodies.items[i].slot];
        const Vec2 step = vec_sub(column_position(c, index), body->order.spot);
        const bool jumped = vec_length(step) > JUMP_SPEED * TICK_SECONDS;
        Vec2 velocity = vec_lerp(column_velocity(c, index), vec_scale(step, THRONG_TICKS_PER_SECOND), SMOOTHING);
        if (jumped || vec_length(velocity) < 0.02F) velocity = vec(0, 0);
        else c->facing[index] = vec_angle(velocity);
        c->pose.vx[index] = velocity.x;
        c->pose.vy[index] = velocity.y;
        if (!jumped) c->pose.stride[index] = stride_advance(c->pose.stride[index], vec_length(step));
        body->order.spot = column_position(c, index);
    }
}

static CrowdBody *body_of(const Crowd *crowd, int32_t slot)
{
    return &crowd->bodies.items[crowd->agents[slot].body_index];
}

void body_set_exact_position(Crowd *crowd, int32_t slot, double x, double y)
{
    body_of(crowd, slot)->x = x;
    body_of(crowd, slot)->y = y;
}

void body_read_exact_position(const Crowd *crowd, int32_t slot, double *xy)
{
    const CrowdBody *body = body_of(crowd, slot);
    if (vec_distance_squared(units_point_in(&crowd->units, body->x, body->y),
                             floors_real_position(crowd->floors, crowd_position(crowd, slot))) >
        (crowd->floors ? 1e-6F : 0))
        return;
    xy[0] = body->x;
    xy[1] = body->y;
}
