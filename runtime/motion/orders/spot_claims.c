#include "motion/orders/spot_claims.h"

#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "motion/following/arriving.h"

static bool list_for_dealing(Crowd *crowd, Target *target)
{
    if (!target->listed) target->listed = ARRAY_PUSH(crowd->memory, crowd->targets_to_deal, target->hash);
    return target->listed;
}

static bool link_claim(Crowd *crowd, int32_t slot)
{
    if (!ARRAY_RESERVE(crowd->memory, crowd->claim_links, crowd->slot_capacity)) return false;
    ClaimLink *links = crowd->claim_links.items;
    crowd->claim_links.count = max_int(crowd->claim_links.count, slot + 1);
    if (links[slot].previous) return true;
    int32_t *first = &crowd->agents[slot].order.target->first_claimant;
    links[slot] = (ClaimLink){slot, *first};
    if (*first) links[*first].previous = slot;
    *first = slot;
    return true;
}

static void unlink_claim(Crowd *crowd, int32_t slot)
{
    ClaimLink *links = crowd->claim_links.items;
    if (slot >= crowd->claim_links.count || !links[slot].previous) return;
    const ClaimLink link = links[slot];
    if (link.previous == slot) crowd->agents[slot].order.target->first_claimant = link.next;
    else links[link.previous].next = link.next;
    if (link.next) links[link.next].previous = link.previous == slot ? link.next : link.previous;
    links[slot] = (ClaimLink){0, 0};
}

void spot_ask(Crowd *crowd, int32_t slot)
{
    Order *order = &crowd->agents[slot].order;
    if (!list_for_dealing(crowd, order->target)) return;
    order->dealt_among = 0;
    if (!order_claims_spot(order) && link_claim(crowd, slot)) order_set_spot_claim(order, SPOT_ASKED);
}

void spot_release(Crowd *crowd, int32_t slot)
{
    Order *order = &crowd->agents[slot].order;
    unlink_claim(crowd, slot);
    if (order_claims_spot(order) && order->target->claims > 1) list_for_dealing(crowd, order->target);
    order_set_spot_claim(order, SPOT_NONE);
    order->dealt_among = 0;
}

bool spot_restore_claim(Crowd *crowd, int32_t slot)
{
    Order *order = &crowd->agents[slot].order;
    const SpotClaim claim = order->spot_claim;
    order->spot_claim = SPOT_NONE;
    order_set_spot_claim(order, claim);
    return list_for_dealing(crowd, order->target) && link_claim(crowd, slot);
}

void spot_give(Crowd *crowd, int32_t slot, Vec2 spot, SpotClaim claim)
{
    Order *order = &crowd->agents[slot].order;
    order_set_spot_claim(order, claim);
    /* Nobody out of range counts as arrived. */
    if (order->within > 0 && claim == SPOT_AROUND && order->phase == PHASE_HOLDING) {
        order_set_phase(order, PHASE_WAITING);
        crowd_report(crowd, slot, THRONG_EVENT_BLOCKED, NULL);
    }
    if (claim == SPOT_INSIDE && order->phase == PHASE_WAITING) order_set_phase(order, PHASE_MOVING);
    order->spot = spot;
    order->means = MEANS_UNDECIDED;
    order->has_spot = order->returning = !order_is_walking(order);
    crowd->agents[slot].result = RESULT_NONE; /* any result was about the old spot */
    crowd_wake(crowd, slot);
}

void spot_swap(Crowd *crowd, int32_t slot)
{
    const Order *order = &crowd->agents[slot].order;
    if (!order_is_dealt(order) || !crowd_in_columns(crowd, slot)) return;
    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[slot];
    const int32_t other = holder_in_the_way(crowd, slot, vec(c->preferred_vx[index], c->preferred_vy[index]));
    if (!other) return;
    const Order theirs = crowd->agents[other].order;
    spot_give(crowd, other, order->spot, order->spot_claim);
    spot_give(crowd, slot, theirs.spot, theirs.spot_claim);
}
