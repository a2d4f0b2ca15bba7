/* Who waits for a lift, a narrow flight or a link from point to point, and how they stand meanwhile. */
#ifndef THRONG_LINKS_RIDE_QUEUES_H
#define THRONG_LINKS_RIDE_QUEUES_H

#include "behavior/links/links.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_RIDER(rider, link)                                                                                        \
    for (Rider *rider = (link)->car.riders.items, *rider##_end = rider ? rider + (link)->car.riders.count : NULL;      \
         rider != rider##_end; rider++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Each of these is for one link, once a steering step. Every link has the first before any has the second. */
void ride_queue_prune(Links *links, Link *link);
void ride_queue_enlist(Links *links, Link *link);
void ride_queue_direct(Links *links, const Link *link);

/* In metres: from a point of that stop's floor to the car there, or to the stop itself. */
float distance_to_car(const Floors *floors, const Link *link, int32_t stop, Vec2 point);

/* `point` is for CONTROL_STEPS. */
void rider_control(Crowd *crowd, int32_t slot, RideControl control, Vec2 point);
/* For a living one whose ride, or wait, is cut short. */
void rider_release(Crowd *crowd, const Link *link, const Rider *rider);
void rider_drop(Link *link, int32_t index);

#endif
