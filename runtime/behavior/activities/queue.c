#include "behavior/activities/queue.h"

#include "behavior/activities/leading.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "motion/orders/spots.h"

static const float NO_PLACE = -1;
static const float QUEUE_GAP = 0.25F;      /* m between two bodies in a queue */
static const float MOVED_UP = 0.08F;       /* m: the one before has to open this much more before one follows */
static const float JOIN_REACH = 1.3F;      /* m from the end of the queue */
static const float PASSING_SIDE = 1.0F;    /* m: the end of the queue is made for from beside it, not through it */
static const float WAITING_REACH = 2.2F;   /* m from the tail or the goal, where the first who has no place waits */
static const float WAITING_SPREAD = 0.65F; /* m more, by the root of their number */
static const float SIGHT = 15.0F;          /* m: from here one sees that there is a queue */

static const float LOOK_EVERY = 4.0F; /* m of distance to where one is led, for each step between two looks */

/* To look along a way costs by its length, and a far end shifts little, so one who is on the way looks the less often
 * the farther it is. By chance, as the background takes its steps at a period of its own. */
static bool walks_on_unseeing(const Crowd *crowd, const Activity *activity, Vec2 to)
{
    if (!activity->led || activity->stopped || !order_is_walking(&crowd->agents[activity->slot].order)) return false;
    const float chance = hash_unit(hash_mix(hash_mix(crowd->seed, (uint64_t)crowd->tick), (uint64_t)activity->slot));
    return chance * vec_distance(crowd_position(crowd, activity->slot), to) > LOOK_EVERY;
}

/* A point of the queue, and the way from there toward its tail. */
static Vec2 queue_point(const GoalRules *rules, float along, Vec2 *out_backward)
{
    const Vec2 *from = rules->points;
    for (; from < rules->points + rules->point_count - 2 && along > vec_distance(from[0], from[1]); from++)
        along -= vec_distance(from[0], from[1]);
    *out_backward = vec_unit(vec_sub(from[1], from[0]));
    return vec_along(from[0], *out_backward, along);
}

static float spacing(const Crowd *crowd, int32_t slot, int32_t ahead)
{
    return agent_radius(&crowd->agents[slot]) + agent_radius(&crowd->agents[ahead]) + QUEUE_GAP +
           agent_trait(crowd, slot, THRONG_TRAIT_PERSONAL_SPACE);
}

/* Where on the queue the agent would stand behind that one, who may be nobody. */
static float place_behind(const Activities *activities, const Activity *activity, int32_t ahead)
{
    const Crowd *crowd = activities->crowd;
    const GoalRules *rules = goal_rules(crowd->things, activity->visit.goal);
    if (!ahead) return rules->point_count ? 0 : NO_PLACE;
    const float before = activity_of(activities, ahead)->visit.along;
    const float along = before + spacing(crowd, activity->slot, ahead);
    return before >= 0 && along <= rules->length ? along : NO_PLACE;
}

/* A queue may be drawn along a wall, or clip one. */
static Vec2 standing_point(const Crowd *crowd, const Activity *activity, float along, Vec2 *out_backward)
{
    const float radius = agent_radius(&crowd->agents[activity->slot]) + 0.02F;
    const Vec2 point = queue_point(goal_rules(crowd->things, activity->visit.goal), along, out_backward);
    Vec2 spot;
    return level_fits(crowd->level, point, radius) || !level_free_spot(crowd->level, point, radius, 3, &spot) ? point
                                                                                                              : spot;
}

/* What those with no place on the queue gather at. */
static Vec2 waiting_point(const Crowd *crowd, const Activity *activity)
{
    const GoalRules *rules = goal_rules(crowd->things, activity->visit.goal);
    Vec2 backward;
    if (rules->point_count) return standing_point(crowd, activity, rules->length, &backward);
    return region_nearest(name_region(crowd->things, activity->visit.goal), crowd_position(crowd, activity->slot));
}

static float waiting_reach(const Activities *activities, const Activity *activity)
{
    const Crowd *crowd = activities->crowd;
    const Name *goal = activity->visit.goal;
    const float on_queue = goal_rules(crowd->things, goal)->length / spacing(crowd, activity->slot, activity->slot);
    return WAITING_REACH + WAITING_SPREAD * sqrtf(max_float((float)queue_of(activities, goal)->waiting - on_queue, 0));
}

typedef struct NearerQuery {
    const Activities *activities;
    const Crowd *crowd;
    const Name *goal;
    Vec2 end;
    float distance;
} NearerQuery;

static bool is_not_nearer_to_queue(void *context, int32_t slot, Vec2 position)
{
    const NearerQuery *query = context;
    if (!query->crowd->agents[slot].activity) return true;
    const Activity *other = activity_of(query->activities, slot);
    return other->visit.goal != query->goal || other->visit.stage != THRONG_USE_APPROACHING || !other->led ||
           vec_distance(position, query->end) >= query->distance;
}

