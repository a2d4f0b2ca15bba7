/* A stroller's segment where its way is not plain: near walls, on a route, and at the end. */
#include "motion/background/renewal.h"
#include "motion/background/renewal_step.h"
#include "motion/orders/path_following.h"
#include "motion/orders/route_follower.h"

static const float STEP = 0.375F;     /* m */
static const float GRAZE = 5e-3F;     /* m that a segment may cut off a corner */
static const float INTO_GOAL = 0.03F; /* m */

enum { MOST_STEPS = 32, MOST_HALVINGS = 4 };

/* Slides along walls, but no farther than a straight line can follow. */
static Vec2 slide_straight(const Level *level, Vec2 from, Vec2 step, float radius)
{
    for (int32_t halvings = 0; halvings <= MOST_HALVINGS; halvings++, step = vec_scale(step, 0.5F)) {
        float room;
        const Vec2 end = level_move(level, from, vec_add(from, step), radius, &room);
        if (room > vec_length(step) || level_sweep(level, from, end, radius - GRAZE) == 1) return end;
    }
    return from;
}

Vec2 stroll_clear_velocity(const Crowd *crowd, Vec2 from, Vec2 velocity, float radius, float seconds)
{
    if (vec_dot(velocity, velocity) == 0) return velocity;
    const Vec2 step = vec_scale(velocity, seconds);
    if (level_sweep(crowd->level, from, vec_add(from, step), radius) == 1) return velocity;
    const Vec2 end = slide_straight(crowd->level, from, step, radius);
    return vec_limit(vec_scale(vec_sub(end, from), 1 / seconds), vec_length(velocity));
}

typedef struct Tracer {
    const Crowd *crowd;
    const Agent *agent;
    Walker walker; /* as far as it has got */
    Vec2 step;
    float step_length;
    RouteCursor cursor;
    Vec2 from;
    float room; /* m around that point, in which the body touches no wall */
} Tracer;

static bool is_in_the_open(const Tracer *tracer, Vec2 point)
{
    return vec_distance(tracer->from, point) < tracer->room;
}

/* A goal may be thinner than a step. */
static void stop_inside_goal(Tracer *tracer)
{
    const Region *goal = tracer->agent->order.target->region;
    const Vec2 at = tracer->walker.position;
    if (!goal || region_contains(goal, vec_add(at, tracer->step))) return;
    tracer->step = vec_limit(tracer->step, vec_distance(region_nearest(goal, at), at) + INTO_GOAL);
}

/* Turns the step along the way, and returns false at its end. */
static bool turn_step(Tracer *tracer)
{
    const Agent *agent = tracer->agent;
    const Walker *walker = &tracer->walker;
    if (agent->order.means == MEANS_ROUTE) {
        const RouteGuidance way = journey_look_ahead(tracer->crowd, walker, &tracer->cursor);
        tracer->step = vec_scale(way.direction, min_float(tracer->step_length, way.distance_left));
        return !way.lost;
    }
    Vec2 direction;
    const Flow flow =
        fields_flow(tracer->crowd->fields, agent->order.field, walker->position, walker->radius, &direction);
    if (flow == FLOW_AT_GOAL)
        return agent->order.target->region &&
               region_contains(agent->order.target->region, vec_add(walker->position, tracer->step));
    if (flow != FLOW_ONWARD && flow != FLOW_NEAR) return false;
    tracer->step = vec_scale(direction, tracer->step_length);
    if (flow == FLOW_NEAR) stop_inside_goal(tracer);
    return true;
}

static Vec2 end_of_trace(Tracer *tracer, int32_t steps)
{
    const Level *level = tracer->crowd->level;
    Walker *walker = &tracer->walker;
    const Vec2 from = tracer->from;
    if (tracer->agent->order.means == MEANS_FIELD &&
        flow_code(&fields_maps(tracer->crowd->fields)[tracer->agent->order.field], from) >= FLOW_HEADINGS)
        stop_inside_goal(tracer);
    walker->position = vec_add(from, tracer->step);
    if (!is_in_the_open(tracer, walker->position))
        walker->position = slide_straight(level, from, tracer->step, walker->radius);
    for (int32_t step = 1; step < steps && turn_step(tracer); step++) {
        Vec2 next = vec_add(walker->position, tracer->step);
        if (!is_in_the_open(tracer, next) || !is_in_the_open(tracer, walker->position)) {
            float room;
            next = level_move(level, walker->position, next, walker->radius, &room);
            if (room < vec_distance(from, next) && level_sweep(level, from, next, walker->radius - GRAZE) < 1) break;
        }
        walker->position = next;
    }
    return walker->position;
}

/* For one who makes straight for something. */
static float distance_left(const Crowd *crowd, const Agent *agent, Vec2 from)
{
    if (order_is_approaching(&agent->order) || !order_is_walking(&agent->order))
        return vec_distance(agent->order.spot, from);
    Vec2 point;
    return agent->order.means == MEANS_STRAIGHT && aim_point(crowd, agent, &point) ? vec_distance(point, from)
                                                                                   : INFINITY;
}

Vec2 stroll_trace(const Crowd *crowd, const Renewal *renewal, Vec2 wish)
{
    const Stroller *stroller = renewal->stroller;
    Agent *agent = &crowd->agents[stroller->slot];
    const Vec2 from = renewal->position;
    const float seconds = renewal->seconds;
    const float speed = vec_length(wish);
    Tracer tracer = {crowd, agent, .walker = {agent, stroller->slot, from, wish, stroller->radius, speed, 0, seconds},
                     .from = from, .room = renewal->room};
    const bool has_way = agent->order.means == MEANS_ROUTE
                             ? journey_cursor(crowd, agent, &tracer.cursor)
                             : agent->order.means == MEANS_FIELD && agent->order.field != NO_FIELD;
    if (!has_way) {
        const Vec2 velocity = vec_limit(wish, distance_left(crowd, agent, from) / seconds);
        return renewal->room > speed * seconds
                   ? velocity
                   : stroll_clear_velocity(crowd, from, velocity, stroller->radius, seconds);
    }
    const int32_t steps = min_int((int32_t)(speed * seconds / STEP) + 1, MOST_STEPS);
    tracer.step_length = speed * seconds / (float)steps;
    tracer.step = vec_scale(wish, seconds / (float)steps);
    return vec_limit(vec_scale(vec_sub(end_of_trace(&tracer, steps), from), 1 / seconds), speed);
}
