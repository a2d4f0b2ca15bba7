#include "motion/orders/gate_waits.h"

#include "crowd/store/entries.h"
#include "crowd/store/reports.h"

static void begin_wait(Crowd *crowd, int32_t slot, int32_t gate, bool led)
{
    Agent *agent = &crowd->agents[slot];
    GateWait *wait = crowd_gate_wait(crowd, slot);
    const uint32_t shut_since = gate_shut_since(crowd->level, gate);
    if (!wait || !shut_since || !order_is_under_way(&agent->order)) return;
    const bool is_new = wait->lapsed || wait->gate != gate || wait->shut_since != shut_since;
    wait->gate = gate;
    wait->shut_since = shut_since;
    wait->led = led;
    wait->lapsed = false;
    if (!agent->order.at_gate) {
        agent->order.at_gate = true;
        agent->ticket = 0; /* it must not hold a narrow place meanwhile */
        if (agent->order.phase == PHASE_BLOCKED) order_set_phase(&agent->order, PHASE_MOVING);
        crowd_wake(crowd, slot);
    }
    if (is_new) crowd_report(crowd, slot, THRONG_EVENT_WAITING, gate_name(crowd->level, gate));
}

void gate_wait_review(Crowd *crowd, int32_t slot)
{
    const GateWait *wait = crowd_gate_wait(crowd, slot);
    if (wait && wait->found != NO_GATE) begin_wait(crowd, slot, wait->found, false);
    else crowd->agents[slot].order.at_gate = false;
}

void gate_wait_along(Crowd *crowd, int32_t slot, int32_t gate)
{
    GateWait *wait = crowd_gate_wait(crowd, slot);
    if (!wait) return;
    gate_wait_renew(crowd, slot);
    const int32_t current = awaited_gate(crowd, slot);
    begin_wait(crowd, slot, current == NO_GATE ? gate : current, true);
}

void gate_waits_resume(Crowd *crowd)
{
    if (level_has_gates(crowd->level) && ARRAY_RESERVE(crowd->memory, crowd->gate_waits, crowd->slot_count))
        crowd->gate_waits.count = crowd->slot_count;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        Agent *agent = &crowd->agents[slot];
        GateWait *wait = crowd_gate_wait(crowd, slot);
        agent->order.at_gate &= wait && agent->profile;
        if (!wait || !agent->order.at_gate) continue;
        const int32_t gate = level_nearest_gate(crowd->level, &agent->profile->mask, crowd_position(crowd, slot));
        *wait = (GateWait){gate, gate_shut_since(crowd->level, gate), .tick = (uint32_t)crowd->tick, .led = true};
    }
}
