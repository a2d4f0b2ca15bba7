/* Checks how a kind flies. */
#ifndef THRONG_WORLD_READ_FLIGHT_H
#define THRONG_WORLD_READ_FLIGHT_H

#include "world/read.h"

/* Each message begins with its key. */
ThrongStatus read_flight(ThrongWorld *world, const ThrongFlightDef *given, Flight *out_flight);

#endif
