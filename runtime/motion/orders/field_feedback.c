#include "motion/orders/field_feedback.h"

#include "crowd/store/crowd_search.h"

/* Slots a tick; between the two, as many as make a round in ROUND_TICKS. */
enum { FEWEST_REPORTS = 64, MOST_REPORTS = 2048, ROUND_TICKS = 15 };

void field_feedback_report_positions(Orders *orders)
{
    if (!fields_want_reports(orders->fields)) return;
    Crowd *crowd = orders->crowd;
    /* A power of two, so that the round keeps its pace while the crowd grows. */
    int32_t slots = FEWEST_REPORTS;
    while (slots < crowd->slot_count) slots *= 2;
    const int32_t share = clamp_int(slots / ROUND_TICKS, FEWEST_REPORTS, MOST_REPORTS);
    const int32_t ticks = (slots - 1) / share + 1;
    const int32_t first = (int32_t)(crowd->tick % ticks) * share;
    for (int32_t slot = first; slot < min_int(first + share, crowd->slot_count); slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (agent->profile && agent->order.field != NO_FIELD &&
            fields_want_report(orders->fields, agent->order.field, slot + crowd->tick / ticks))
            fields_report_position(orders->fields, agent->order.field, crowd_position(crowd, slot),
                                   agent_radius(agent));
    }
}

static bool count_traffic(void *context, int32_t slot, Vec2 position)
{
    const Orders *orders = context;
    fields_count_traffic(orders->fields, position, crowd_velocity(orders->crowd, slot));
    return true;
}

void field_feedback_count_traffic(Orders *orders)
{
    Crowd *crowd = orders->crowd;
    Box strip;
    if (!fields_open_traffic(orders->fields, crowd->population, &strip)) return;
    crowd_visit(crowd, strip, count_traffic, orders);
    fields_close_traffic(orders->fields);
}
