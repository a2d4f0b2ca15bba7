#include "behavior/activities/visit_steps.h"

#include "behavior/activities/group.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/queue.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/seats.h"
#include "behavior/activities/visit.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/reports.h"
#include "motion/orders/spots.h"

static const float NEAR_ENOUGH = 1.5F; /* m from its spot, for someone who can get no nearer */
enum {
    GRACE_TICKS = 6,   /* after a use, in which the next order may come before it steps aside unasked */
    VACATE_TICKS = 90, /* at most, that a turn lasts while its user walks out of the goal */
    ASIDE_TICKS = 240,
    PASSED_OVER_TICKS = 60 * THRONG_TICKS_PER_SECOND
};

/* The routine goes on as if it had made the stop; anybody else stands. */
static void conclude(Activities *activities, Activity *activity, ThrongEventType outcome)
{
    Crowd *crowd = activities->crowd;
    const GoalVisit visit = activity->visit;
    const int32_t slot = activity->slot;
    visit_end(activities, activity);
    crowd_report(crowd, slot, outcome, visit.goal->text);
    if (outcome != THRONG_EVENT_USED) order_stop(activities->orders, slot);
    if (!visit.by_routine) return;
    routine_leave_stop(activities, slot, visit.goal, outcome != THRONG_EVENT_UNREACHABLE);
    activity->vacating.ordered = crowd->agents[slot].order.target != NULL;
}

static void call_up(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Name *goal = activity->visit.goal;
    if (activity->visit.stage == THRONG_USE_QUEUING) queue_leave(activities, activity);
    queue_of(activities, goal)->users++;
    const bool has_spots = goal_rules(crowd->things, goal)->spot_count > 0;
    if (has_spots) seats_take(activities, activity);
    visit_send_to_spot(activities, activity,
                       has_spots ? activity->seat.spot
                                 : spot_for_user(crowd, activity->slot, name_region(crowd->things, goal)));
}

static bool has_room(const Activities *activities, const Activity *activity)
{
    const GoalRules *rules = goal_rules(activities->crowd->things, activity->visit.goal);
    if (rules->spot_count > 0) return seats_are_free(activities, activity);
    return queue_of(activities, activity->visit.goal)->users < rules->capacity;
}

/* Where there is no line, nobody stands by an empty seat because a group waits for more. That ends after a while, or
 * the group might wait for ever. */
static bool is_next(const Activities *activities, const Activity *activity)
{
    const Crowd *crowd = activities->crowd;
    const int32_t first = queue_of(activities, activity->visit.goal)->first;
    if (!first || first == activity->slot) return has_room(activities, activity);
    const GoalRules *rules = goal_rules(crowd->things, activity->visit.goal);
    if (!rules->spot_count || rules->point_count) return false;
    const Activity *head = activity_of(activities, first);
    return (uint32_t)crowd->tick - head->visit.queued < PASSED_OVER_TICKS && has_room(activities, activity) &&
           !has_room(activities, head);
}

static bool is_at_goal(const Activities *activities, const Activity *activity)
{
    const Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[activity->slot];
    Vec2 direction;
    if (activity->stopped || agent->order.field == NO_FIELD) return activity->stopped;
    const Flow flow = fields_flow(activities->orders->fields, agent->order.field, crowd_position(crowd, activity->slot),
                                  agent_radius(agent), &direction);
    return flow == FLOW_NEAR || flow == FLOW_AT_GOAL;
}

static void approach(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &activity->visit;
    if (!is_next(activities, activity)) {
        if (!queue_approach(activities, activity)) return;
        visit->stage = THRONG_USE_QUEUING;
        visit->queued = (uint32_t)crowd->tick;
        visit->until = tick_after(crowd, agent_trait(crowd, activity->slot, THRONG_TRAIT_PATIENCE));
        queue_join(activities, activity);
        queue_wait(activities, activity);
        crowd_report(crowd, activity->slot, THRONG_EVENT_QUEUED, visit->goal->text);
    } else if (is_at_goal(activities, activity)) {
        call_up(activities, activity);
    } else if (activity->led) {
        const Place goal = {PLACE_NAME, .name = visit->goal};
        activity->led = !order_go(activities->orders, activity->slot, &goal, 0);
        activity->stopped = false;
    }
}

