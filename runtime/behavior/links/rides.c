#include "behavior/links/rides.h"

#include "behavior/links/lifts.h"
#include "behavior/links/narrow_flights.h"
#include "behavior/links/point_links.h"
#include "behavior/links/ride_queues.h"
#include "crowd/defs/model.h"
#include "crowd/floors/link_ways.h"

static const float LEAST_NEW_WAIT = 8; /* m by which the cost of a queue must have changed, for ways to be found anew */
static const float TURN_SECONDS = 1;   /* that one takes to step up to a link */
enum { WAIT_REVIEW_TICKS = 2 * THRONG_TICKS_PER_SECOND };

/* Returns whether ways are to count another length for its queue. */
static bool review_wait(Link *link)
{
    const bool is_lift = link->type == THRONG_LINK_LIFT;
    const float round = is_lift ? 2 * LIFT_STOP_SECONDS + 1.5F * ride_seconds(link, 0, link->stop_count - 1)
                                : max_float(link->duration, TURN_SECONDS);
    const int32_t loads = riders_at_stage(link, RIDE_WAITING) / (is_lift ? link->capacity : 1);
    const float wait = WALKING_PACE_OF_WAYS * round * (float)loads;
    const bool matters = fabsf(wait - link->car.wait) > max_float(LEAST_NEW_WAIT, 0.3F * link->car.wait);
    if (!matters && (link->car.riders.count > 0 || link->car.wait == 0)) return false;
    link->car.wait = wait;
    return true;
}

void rides_tick(Links *links)
{
    Crowd *crowd = links->crowd;
    Floors *floors = crowd->floors;
    const bool steps = crowd->tick % STEER_TICKS == 0;
    Link *const end = floors->links.items + floors->links.count;
    for (Link *link = floors->links.items; link < end; link++) {
        link->car.step = vec(0, 0);
        link->car.climb = 0;
        if (link->type == THRONG_LINK_LIFT) lift_move(crowd, link);
        else if (!link_is_flight(link)) point_link_move(links, link);
        if (steps) ride_queue_prune(links, link);
    }
    const bool reviews = crowd->tick % WAIT_REVIEW_TICKS == 0 && floors_reserve_crossings(floors, links->level);
    bool waits_changed = false;
    for (Link *link = floors->links.items; steps && link < end; link++) {
        if (!link_is_flight(link) || flight_takes_turns(crowd, link)) ride_queue_enlist(links, link);
        if (link_is_flight(link)) flight_give_turns(crowd, link);
        else (link->type == THRONG_LINK_LIFT ? lift_step : point_link_step)(links, link);
        ride_queue_direct(links, link);
        waits_changed |= reviews && !link_is_flight(link) && review_wait(link);
    }
    if (waits_changed) floors_set_crossings(floors, links->level);
}

void rides_finish(Crowd *crowd, int32_t slot)
{
    const Link *link = floors_link_at(crowd->floors, crowd_position(crowd, slot));
    Rider *rider = link ? link_rider(link, crowd_id(crowd, slot)) : NULL;
    if (rider) rider->finished = true;
}

void ride_release_all(Crowd *crowd, Link *link)
{
    EACH_RIDER(rider, link)
        if (crowd_slot(crowd, rider->agent)) rider_release(crowd, link, rider);
    link->car.riders.count = 0;
}
