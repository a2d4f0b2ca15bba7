#include "behavior/activities/wayfinding.h"

#include "behavior/activities/direction_choice.h"
#include "behavior/activities/leading.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/entries.h"

/* What a way can score for each of its merits. */
static const float FOR_GOAL_DIRECTION = 1.0F, FOR_WIDTH = 2.2F, FOR_DEPTH = 0.7F, FOR_KEEPING_ON = 0.35F,
                   FOR_NOVELTY = 1.3F, FOR_CHEAP_GROUND = 3.0F;

static const float WIDE = 5.0F;        /* m between the walls of a way that could not be more inviting */
static const float RECALL = 4.0F;      /* m from where it has been, within which a place looks familiar */
static const float GOAL_SIGHT = 15.0F; /* m */
static const float NEXT_LEG = 1.5F;    /* m before the end of a leg, where it would begin to slow down */
static const float LOOKS = 0.3F;       /* chance of a stop after each leg, for the most curious */
static const float GLANCE = 1.1F;      /* radians to either side */
static const double LOOK_SECONDS = 3;

enum { LEGS_UNTIL_ASKING = 24 /* that bring it no nearer */ };

typedef struct WayfindingView {
    const Level *level;
    const Breadcrumbs *trail;
    Vec2 heading;
    Vec2 to_goal;  /* zero for an explorer */
    Vec2 best_way; /* by its field; zero without one */
    float least_cost;
} WayfindingView;

static Breadcrumbs *trail_of(const Activities *activities, const Activity *activity)
{
    return &activities->trails.items[activity->wayfinding.trail - 1];
}

static bool have_trail(Activities *activities, Activity *activity)
{
    if (activity->wayfinding.trail) return true;
    if (!activities->free_trail) {
        if (!ARRAY_PUSH(activities->crowd->memory, activities->trails, (Breadcrumbs){0})) return false;
        activities->free_trail = activities->trails.count;
    }
    activity->wayfinding.trail = activities->free_trail;
    activities->free_trail = trail_of(activities, activity)->next_free;
    trail_of(activities, activity)->count = 0;
    return true;
}

void wayfinding_forget(Activities *activities, Activity *activity)
{
    if (!activity->wayfinding.trail) return;
    trail_of(activities, activity)->next_free = activities->free_trail;
    activities->free_trail = activity->wayfinding.trail;
}

static float familiarity_of(const Breadcrumbs *trail, Vec2 point)
{
    float sum = 0;
    for (int32_t i = 0; i < min_int(trail->count, BREADCRUMB_COUNT); i++)
        sum += max_float(0, 1 - vec_distance_squared(trail->points[i], point) / (RECALL * RECALL));
    return sum;
}

static float width_at(const Level *level, Vec2 point, Vec2 direction)
{
    const SideWalls sides = level_side_walls(level, point, direction, WIDE);
    const float left = vec_length(sides.left);
    const float right = vec_length(sides.right);
    /* Brushing along a wall makes any way feel narrow. */
    return 0.6F * min_float(left + right, WIDE) + 0.4F * min_float(2 * min_float(left, right), WIDE);
}

/* From 0, for a leg over the level's cheapest ground, toward 1. */
static float dearness_of(const WayfindingView *view, Vec2 from, Vec2 to)
{
    enum { SAMPLES = 4 };
    float sum = 0;
    for (int32_t i = 1; i <= SAMPLES; i++)
        sum += 1 - view->least_cost / level_cost(view->level, vec_lerp(from, to, (float)i / SAMPLES));
    return sum / SAMPLES;
}

/* Dear ground that the best way crosses too, such as a road, puts nobody off. */
static float needless_dearness(const WayfindingView *view, const DirectionOption *way)
{
    const float dearness = dearness_of(view, way->from, way->end);
    if (dearness == 0 || vec_is_zero(view->best_way)) return dearness;
    const Vec2 best_end = vec_along(way->from, view->best_way, vec_distance(way->from, way->end));
    return max_float(dearness - dearness_of(view, way->from, best_end), 0);
}

static float appeal_at_most(const void *context, Vec2 direction)
{
    const WayfindingView *view = context;
    return FOR_GOAL_DIRECTION * vec_dot(direction, view->to_goal) + FOR_KEEPING_ON * vec_dot(direction, view->heading) +
           FOR_WIDTH + FOR_DEPTH;
}