static void wait_in_queue(Activities *activities, Activity *activity)
{
    if (is_next(activities, activity)) call_up(activities, activity);
    else if (tick_has_come(activities->crowd, activity->visit.until))
        conclude(activities, activity, THRONG_EVENT_GAVE_UP);
    else queue_wait(activities, activity);
}

static double duration_of(Crowd *crowd, const Activity *activity)
{
    const Routine *routine = crowd->agents[activity->slot].profile->traits.routine;
    ThrongRange range = goal_rules(crowd->things, activity->visit.goal)->duration;
    if (range.high == 0 && activity->visit.by_routine && routine) range = routine->def.linger;
    return draw_from_range(crowd, activity->slot, range);
}

static void begin_use(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &activity->visit;
    const int32_t slot = activity->slot;
    const Vec2 at = crowd_position(crowd, slot);
    const Place goal = {PLACE_NAME, .name = visit->goal};
    if (!order_go(activities->orders, slot, &goal, 0)) return;
    order_stand_on(crowd, slot,
                   vec_distance(at, visit->spot) < NEAR_ENOUGH && lead_sees(crowd, activity, visit->spot) ? visit->spot
                                                                                                          : at,
                   PHASE_HOLDING);
    crowd_report(crowd, slot, THRONG_EVENT_ARRIVED, visit->goal->text);
    if (visit->spot_only) {
        visit_end(activities, activity);
        routine_linger(crowd, slot);
        return;
    }
    spot_face_the_counter(crowd, slot);
    visit->stage = THRONG_USE_USING;
    visit->until = tick_after(crowd, duration_of(crowd, activity));
    visit->scripted = goal_rules(crowd->things, visit->goal)->scripted;
    activity->led = false;
    if (seat_is_in_use(activities, activity)) seat_keep(activities, activity);
    crowd_report(crowd, slot, THRONG_EVENT_USING, visit->goal->text);
}

static void walk_up(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    const GoalVisit *visit = &activity->visit;
    const float left = vec_distance(crowd_position(crowd, activity->slot), visit->spot);
    const bool there = left < 0.3F || (activity->stopped && left < NEAR_ENOUGH);
    const bool has_seat = seat_is_in_use(activities, activity);
    const bool takes_seat = there && has_seat && seat_keep(activities, activity);
    if ((has_seat ? activity->seat.settled : there) || tick_has_come(crowd, visit->until))
        begin_use(activities, activity);
    else if (!takes_seat) lead_to(activities, activity, visit->spot);
}

/* The spot is cut off, though the goal is not. */
static void settle_for_here(Crowd *crowd, Activity *activity)
{
    const Vec2 at = crowd_position(crowd, activity->slot);
    activity->unreachable = false;
    if (spot_find_in_sight(crowd, activity->slot, name_region(crowd->things, activity->visit.goal),
                           &activity->visit.spot) ||
        vec_distance(at, region_nearest(name_region(crowd->things, activity->visit.goal), at)) > 2 * FLOW_NEAR_METRES)
        activity->unreachable = !lead_sees(crowd, activity, activity->visit.spot);
    else activity->visit.spot = at;
}

/* One who was only on the way has made no stop. */
static void turn_away(Activities *activities, Activity *activity)
{
    const GoalVisit *visit = &activity->visit;
    if (visit->by_routine && (visit->stage == THRONG_USE_APPROACHING || visit->spot_only))
        routine_continue(activities, activity->slot);
    else conclude(activities, activity, THRONG_EVENT_GAVE_UP);
}

