/* Checks how a kind flies. */
#ifndef THRONG_SCENE_READ_FLIGHT_H
#define THRONG_SCENE_READ_FLIGHT_H

#include "crowd/defs/flight_traits.h"

/* Each message begins with its key. */
ThrongStatus read_flight(ThrongWorld *world, const ThrongFlightDef *given, FlightTraits *out_flight);

#endif