static float appeal(const void *context, const DirectionOption *way)
{
    const WayfindingView *view = context;
    const Vec2 middle = vec_lerp(way->from, way->end, 0.6F);
    const Vec2 beyond = vec_along(way->from, way->direction, way->depth);
    const float width =
        min_float(width_at(view->level, middle, way->direction), width_at(view->level, way->end, way->direction));
    const float familiar = familiarity_of(view->trail, way->end) + 0.5F * familiarity_of(view->trail, beyond);
    return appeal_at_most(context, way->direction) - FOR_WIDTH * (1 - width / WIDE) -
           FOR_DEPTH * (1 - way->depth / DIRECTION_REACH) - FOR_NOVELTY * familiar -
           FOR_CHEAP_GROUND * needless_dearness(view, way);
}

static Flow flow_of(const Activities *activities, int32_t slot, Vec2 *out_direction)
{
    const Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    if (agent->order.field == NO_FIELD) return FLOW_PENDING;
    return fields_flow(activities->orders->fields, agent->order.field, crowd_position(crowd, slot), agent_radius(agent),
                       out_direction);
}

static bool take_leg(Activities *activities, Activity *activity, Vec2 to_goal)
{
    Crowd *crowd = activities->crowd;
    Wayfinding *wayfinding = &activity->wayfinding;
    Breadcrumbs *trail = trail_of(activities, activity);
    const Vec2 at = crowd_position(crowd, activity->slot);
    Vec2 best_way;
    if (flow_of(activities, activity->slot, &best_way) != FLOW_ONWARD) best_way = vec(0, 0);
    const WayfindingView view = {
        crowd->level, trail, wayfinding->heading, to_goal, vec_unit(best_way), level_least_cost(crowd->level)};
    Vec2 end;
    const DirectionScorer scorer = {
        vec_along(vec_scale(to_goal, FOR_GOAL_DIRECTION), wayfinding->heading, FOR_KEEPING_ON), appeal_at_most, appeal,
        &view};
    if (!direction_choose(crowd, activity->slot, &scorer, &end)) return false;
    trail->points[trail->count++ % BREADCRUMB_COUNT] = at;
    wayfinding->heading = vec_unit(vec_sub(end, at));
    wayfinding->stage = WAYFINDING_WALKING;
    return lead_straight_to(activities, activity, end);
}

static void stop_to_look(Crowd *crowd, Activity *activity)
{
    activity->wayfinding.stage = WAYFINDING_LOOKING;
    activity->wayfinding.look_until = tick_after(crowd, LOOK_SECONDS);
    lead_pause(crowd, activity);
}

/* To one side, and then the other. */
static void look_around(Crowd *crowd, const Activity *activity)
{
    const bool first_half = (int32_t)(activity->wayfinding.look_until - tick_after(crowd, LOOK_SECONDS / 2)) > 0;
    const Vec2 way = vec_from_angle(vec_angle(activity->wayfinding.heading) + (first_half ? -GLANCE : GLANCE));
    lead_look_at(crowd, activity, vec_along(crowd_position(crowd, activity->slot), way, DIRECTION_REACH));
}

/* Walks or looks, and returns whether it is time for the next leg. */
static bool is_ready_for_a_leg(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[activity->slot];
    if (activity->wayfinding.stage == WAYFINDING_LOOKING) {
        look_around(crowd, activity);
        return tick_has_come(crowd, activity->wayfinding.look_until);
    }
    if (activity->stopped || !order_is_approaching(&agent->order)) return true;
    const float left = vec_distance(crowd_position(crowd, activity->slot), agent->order.spot);
    const Breadcrumbs *trail = trail_of(activities, activity);
    const float leg = vec_distance(trail->points[(trail->count - 1) % BREADCRUMB_COUNT], agent->order.spot);
    if (left > min_float(NEXT_LEG, 0.4F * leg)) return false;
    if (hash_unit(crowd_random_bits(crowd, activity->slot)) >=
        LOOKS * agent_trait(crowd, activity->slot, THRONG_TRAIT_CURIOSITY))
        return true;
    stop_to_look(crowd, activity);
    return false;
}

static bool set_out(Activities *activities, Activity *activity)
{
    Wayfinding *wayfinding = &activity->wayfinding;
    if (!have_trail(activities, activity)) return false;
    wayfinding->stage = WAYFINDING_WALKING;
    wayfinding->heading = vec_from_angle(crowd_motion(activities->crowd, activity->slot).heading);
    wayfinding->nearest = INFINITY;
    wayfinding->legs_lost = 0;
    activity->stopped = true;
    return true;
}

