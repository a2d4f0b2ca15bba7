#include "behavior/links/narrow_flights.h"

#include "behavior/links/riders.h"
#include "motion/following/gaps.h"

enum { LONGEST_TURN = 10 * THRONG_TICKS_PER_SECOND }; /* for which one end goes on while the other waits */

static float flight_width(const Link *link)
{
    const Vec2 axis = flight_axis(link);
    return min_float(fabsf(vec_cross(axis, vec_sub(link->edges[0][1], link->edges[0][0]))),
                     fabsf(vec_cross(axis, vec_sub(link->edges[1][1], link->edges[1][0]))));
}

bool flight_takes_turns(const Crowd *crowd, const Link *link)
{
    const float widest = crowd_widest(crowd);
    return link->type != THRONG_LINK_ESCALATOR && flight_width(link) < width_to_pass(widest, widest);
}

static float radius_of(const Crowd *crowd, const Rider *rider)
{
    return agent_radius(&crowd->agents[id_slot(rider->agent)]);
}

/* Someone who turns back on the flight then holds it the other way. */
static void follow_riders(const Crowd *crowd, Link *link)
{
    EACH_RIDER(rider, link) {
        const int32_t slot = id_slot(rider->agent);
        if (floors_link_at(crowd->floors, crowd_position(crowd, slot)) != link) continue;
        const float along = vec_dot(crowd_velocity(crowd, slot), flight_axis(link));
        rider->stage = RIDE_RIDING;
        if (fabsf(along) > 0.3F * agent_speed(&crowd->agents[slot])) rider->to = along > 0;
        rider->from = 1 - rider->to;
    }
}

void flight_give_turns(Crowd *crowd, Link *link)
{
    follow_riders(crowd, link);
    /* By the end that they come from: the largest who have a turn, or have waited for too long. */
    float widest[2] = {-INFINITY, -INFINITY};
    EACH_RIDER(rider, link)
        if (rider->stage != RIDE_WAITING) widest[rider->from] = max_float(widest[rider->from], radius_of(crowd, rider));
    const float width = flight_width(link);
    EACH_RIDER(rider, link) {
        const float radius = radius_of(crowd, rider);
        if (rider->stage == RIDE_WAITING && width >= width_to_pass(radius, widest[1 - rider->from])) {
            rider->stage = RIDE_CALLED;
            link->car.until = link->car.stop == rider->from ? link->car.until : (uint32_t)crowd->tick + LONGEST_TURN;
            link->car.stop = rider->from;
        }
        if (rider->stage != RIDE_WAITING) rider_control(crowd, id_slot(rider->agent), CONTROL_WALKS, vec(0, 0));
        if (rider->stage != RIDE_WAITING || (tick_is_reached(rider->since + LONGEST_TURN, crowd->tick) &&
                                             tick_is_reached(link->car.until, crowd->tick)))
            widest[rider->from] = max_float(widest[rider->from], radius);
    }
}
