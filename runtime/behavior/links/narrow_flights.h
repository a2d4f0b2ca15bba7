/* Turns on stairs and ramps that are too narrow for two to pass. People wait before the end, as for a lift. */
#ifndef THRONG_LINKS_NARROW_FLIGHTS_H
#define THRONG_LINKS_NARROW_FLIGHTS_H

#include "behavior/links/links.h"

/* Whether any two of the crowd may lock on it. */
bool flight_takes_turns(const Crowd *crowd, const Link *link);

/* Once a steering step: lets on whoever would meet nobody that it cannot pass. */
void flight_give_turns(Crowd *crowd, Link *link);

#endif
