#include "motion/orders/order_results.h"

#include "crowd/store/reports.h"
#include "motion/following/path_walking.h"
#include "motion/orders/arrivals.h"
#include "motion/orders/gate_waits.h"
#include "motion/orders/hold_ups.h"
#include "motion/orders/partial_orders.h"
#include "motion/orders/spot_claims.h"

static OrderOutcome give_up(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Order *order = &crowd->agents[slot].order;
    order->failed_at = (uint16_t)level_change_count(crowd->level);
    if (order->phase == PHASE_FAILED) return OUTCOME_NONE;
    order_stand(crowd, slot, PHASE_FAILED, false);
    crowd_report(crowd, slot, THRONG_EVENT_UNREACHABLE, name_text(order->target->place.name));
    if (order->partial) partial_order_fail(orders, slot);
    return OUTCOME_FAILED;
}

static OrderOutcome take_route(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    if (follower_asks_again(&orders->followers, slot)) return OUTCOME_NONE;
    const bool found = follower_take_answer(&orders->followers, slot);
    if (!found && !order_is_dealt(&crowd->agents[slot].order)) return give_up(orders, slot);
    if (!found) order_refuse_spot(orders, slot);
    else if (crowd->agents[slot].order.phase == PHASE_FAILED) order_set_off(crowd, slot);
    if (follower_is_cramped(&orders->followers, &crowd->agents[slot])) order_change_to_field(orders, slot);
    return OUTCOME_NONE;
}

OrderOutcome order_take_result(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    const OrderPhase phase = agent->order.phase;
    /* Whoever it follows may have been removed by an earlier result. */
    if (agent->order.verb == VERB_CHASE && agent->result != RESULT_ARRIVED &&
        !target_exists(crowd, agent->order.target))
        return OUTCOME_TARGET_GONE;
    switch ((OrderResult)agent->result) {
    case RESULT_ARRIVED:
        if (agent->order.verb == VERB_LEAVE) return OUTCOME_AT_EXIT;
        order_arrive(crowd, slot);
        return OUTCOME_ARRIVED;
    case RESULT_ON_SPOT: return order_reach_spot(crowd, slot, true) ? OUTCOME_ARRIVED : OUTCOME_NONE;
    case RESULT_SPOT_LOST: return order_lose_spot(orders, slot) ? OUTCOME_ARRIVED : OUTCOME_NONE;
    case RESULT_NEAR_GOAL: return OUTCOME_NEAR_GOAL;
    case RESULT_TARGET_GONE: return OUTCOME_TARGET_GONE;
    case RESULT_WAKE: return OUTCOME_WAKE;
    case RESULT_UNREACHABLE: return give_up(orders, slot);
    case RESULT_ROUTE_ANSWERED: return take_route(orders, slot);
    case RESULT_NEEDS_FIELD: order_find_field(orders, slot); break;
    case RESULT_NEEDS_WAY: order_ask_the_way(orders, slot); break;
    case RESULT_NEEDS_ROUTE: order_find_route(orders, slot); break;
    case RESULT_REVIEW: review_progress(orders, slot); break;
    case RESULT_NEEDS_SPOT: spot_ask(crowd, slot); break;
    case RESULT_IN_THE_WAY: spot_swap(crowd, slot); break;
    case RESULT_AT_REST: order_come_to_rest(orders, slot); break;
    case RESULT_PATH_BLOCKED:
        follower_drop(&orders->followers, slot); /* it leads back to where it last joined */
        join_path(crowd, slot, true);
        order_walk(crowd, slot, phase, MEANS_UNDECIDED);
        break;
    case RESULT_UNDER_WAY:
        agent->wake_tick = 0;
        order_set_off(crowd, slot);
        break;
    case RESULT_GATE: gate_wait_review(crowd, slot); break;
    case RESULT_IN_GAP:
    case RESULT_NONE: break;
    }
    return OUTCOME_NONE;
}
