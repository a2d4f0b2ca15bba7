#include "behavior/activities/dispatch.h"

#include "behavior/activities/leading.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/visit_steps.h"
#include "crowd/store/reports.h"
#include "motion/orders/order_results.h"

static void note_unreachable(Crowd *crowd, Activity *activity)
{
    lead_pause(crowd, activity);
    activity->unreachable = true;
}

/* Returns whether the activity has dealt with the result. */
static bool offer_to_activity(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    Activity *activity = activity_of(activities, slot);
    const Agent *agent = &crowd->agents[slot];
    if (!activity->led && !visit_has_control(activity)) return false;
    const bool using = activity->visit.stage == THRONG_USE_USING;
    switch ((OrderResult)agent->result) {
    case RESULT_UNDER_WAY:
        if (order_is_approaching(&agent->order)) lead_pause(crowd, activity);
        return agent->order.has_spot;
    case RESULT_ROUTE_ANSWERED:
        if (!follower_asks_again(&activities->orders->followers, slot) &&
            !follower_take_answer(&activities->orders->followers, slot))
            note_unreachable(crowd, activity);
        return true;
    case RESULT_UNREACHABLE:
        if (activity->led) note_unreachable(crowd, activity);
        else visit_end(activities, activity);
        return activity->led;
    case RESULT_SPOT_LOST:
    case RESULT_ARRIVED:
        if (using || activity->reaction.stage == REACTION_LEAVING ||
            (agent->result == RESULT_SPOT_LOST && !order_is_under_way(&agent->order)))
            return false;
        lead_pause(crowd, activity);
        return true;
    case RESULT_NEAR_GOAL:
    case RESULT_NEEDS_SPOT:
    case RESULT_WAKE: return true;
    default: return false;
    }
}

/* Someone pinned goes round their stops again, or else waits at the exit. */
static void turn_back_at_exit(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    order_stand(crowd, slot, PHASE_HOLDING, false);
    const Routine *routine = agent->profile->traits.routine;
    if (routine && routine->goals->count > 0) routine_start(activities, slot);
}

void dispatch_target_gone(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    const bool was_walking = order_is_under_way(&crowd->agents[slot].order);
    const Place place = crowd->agents[slot].order.target->place;
    order_stop(activities->orders, slot);
    if (agent_is_on_routine(&crowd->agents[slot])) routine_continue(activities, slot);
    else if (was_walking) crowd_report(crowd, slot, THRONG_EVENT_UNREACHABLE, name_text(place.name));
    /* A visit needs an order, so it cannot wait for its next turn to end. */
    Activity *activity = crowd->agents[slot].activity ? activity_of(activities, slot) : NULL;
    if (!activity || !activity->visit.goal || activity->visit.scripted || crowd->agents[slot].order.target) return;
    if (name_region(crowd->things, activity->visit.goal)) visit_end(activities, activity);
    else visit_step(activities, activity);
}

bool dispatch_result(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    activity_wake(activities, slot);
    if (agent->activity && offer_to_activity(activities, slot)) return false;
    switch (order_take_result(activities->orders, slot)) {
    case OUTCOME_NEAR_GOAL: routine_approach(activities, slot); break;
    case OUTCOME_WAKE: routine_continue(activities, slot); break;
    case OUTCOME_TARGET_GONE: dispatch_target_gone(activities, slot); break;
    case OUTCOME_ARRIVED:
        if (agent_is_on_routine(agent)) routine_linger(crowd, slot);
        break;
    case OUTCOME_FAILED:
        if (agent_is_on_routine(agent) && agent->order.verb != VERB_LEAVE) routine_skip(crowd, slot);
        break;
    case OUTCOME_AT_EXIT:
        if (!agent->pinned || !agent_is_on_routine(agent)) return true;
        turn_back_at_exit(activities, slot);
        break;
    case OUTCOME_NONE: break;
    }
    return false;
}

void dispatch_changed_targets(Activities *activities)
{
    Crowd *crowd = activities->crowd;
    targets_follow_names(&activities->orders->targets);
    for (int32_t i = 1; i < activities->records.count; i++)
        if (activities->records.items[i].slot) visit_follow_goal(activities, &activities->records.items[i]);
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !agent->order.target || target_is_point(agent->order.target)) continue;
        if (agent->order.target->region) order_follow_region(activities->orders, slot);
        else dispatch_target_gone(activities, slot);
        if (routine_stop_is_closed(crowd, slot)) routine_pass_over(activities, slot);
    }
}