/* Of those who come together the nearest joins first, so that nobody has to squeeze past another. */
static bool is_first_to_come(const Activities *activities, const Activity *activity, Vec2 end)
{
    const Crowd *crowd = activities->crowd;
    NearerQuery query = {activities, crowd, activity->visit.goal, end,
                         vec_distance(crowd_position(crowd, activity->slot), end) - 1e-3F};
    return crowd_visit(crowd, box_around(end, query.distance), is_not_nearer_to_queue, &query);
}

static Vec2 way_to_end(const Activities *activities, const Activity *activity, Vec2 end, Vec2 backward)
{
    const Crowd *crowd = activities->crowd;
    const Vec2 offset = vec_sub(crowd_position(crowd, activity->slot), end);
    if (!queue_of(activities, activity->visit.goal)->last || vec_dot(offset, backward) > 0) return end;
    const Vec2 beside =
        vec_along(end, vec_right(backward), vec_cross(backward, offset) > 0 ? PASSING_SIDE : -PASSING_SIDE);
    return lead_sees(crowd, activity, beside) ? beside : end;
}

bool queue_approach(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    const Name *goal = activity->visit.goal;
    const float along = place_behind(activities, activity, queue_of(activities, goal)->last);
    Vec2 backward = vec(0, 0);
    const Vec2 end = along >= 0 ? standing_point(crowd, activity, along, &backward) : waiting_point(crowd, activity);
    const float reach = along >= 0 ? JOIN_REACH : waiting_reach(activities, activity);
    if (lead_is_near(crowd, activity, end, activity->stopped ? 2 * reach : reach) &&
        (along < 0 || activity->stopped || is_first_to_come(activities, activity, end)))
        return true;
    if (!goal_rules(crowd->things, goal)->point_count) return activity->stopped;

    if (walks_on_unseeing(crowd, activity, end)) return false;
    const Vec2 at = crowd_position(crowd, activity->slot);
    const bool at_goal =
        activity->stopped ||
        lead_is_near(crowd, activity, region_nearest(name_region(crowd->things, goal), at), FLOW_NEAR_METRES);
    if (activity->led || at_goal || lead_is_near(crowd, activity, end, SIGHT + goal_rules(crowd->things, goal)->length))
        lead_to(activities, activity, way_to_end(activities, activity, end, backward));
    return false;
}

void queue_join(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &activity->visit;
    GoalQueue *queue = queue_of(activities, visit->goal);
    visit->along = place_behind(activities, activity, queue->last);
    visit->spot = crowd_position(crowd, activity->slot);
    if (visit->along < 0)
        spot_find_for_waiting(crowd, activity->slot, visit->goal, waiting_point(crowd, activity), &visit->spot);
    activity->stopped = false;
    visit->ahead = queue->last;
    visit->behind = 0;
    *(queue->last ? &activity_of(activities, queue->last)->visit.behind : &queue->first) = activity->slot;
    queue->last = activity->slot;
    queue->waiting++;
}

void queue_leave(Activities *activities, Activity *activity)
{
    const GoalVisit *visit = &activity->visit;
    GoalQueue *queue = queue_of(activities, visit->goal);
    *(visit->ahead ? &activity_of(activities, visit->ahead)->visit.behind : &queue->first) = visit->behind;
    *(visit->behind ? &activity_of(activities, visit->behind)->visit.ahead : &queue->last) = visit->ahead;
    queue->waiting--;
}

/* Each waits for room to open, so that a move runs down the queue as a wave. */
static bool has_room_to_move_up(const Activities *activities, const Activity *activity)
{
    const Crowd *crowd = activities->crowd;
    const GoalVisit *visit = &activity->visit;
    if (!visit->ahead || visit->along < 0) return true;
    const Vec2 before = crowd_position(crowd, visit->ahead);
    return vec_distance(before, visit->spot) > spacing(crowd, activity->slot, visit->ahead) + MOVED_UP ||
           vec_distance(before, activity_of(activities, visit->ahead)->visit.spot) < QUEUE_GAP;
}

void queue_wait(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &activity->visit;
    const float along = place_behind(activities, activity, visit->ahead);
    if (along < 0 && visit->along >= 0)
        spot_find_for_waiting(crowd, activity->slot, visit->goal, waiting_point(crowd, activity), &visit->spot);
    if (along < 0 || along > visit->along || has_room_to_move_up(activities, activity)) visit->along = along;

    Vec2 sight = waiting_point(crowd, activity);
    if (visit->along >= 0) {
        Vec2 backward;
        visit->spot = standing_point(crowd, activity, visit->along, &backward);
        sight = visit->ahead ? vec_along(visit->spot, backward, -3)
                             : region_nearest(name_region(crowd->things, visit->goal), visit->spot);
    } else if (activity->stopped) {
        visit->spot = crowd->agents[activity->slot].order.spot;
    }
    const Order *order = &crowd->agents[activity->slot].order;
    const bool is_sent = order_is_approaching(order) && vec_is_zero(vec_sub(order->spot, visit->spot));
    if (!is_sent || !walks_on_unseeing(crowd, activity, visit->spot)) lead_to(activities, activity, visit->spot);
    lead_look_at(crowd, activity, sight);
}
