/* Directs those who take a link, or wait to: walks them up to it, and puts them on and off. */
#ifndef THRONG_LINKS_RIDERS_H
#define THRONG_LINKS_RIDERS_H

#include "behavior/links/links.h"

#define BY_THE_CAR 1.2F /* m from which the background gets on, and anybody whom time runs out for */

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_RIDER(rider, link)                                                                                        \
    for (Rider *rider = (link)->car.riders.items, *rider##_end = rider ? rider + (link)->car.riders.count : NULL;      \
         rider != rider##_end; rider++)
/* NOLINTEND(bugprone-macro-parentheses) */

int32_t riders_at_stage(const Link *link, RideStage stage);

/* `point` is for CONTROL_STEPS. */
void rider_control(Crowd *crowd, int32_t slot, RideControl control, Vec2 point);
/* For a living one whose ride, or wait, is cut short. */
void rider_release(Crowd *crowd, const Link *link, const Rider *rider);
void rider_drop(Link *link, int32_t index);
/* To the back of the queue. */
void rider_requeue(Link *link, int32_t index);

/* Returns whether it is there. */
bool rider_walk_up(Crowd *crowd, const Rider *rider, Vec2 place);
void rider_embark(Crowd *crowd, const Link *link, Rider *rider, Vec2 real);
/* It drops the rider. */
void rider_alight(Links *links, Link *link, const Rider *rider, Vec2 real);

#endif
