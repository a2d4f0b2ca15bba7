/* A background agent's segment where one heading will not do: near walls, on a route, and at the end. */
#include "motion/background/renewal_step.h"

static const float STEP = 0.375F;     /* m */
static const float INTO_GOAL = 0.03F; /* m that the last step goes into its goal */

enum { MOST_STEPS = 32 };

typedef struct Tracer {
    const FollowingPass *pass;
    const Agent *agent;
    Walker walker; /* as far as it has got */
    Vec2 step;
    float step_length;
    RouteCursor cursor;
    Vec2 from;
    float clearance; /* m around that point, in which the body touches no wall */
} Tracer;

static bool is_in_the_open(const Tracer *tracer, Vec2 point)
{
    return vec_distance(tracer->from, point) < tracer->clearance;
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
    const Order *order = &tracer->agent->order;
    const Walker *walker = &tracer->walker;
    if (order->means == MEANS_ROUTE) {
        const RouteGuidance guidance = follower_look_ahead(tracer->pass->followers, walker, &tracer->cursor);
        tracer->step = vec_scale(guidance.direction, min_float(tracer->step_length, guidance.distance_left));
        return !guidance.lost;
    }
    Vec2 direction;
    const Flow flow = fields_flow(tracer->pass->fields, order->field, walker->position, walker->radius, &direction);
    if (flow == FLOW_AT_GOAL)
        return order->target->region && region_contains(order->target->region, vec_add(walker->position, tracer->step));
    if (flow != FLOW_ONWARD && flow != FLOW_NEAR) return false;
    tracer->step = vec_scale(direction, tracer->step_length);
    if (flow == FLOW_NEAR) stop_inside_goal(tracer);
    return true;
}

static Vec2 end_of_trace(Tracer *tracer, int32_t steps)
{
    const Level *level = tracer->pass->crowd->level;
    const Order *order = &tracer->agent->order;
    Walker *walker = &tracer->walker;
    const Vec2 from = tracer->from;
    if (order->means == MEANS_FIELD &&
        flow_code(&fields_maps(tracer->pass->fields)[order->field], from) >= FLOW_HEADINGS)
        stop_inside_goal(tracer);
    walker->position = vec_add(from, tracer->step);
    if (!is_in_the_open(tracer, walker->position))
        walker->position = segment_slide(level, from, tracer->step, walker->radius);
    const AreaMask *mask = &tracer->agent->profile->mask;
    const bool minds_areas = mask_is_restricted(mask) && !level_line_is_avoided(level, mask, from, walker->position);
    for (int32_t step = 1; step < steps && turn_step(tracer); step++) {
        Vec2 next = vec_add(walker->position, tracer->step);
        if (!is_in_the_open(tracer, next) || !is_in_the_open(tracer, walker->position)) {
            float clearance;
            next = level_move(level, walker->position, next, walker->radius, &clearance);
            if (clearance < vec_distance(from, next) &&
                level_sweep(level, from, next, walker->radius - SEGMENT_GRAZE) < 1)
                break;
        }
        /* The straight line must not cut the corner of an area that the way goes round. */
        if (minds_areas && level_line_is_avoided(level, mask, from, next)) break;
        walker->position = next;
    }
    return walker->position;
}

/* For one who makes straight for something. */
static float distance_left(const Crowd *crowd, const Agent *agent, Vec2 from, float seconds)
{
    const Order *order = &agent->order;
    if (order_is_approaching(order) || !order_is_walking(order)) return vec_distance(order->spot, from);
    Vec2 point;
    if (order->means != MEANS_STRAIGHT || !order_point(crowd, agent, &point)) return INFINITY;
    return vec_distance(vec_along(point, order_point_velocity(crowd, order), seconds), from);
}

Vec2 renewal_trace(const FollowingPass *pass, const Renewal *renewal, Vec2 preferred)
{
    const Crowd *crowd = pass->crowd;
    const BackgroundAgent *background_agent = renewal->background_agent;
    Agent *agent = &crowd->agents[background_agent->slot];
    const Vec2 from = renewal->position;
    const float seconds = renewal->seconds;
    const float speed = vec_length(preferred);
    Tracer tracer = {pass, agent,
                     .walker = {agent, background_agent->slot, from, preferred, background_agent->radius, speed, 0,
                                .segment_seconds = seconds},
                     .from = from, .clearance = renewal->clearance};
    const bool has_way = agent->order.means == MEANS_ROUTE
                             ? follower_cursor(pass->followers, agent, &tracer.cursor)
                             : agent->order.means == MEANS_FIELD && agent->order.field != NO_FIELD;
    if (!has_way) {
        const Vec2 velocity = vec_limit(preferred, distance_left(crowd, agent, from, seconds) / seconds);
        return renewal->clearance > speed * seconds
                   ? velocity
                   : segment_clear_velocity(crowd->level, from, velocity, background_agent->radius, seconds);
    }
    const int32_t steps = min_int((int32_t)(speed * seconds / STEP) + 1, MOST_STEPS);
    tracer.step_length = speed * seconds / (float)steps;
    tracer.step = vec_scale(preferred, seconds / (float)steps);
    return vec_limit(vec_scale(vec_sub(end_of_trace(&tracer, steps), from), 1 / seconds), speed);
}
