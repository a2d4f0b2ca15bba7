#include "motion/orders/field_feedback.h"

/* Slots a tick; between the two, as many as make a round in ROUND_TICKS. */
enum { FEWEST_SIGHTINGS = 64, MOST_SIGHTINGS = 2048, ROUND_TICKS = 15 };

static void sight_holders(Crowd *crowd)
{
    /* A power of two, so that the round keeps its pace while the crowd grows. */
    int32_t slots = FEWEST_SIGHTINGS;
    while (slots < crowd->slot_count) slots *= 2;
    const int32_t share = clamp_int(slots / ROUND_TICKS, FEWEST_SIGHTINGS, MOST_SIGHTINGS);
    const int32_t ticks = (slots - 1) / share + 1;
    const int32_t first = (int32_t)(crowd->tick % ticks) * share;
    for (int32_t slot = first; slot < min_int(first + share, crowd->slot_count); slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (agent->profile && agent->order.field != NO_FIELD &&
            fields_want_report(crowd->fields, agent->order.field, slot + crowd->tick / ticks))
            fields_report_position(crowd->fields, agent->order.field, crowd_position(crowd, slot), agent_radius(agent));
    }
}

static bool count_person(void *context, int32_t slot, Vec2 position)
{
    Crowd *crowd = context;
    fields_count_traffic(crowd->fields, position, crowd_velocity(crowd, slot));
    return true;
}

void census_take(Crowd *crowd)
{
    if (fields_want_reports(crowd->fields)) sight_holders(crowd);
    Box strip;
    if (!fields_open_traffic(crowd->fields, crowd->population, &strip)) return;
    crowd_visit(crowd, strip, count_person, crowd);
    fields_close_traffic(crowd->fields);
}
