#include "motion/orders/order_results.h"

#include "crowd/store/reports.h"
#include "motion/following/path_walking.h"
#include "motion/orders/spots.h"

enum { STEP_IN_TRIES = 8 }; /* or a gap that cannot be reached would keep an agent moving for ever */

static bool find_spot_farther_on(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (agent->order.target->place.type == PLACE_POINT) return spot_find_past_door(crowd, slot, &agent->order.spot);
    return target_is_region(agent->order.target) && spot_find_inside(crowd, slot, &agent->order.spot);
}

static void make_room(Crowd *crowd, int32_t slot)
{
    if (!find_spot_farther_on(crowd, slot)) return;
    order_stand(crowd, slot, PHASE_HOLDING, true);
    crowd->agents[slot].order.spot_reason = SPOT_MAKING_ROOM;
}

static void arrive(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    const Target *target = order->target;

    /* Whoever has stopped short, at the edge of a crowd or `within` reach, stays there. */
    bool has_spot = false;
    if (order_is_approaching(order)) {
        has_spot = true;
    } else if (order->within == 0 && target->place.type == PLACE_POINT && target->users == 1 &&
               order->means == MEANS_STRAIGHT) {
        order->spot = target->place.point;
        has_spot = true;
    } else if (order->within == 0 && (order->means != MEANS_BRAKING || target->place.type == PLACE_POINT)) {
        has_spot = find_spot_farther_on(crowd, slot);
    }
    if (order->verb == VERB_FOLLOW) order_point(crowd, agent, &order->follow.met_at);
    order_stand(crowd, slot, PHASE_HOLDING, has_spot);
    order->returning = has_spot;
    if (order->returning && !agent_is_on_routine(agent) && !agent->activity) order->spot_reason = SPOT_MAKING_ROOM;
    crowd_report(crowd, slot, THRONG_EVENT_ARRIVED, name_text(target->place.name));
}

/* Whoever the crowd has left at the edge of their goal, or shoved back through its door, steps in once all have come.
 */
static void come_to_rest(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    if (!order->has_spot) order->spot = crowd_position(crowd, slot);
    StepIn step = STEP_IN_NEEDLESS;
    const bool shares_goal = order->phase == PHASE_HOLDING && order->target && order->target->users > 1 &&
                             !agent_is_on_routine(agent) && order->within == 0;
    if (shares_goal && order->step_in_tries < STEP_IN_TRIES) step = spot_find_to_step_in(orders, slot, &order->spot);
    order->step_in_tries += step != STEP_IN_NEEDLESS;
    order_stand(crowd, slot, order->phase, step != STEP_IN_LATER);
    order->returning = step == STEP_IN_NOW;
    if (step == STEP_IN_NOW) order->spot_reason = SPOT_STEPPING_IN;
}

static OrderOutcome give_up(Crowd *crowd, int32_t slot)
{
    Order *order = &crowd->agents[slot].order;
    order->failed_at = (uint16_t)level_change_count(crowd->level);
    if (order->phase == PHASE_FAILED) return OUTCOME_NONE;
    order_stand(crowd, slot, PHASE_FAILED, false);
    crowd_report(crowd, slot, THRONG_EVENT_UNREACHABLE, name_text(order->target->place.name));
    return OUTCOME_FAILED;
}

static OrderOutcome take_route(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    if (follower_asks_again(&orders->followers, slot)) return OUTCOME_NONE;
    if (!follower_take_answer(&orders->followers, slot)) return give_up(crowd, slot);
    if (crowd->agents[slot].order.phase == PHASE_FAILED) order_set_off(crowd, slot);
    return OUTCOME_NONE;
}

static void become_blocked(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    if (agent->order.field != NO_FIELD)
        fields_report_position(orders->fields, agent->order.field, crowd_position(crowd, slot), agent_radius(agent));
    order_set_phase(&agent->order, PHASE_BLOCKED);
    crowd_report(crowd, slot, THRONG_EVENT_BLOCKED, NULL);
}

OrderOutcome order_take_result(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    const OrderPhase phase = agent->order.phase;
    switch ((OrderResult)agent->result) {
    case RESULT_ARRIVED:
        if (agent->order.verb == VERB_LEAVE) return OUTCOME_AT_EXIT;
        arrive(crowd, slot);
        return OUTCOME_ARRIVED;
    case RESULT_NEAR_GOAL: return OUTCOME_NEAR_GOAL;
    case RESULT_TARGET_GONE: return OUTCOME_TARGET_GONE;
    case RESULT_WAKE: return OUTCOME_WAKE;
    case RESULT_UNREACHABLE: return give_up(crowd, slot);
    case RESULT_ROUTE_ANSWERED: return take_route(orders, slot);
    case RESULT_NEEDS_FIELD: order_find_field(orders, slot); break;
    case RESULT_NEEDS_ROUTE: order_find_route(orders, slot); break;
    case RESULT_BLOCKED: become_blocked(orders, slot); break;
    case RESULT_IN_THE_WAY: make_room(crowd, slot); break;
    case RESULT_AT_REST: come_to_rest(orders, slot); break;
    case RESULT_PATH_BLOCKED:
        join_path(crowd, slot, true);
        order_walk(crowd, slot, phase, MEANS_UNDECIDED);
        break;
    case RESULT_UNDER_WAY:
        agent->wake_tick = 0;
        order_set_off(crowd, slot);
        break;
    case RESULT_SPOT_LOST:
        if (phase == PHASE_WAITING) order_walk(crowd, slot, PHASE_MOVING, MEANS_NONE);
        else order_stand(crowd, slot, phase, false);
        break;
    case RESULT_IN_GAP:
    case RESULT_NONE: break;
    }
    return OUTCOME_NONE;
}
