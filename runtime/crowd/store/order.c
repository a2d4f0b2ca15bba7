#include "crowd/store/order.h"

static void count_in_target(const Order *order, int32_t sign)
{
    Target *target = order->target;
    if (!target) return;
    target->arrived += sign * (order->phase == PHASE_HOLDING);
    target->claims += sign * order_claims_spot(order);
    target->entering += sign * (order->spot_claim == SPOT_INSIDE && order->phase == PHASE_MOVING);
}

void order_set_phase(Order *order, OrderPhase phase)
{
    count_in_target(order, -1);
    if (order->phase == PHASE_BLOCKED && phase != PHASE_BLOCKED) order->progress.held_ticks = 0;
    order->phase = (uint8_t)phase;
    order->at_gate &= order_is_under_way(order);
    count_in_target(order, 1);
}

void order_set_spot_claim(Order *order, SpotClaim claim)
{
    count_in_target(order, -1);
    order->spot_claim = (uint8_t)claim;
    count_in_target(order, 1);
}

ThrongAgentStatus order_status(const Order *order)
{
    if (order->at_gate) return THRONG_AGENT_WAITING;
    if (order->cut_off) return THRONG_AGENT_UNREACHABLE;
    switch ((OrderPhase)order->phase) {
    case PHASE_IDLE: return THRONG_AGENT_IDLE;
    case PHASE_BLOCKED: return THRONG_AGENT_BLOCKED;
    case PHASE_HOLDING: return THRONG_AGENT_ARRIVED;
    case PHASE_FAILED: return THRONG_AGENT_UNREACHABLE;
    case PHASE_WAITING:
        return order_claims_spot(order) && order->within > 0 ? THRONG_AGENT_BLOCKED : THRONG_AGENT_MOVING;
    case PHASE_MOVING:
    case PHASE_APPROACHING: break;
    }
    return THRONG_AGENT_MOVING;
}

OrderVerb order_verb_for(const Target *target)
{
    switch (target ? target->place.type : PLACE_NONE) {
    case PLACE_NONE: return VERB_STAND;
    case PLACE_AGENT: return VERB_CHASE;
    case PLACE_PATH: return VERB_WALK_PATH;
    case PLACE_EXITS: return VERB_LEAVE;
    case PLACE_SQUAD: return VERB_BE_LED;
    case PLACE_POINT:
    case PLACE_REGION:
    case PLACE_NAME: break;
    }
    return VERB_GO;
}

bool order_may_interrupt(OrderSource source, OrderSource interrupted)
{
#define BIT(name) (1U << SOURCE_##name)
    static const uint32_t INTERRUPTS[] = {
        [SOURCE_HOST] = UINT32_MAX,
        [SOURCE_SQUAD] = UINT32_MAX,
        [SOURCE_REACTION] = BIT(HOST) | BIT(ROUTINE) | BIT(VISIT) | BIT(WAYFINDING) | BIT(GROUP),
        [SOURCE_GROUP] = BIT(HOST) | BIT(ROUTINE) | BIT(VISIT) | BIT(WAYFINDING),
        [SOURCE_WAYFINDING] = BIT(HOST) | BIT(ROUTINE) | BIT(VISIT),
        [SOURCE_VISIT] = BIT(HOST) | BIT(ROUTINE),
        [SOURCE_ROUTINE] = 0,
    };
#undef BIT
    return INTERRUPTS[source] >> interrupted & 1U;
}
