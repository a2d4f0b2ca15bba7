/* Where a lift goes next, and whom it lets on and off there. */
#ifndef THRONG_LINKS_LIFTS_H
#define THRONG_LINKS_LIFTS_H

#include "behavior/links/links.h"

/* Each tick. */
void lift_move(const Crowd *crowd, Link *link);
/* Once a steering step. */
void lift_step(Links *links, Link *link);

#endif
