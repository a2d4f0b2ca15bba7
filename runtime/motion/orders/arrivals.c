#include "motion/orders/arrivals.h"

#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "motion/orders/spot_claims.h"

/* Begins to stand, and keeps its claim. */
static void hold_spot(Crowd *crowd, int32_t slot, OrderPhase phase, bool has_spot)
{
    Order *order = &crowd->agents[slot].order;
    order_set_phase(order, phase);
    order->has_spot = has_spot;
    order->returning = false;
    crowd_wake(crowd, slot);
}

void order_arrive(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    const Target *target = order->target;
    if (order_is_dealt(order)) {
        hold_spot(crowd, slot, PHASE_HOLDING, order_is_walking(order) || order->has_spot);
        order->returning = order->means != MEANS_NONE;
    } else {
        const bool on_point = order->within == 0 && target->place.type == PLACE_POINT && target->users == 1 &&
                              order->means == MEANS_STRAIGHT;
        const bool approached = order_is_approaching(order);
        const bool asks = !approached && order->spot_claim != SPOT_REFUSED && !crowd_is_flying(crowd, slot) &&
                          (target->users > 1 || (target_is_region(target) && order->within == 0));
        if (on_point && !approached) order->spot = target->place.point;
        if (order->verb == VERB_CHASE) order_point(crowd, agent, &order->follow.met_at);
        order_stand(crowd, slot, PHASE_HOLDING, approached || on_point);
        order->returning = order->has_spot;
        if (asks && target_exists(crowd, target) && !target_is_moving(crowd, target)) spot_ask(crowd, slot);
    }
    crowd_report(crowd, slot, THRONG_EVENT_ARRIVED, name_text(target->place.name));
}

bool order_reach_spot(Crowd *crowd, int32_t slot, bool has_spot)
{
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    order->means = MEANS_NONE;
    if (!order_is_walking(order)) {
        hold_spot(crowd, slot, order->phase, has_spot);
        return false;
    }
    const bool was_blocked = order->phase == PHASE_BLOCKED;
    hold_spot(crowd, slot, PHASE_WAITING, has_spot);
    order->steps = 0;
    const bool arrives = may_stop_waiting(crowd, agent, crowd_position(crowd, slot));
    if (arrives) order_arrive(crowd, slot);
    else if (order->within > 0 && !was_blocked) crowd_report(crowd, slot, THRONG_EVENT_BLOCKED, NULL);
    return arrives;
}

/* Wherever it comes to rest will be its spot. */
static bool stop_short_of_spot(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    if (!order_claims_spot(order)) spot_ask(crowd, slot);
    if (!order_claims_spot(order)) return false;
    const Vec2 at = crowd_position(crowd, slot);
    const bool inside =
        is_at_target(crowd, orders->fields, agent, at) ||
        (order->within == 0 && order->spot_claim == SPOT_INSIDE && vec_distance(at, order->spot) < ON_THE_SPOT);
    order->spot = at;
    order_set_spot_claim(order, inside ? SPOT_INSIDE : SPOT_AROUND);
    if (order->within > 0 && order->spot_claim == SPOT_AROUND && order->phase == PHASE_HOLDING)
        order_set_phase(order, PHASE_MOVING);
    return order_reach_spot(crowd, slot, false);
}

/* One who has been shoved to the target's edge, or out of it, asks for another spot in it. */
static bool asks_to_step_in(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    Order *order = &agent->order;
    const Vec2 at = crowd_position(crowd, slot);
    if (order->spot_claim != SPOT_INSIDE || order->means != MEANS_NONE) return false;
    const bool has_area = order->within == 0 && target_has_region(order->target) &&
                          region_area(order->target->region) > 0 && region_contains(order->target->region, order->spot);
    if ((!has_area && order->within == 0 && vec_distance(at, order->spot) < 2 * ON_THE_SPOT) ||
        (is_at_target(crowd, orders->fields, agent, at) && !is_on_edge(order, at)))
        return false;
    order_set_spot_claim(order, SPOT_ASKED);
    spot_ask(crowd, slot);
    hold_spot(crowd, slot, order->phase, false);
    return true;
}

bool order_lose_spot(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    const Order *order = &crowd->agents[slot].order;
    if (order_is_dealt(order) || order_is_walking(order))
        return !asks_to_step_in(orders, slot) && stop_short_of_spot(orders, slot);
    if (order->phase == PHASE_WAITING) order_walk(crowd, slot, PHASE_MOVING, MEANS_NONE);
    else order_stand(crowd, slot, order->phase, false);
    return false;
}

static bool is_shoved_out_of_range(const Crowd *crowd, const Agent *agent)
{
    const Order *order = &agent->order;
    if (order->phase != PHASE_HOLDING || order->verb != VERB_GO || order->within == 0 ||
        !target_exists(crowd, order->target))
        return false;
    const float distance = vec_distance(target_nearest(crowd, order->target, order->spot), order->spot);
    return distance > max_float(order->within, agent_radius(agent)) + 2 * ON_THE_SPOT;
}

void order_come_to_rest(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Order *order = &crowd->agents[slot].order;
    if (order->has_spot || asks_to_step_in(orders, slot)) return;
    order->spot = crowd_position(crowd, slot);
    const bool out_of_range = is_shoved_out_of_range(crowd, &crowd->agents[slot]);
    if (order_is_dealt(order)) hold_spot(crowd, slot, order->phase, true);
    else if (out_of_range || (order->phase == PHASE_WAITING && order_claims_spot(order))) order_set_off(crowd, slot);
    else order_stand(crowd, slot, order->phase, true);
}

void order_refuse_spot(Orders *orders, int32_t slot)
{
    Order *order = &orders->crowd->agents[slot].order;
    follower_drop(&orders->followers, slot);
    if (order->phase == PHASE_HOLDING) order_stand(orders->crowd, slot, PHASE_HOLDING, false);
    else order_set_off(orders->crowd, slot);
    order_set_spot_claim(order, SPOT_REFUSED);
}
