#include "motion/reservations/jams.h"

#include "crowd/store/crowd_search.h"

static const float JAM_REACH = 2.0F; /* widths */

enum { JAM_TICKS = 10 * THRONG_TICKS_PER_SECOND, MOST_JAMS = 64 };

typedef struct OncomingQuery {
    const Reservations *reservations;
    Vec2 at, heading;
    const Target *target;
} OncomingQuery;

static Vec2 heading_of(const Crowd *crowd, int32_t slot)
{
    const Columns *c = &crowd->store.now;
    return vec_unit(vec(c->preferred_vx[crowd->entries[slot]], c->preferred_vy[crowd->entries[slot]]));
}

/* Neither is one who backs out of a wedge, or has the same target and only comes to a door from its other post. */
static bool is_not_oncoming(void *context, int32_t slot, Vec2 position)
{
    const OncomingQuery *query = context;
    const Crowd *crowd = query->reservations->crowd;
    const Agent *other = &crowd->agents[slot];
    if (other->ticket && query->reservations->tickets.items[other->ticket - 1].yielding_steps > 0) return true;
    return !crowd_in_columns(crowd, slot) || !order_presses_on(&other->order) ||
           (query->target && other->order.target == query->target) ||
           vec_dot(heading_of(crowd, slot), query->heading) > -0.5F ||
           !level_in_sight(crowd->level, query->at, position);
}

bool jams_note(Reservations *reservations, int32_t slot)
{
    const Crowd *crowd = reservations->crowd;
    const float radius = agent_radius(&crowd->agents[slot]);
    OncomingQuery query = {reservations, crowd_position(crowd, slot), heading_of(crowd, slot),
                           crowd->agents[slot].order.target};
    const Gap gap = gap_at(crowd->level, query.at, query.heading, LOCKING_WIDTH * radius);
    query.heading = gap.axis;
    return gap.width > 0 && !crowd_visit(crowd, box_around(query.at, gap.width), is_not_oncoming, &query) &&
           jams_add(reservations, &gap);
}

bool jams_add(Reservations *reservations, const Gap *gap)
{
    Jam *jam = jam_at(reservations, gap->middle);
    if (!jam) {
        if (reservations->jams.count == MOST_JAMS ||
            !ARRAY_PUSH(reservations->crowd->memory, reservations->jams, (Jam){.at = gap->middle}))
            return false;
        jam = &reservations->jams.items[reservations->jams.count - 1];
    }
    jam->width = max_float(jam->width, gap->width);
    jam->ends = reservations_now(reservations) + JAM_TICKS;
    return true;
}

Jam *jam_at(const Reservations *reservations, Vec2 point)
{
    for (int32_t i = 0; i < reservations->jams.count; i++) {
        Jam *jam = &reservations->jams.items[i];
        const float reach = JAM_REACH * jam->width;
        if (vec_distance_squared(jam->at, point) < reach * reach) return jam;
    }
    return NULL;
}

void jam_prolong(const Reservations *reservations, Jam *jam, float radius)
{
    if (could_lock(jam->width, radius)) jam->ends = reservations_now(reservations) + JAM_TICKS;
}

void jams_expire(Reservations *reservations)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < reservations->jams.count; i++)
        if (ticks_since(reservations, reservations->jams.items[i].ends) < 0)
            reservations->jams.items[kept++] = reservations->jams.items[i];
    reservations->jams.count = kept;
}