bool wayfinding_explore(Activities *activities, int32_t slot, double seconds)
{
    Activity *activity = activity_open(activities, slot);
    if (!activity || !set_out(activities, activity)) return false;
    order_stop(activities->orders, slot);
    activity->wayfinding.exploring = true;
    activity->wayfinding.explore_until = tick_after(activities->crowd, seconds);
    return true;
}

static WayfindingProgress explore(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    if (!is_ready_for_a_leg(activities, activity)) return WAYFINDING_ON;
    if (tick_has_come(crowd, activity->wayfinding.explore_until)) return WAYFINDING_EXPLORED;
    if (!take_leg(activities, activity, vec(0, 0))) stop_to_look(crowd, activity);
    return WAYFINDING_ON;
}

void wayfinding_end(Activity *activity)
{
    activity->wayfinding.stage = WAYFINDING_NONE;
    activity->wayfinding.exploring = false;
    activity->wayfinding.order = 0;
}

void wayfinding_resume(Activities *activities, Activity *activity, const Wayfinding *wayfinding)
{
    Crowd *crowd = activities->crowd;
    activity->wayfinding = *wayfinding;
    if (wayfinding->stage == WAYFINDING_WALKING)
        lead_straight_to(activities, activity, crowd->agents[activity->slot].order.spot);
    if (wayfinding->stage == WAYFINDING_LOOKING) lead_pause(crowd, activity);
}

/* Each place is one that it knows, or one that it does not. */
static bool knows_the_way(const Crowd *crowd, int32_t slot)
{
    const uint64_t draw =
        hash_mix(hash_mix(crowd->seed, crowd_id(crowd, slot)), crowd->agents[slot].order.target->hash);
    return hash_unit(draw) < agent_trait(crowd, slot, THRONG_TRAIT_FAMILIARITY);
}

/* The goal is in sight, or it is round the corner, or there is no way at all, which its order will report. */
static bool is_done_searching(const Activities *activities, const Activity *activity, Vec2 goal)
{
    const Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[activity->slot];
    const Vec2 at = crowd_position(crowd, activity->slot);
    Vec2 direction;
    const Flow flow = flow_of(activities, activity->slot, &direction);
    return (flow != FLOW_ONWARD && flow != FLOW_PENDING) || vec_distance(at, goal) <= agent->order.within ||
           (vec_distance(at, goal) < GOAL_SIGHT && lead_is_near(crowd, activity, goal, GOAL_SIGHT));
}

static bool search(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Wayfinding *wayfinding = &activity->wayfinding;
    const Vec2 at = crowd_position(crowd, activity->slot);
    const Vec2 goal = region_nearest(crowd->agents[activity->slot].order.target->region, at);
    if (!wayfinding->stranger || is_done_searching(activities, activity, goal)) return false;
    if (!is_ready_for_a_leg(activities, activity)) return true;
    const float distance = vec_distance(at, goal);
    wayfinding->legs_lost = distance < wayfinding->nearest - 1 ? 0 : wayfinding->legs_lost + 1;
    wayfinding->nearest = min_float(wayfinding->nearest, distance);
    return wayfinding->legs_lost < LEGS_UNTIL_ASKING && take_leg(activities, activity, vec_unit(vec_sub(goal, at)));
}

WayfindingProgress wayfinding_step(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Wayfinding *wayfinding = &activity->wayfinding;
    const Agent *agent = &crowd->agents[activity->slot];
    if (wayfinding->exploring) return explore(activities, activity);
    const Target *target = agent->order.target;
    const bool has_goal = target && target_has_region(target) && !crowd_is_flying(crowd, activity->slot);
    if (wayfinding->stage != WAYFINDING_NONE && !(has_goal && target->hash == wayfinding->order)) {
        wayfinding_end(activity);
        activity->led = false;
    }
    if (wayfinding->stranger && has_goal && target->hash != wayfinding->order && agent->order.means == MEANS_FIELD &&
        !activity->led) {
        wayfinding->order = target->hash;
        if (!knows_the_way(crowd, activity->slot) && set_out(activities, activity))
            trail_of(activities, activity)->count = 0;
    }
    if (wayfinding->stage == WAYFINDING_NONE) return WAYFINDING_OFF;
    if (search(activities, activity)) return WAYFINDING_ON;
    wayfinding->stage = WAYFINDING_NONE;
    lead_release(activities, activity);
    return WAYFINDING_OFF;
}