static void use(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &activity->visit;
    visit->scripted &= goal_rules(crowd->things, visit->goal)->scripted && !goal_is_closed(crowd->things, visit->goal);
    if (visit->scripted) return;
    if (tick_has_come(crowd, visit->until)) conclude(activities, activity, THRONG_EVENT_USED);
    else if (seat_is_in_use(activities, activity) && !order_is_walking(&crowd->agents[activity->slot].order))
        seat_keep(activities, activity);
}

void visit_step(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &activity->visit;
    const bool gone = !name_region(crowd->things, visit->goal);
    if (!gone && activity->unreachable && visit->stage == THRONG_USE_CALLED && !seat_is_in_use(activities, activity))
        settle_for_here(crowd, activity);
    if (!crowd->agents[activity->slot].order.target && visit->stage != THRONG_USE_USING) {
        visit_end(activities, activity); /* its order has told of that already */
        return;
    }
    if (gone || activity->unreachable) {
        conclude(activities, activity, visit->stage == THRONG_USE_USING ? THRONG_EVENT_USED : THRONG_EVENT_UNREACHABLE);
        return;
    }
    if (visit->stage != THRONG_USE_USING && goal_is_closed(crowd->things, visit->goal)) {
        turn_away(activities, activity);
        return;
    }
    switch ((ThrongUseStage)visit->stage) {
    case THRONG_USE_APPROACHING: approach(activities, activity); break;
    case THRONG_USE_QUEUING: wait_in_queue(activities, activity); break;
    case THRONG_USE_CALLED: walk_up(activities, activity); break;
    default: use(activities, activity);
    }
}

void visit_follow_goal(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    GoalVisit *visit = &activity->visit;
    const bool was_seated = seat_is_in_use(activities, activity);
    if (activity->seat.goal && !seat_reclaim(activities, activity) && was_seated) {
        if (group_is_companion(activity)) activity->group.stage = GROUP_WALKING;
        else if (!visit->scripted && name_region(crowd->things, visit->goal)) visit_start_over(activities, activity);
    }
    if (visit->stage == THRONG_USE_USING && goal_is_closed(crowd->things, visit->goal))
        visit->until = closing_tick(crowd, activity->slot, visit->until);
}

/* Whoever is left standing in the goal or on the queue would be in everybody's way. */
static void step_aside(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Vacating *vacating = &activity->vacating;
    Vec2 spot;
    vacating->ordered = true;
    vacating->stepping =
        goal_rules(crowd->things, vacating->goal)->capacity != INT32_MAX &&
        spot_find_aside(crowd, activity->slot, vacating->goal, crowd_position(crowd, activity->slot), &spot) &&
        lead_straight_to(activities, activity, spot);
}

static void end_step(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[activity->slot];
    const bool at_goal = agent->order.target && agent->order.target->place.type == PLACE_NAME;
    activity->vacating.stepping = activity->led = false;
    if (agent_is_on_routine(agent)) routine_continue(activities, activity->slot);
    else if (at_goal)
        order_stand_on(crowd, activity->slot,
                       activity->stopped ? agent->order.spot : crowd_position(crowd, activity->slot), PHASE_HOLDING);
    else order_stop(activities->orders, activity->slot);
}

void vacating_step(Activities *activities, Activity *activity)
{
    Crowd *crowd = activities->crowd;
    Vacating *vacating = &activity->vacating;
    const Region *region = name_region(crowd->things, vacating->goal);
    const uint32_t ticks = (uint32_t)crowd->tick - vacating->since;
    if (region && !vacating->ordered && ticks >= GRACE_TICKS) step_aside(activities, activity);
    if (vacating->has_turn &&
        (!region || ticks >= VACATE_TICKS || !region_contains(region, crowd_position(crowd, activity->slot)))) {
        queue_of(activities, vacating->goal)->users--;
        vacating->has_turn = false;
    }
    if (vacating->stepping && (activity->stopped || ticks >= ASIDE_TICKS)) end_step(activities, activity);
    if (!vacating->has_turn && !vacating->stepping && (vacating->ordered || !region))
        vacating_end(activities, activity);
}
