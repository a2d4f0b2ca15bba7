#include "behavior/activities/dispatch.h"

#include "behavior/activities/leading.h"
#include "behavior/activities/routine.h"
#include "behavior/activities/visit.h"
#include "crowd/store/reports.h"
#include "motion/orders/order_results.h"

static void strand(Crowd *crowd, Person *person)
{
    person_pause(crowd, person);
    person->stranded = true;
}

/* Returns whether the activity has dealt with the result. */
static bool offer_to_activity(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    Person *person = person_of(activities, slot);
    const Agent *agent = &crowd->agents[slot];
    if (!person->led && !visit_has_control(person)) return false;
    const bool using = person->visit.stage == THRONG_USE_USING;
    switch ((OrderResult)agent->result) {
    case RESULT_UNDER_WAY:
        if (order_is_approaching(&agent->order)) person_pause(crowd, person);
        return agent->order.has_spot;
    case RESULT_ROUTE_ANSWERED:
        if (!journey_asks_again(&activities->orders->followers, slot) &&
            !journey_take_answer(&activities->orders->followers, slot))
            strand(crowd, person);
        return true;
    case RESULT_UNREACHABLE:
        if (person->led) strand(crowd, person);
        else visit_end(activities, person);
        return person->led;
    case RESULT_SPOT_LOST:
    case RESULT_ARRIVED:
        if (using || (agent->result == RESULT_SPOT_LOST && !order_is_under_way(&agent->order))) return false;
        person_pause(crowd, person);
        return true;
    case RESULT_NEAR_GOAL:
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
    if (agent_is_on_routine(&crowd->agents[slot])) routine_go_on(activities, slot);
    else if (was_walking) crowd_report(crowd, slot, THRONG_EVENT_UNREACHABLE, name_text(place.name));
}

bool dispatch_result(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    if (agent->person && offer_to_activity(activities, slot)) return false;
    switch (order_take_result(activities->orders, slot)) {
    case OUTCOME_NEAR_GOAL: routine_approach(activities, slot); break;
    case OUTCOME_WAKE: routine_go_on(activities, slot); break;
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
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !agent->order.target || target_is_point(agent->order.target)) continue;
        if (agent->order.target->region) order_follow_region(activities->orders, slot);
        else dispatch_target_gone(activities, slot);
    }
}
