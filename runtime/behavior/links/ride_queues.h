/* Who waits for a lift, a narrow flight or a link from point to point, and how they stand meanwhile. */
#ifndef THRONG_LINKS_RIDE_QUEUES_H
#define THRONG_LINKS_RIDE_QUEUES_H

#include "behavior/links/riders.h"

/* Each of these is for one link, once a steering step. Every link has the first before any has the second. */
void ride_queue_prune(Links *links, Link *link);
void ride_queue_enlist(Links *links, Link *link);
void ride_queue_direct(Links *links, const Link *link);

/* In metres: from a point of that stop's floor to the car there, or to the stop itself. */
float distance_to_car(const Floors *floors, const Link *link, int32_t stop, Vec2 point);

#endif
