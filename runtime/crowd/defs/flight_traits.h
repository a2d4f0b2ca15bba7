/* What a kind says of how it flies, in metres and seconds. */
#ifndef THRONG_DEFS_FLIGHT_TRAITS_H
#define THRONG_DEFS_FLIGHT_TRAITS_H

#include "throng.h"

typedef struct FlightTraits {
    uint64_t hash; /* 0 when it is not given */
    float low, high;
    float min_speed, turn_rate, climb_rate; /* where the def has a negative one, it goes by the speed */
    ThrongFlightDef def;                    /* as given */
} FlightTraits;

static inline bool flight_flies(const FlightTraits *flight) { return flight->high > 0; }

#endif
