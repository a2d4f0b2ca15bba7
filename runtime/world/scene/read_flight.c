#include "world/scene/read_flight.h"

#include "world/scene/defs.h"
#include "world/scene/read.h"
#include "world/step/world.h"

static const double HIGHEST = 10000; /* m */

ThrongStatus read_flight(ThrongWorld *world, const ThrongFlightDef *given, FlightTraits *out_flight)
{
    READ_DEF(ThrongFlightDef, def, throng_flight_def_init, given, 0, &world->error);
    FlightTraits flight = {.turn_rate = (float)def.turn_rate, .def = def};
    TRY(read_length(world, "low", def.low, 0, HIGHEST, &flight.low));
    TRY(read_length(world, "high", def.high, 0, HIGHEST, &flight.high));
    if (def.high < def.low)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "high: must be at least low, which is %g, not %g", def.low,
                    def.high);
    TRY(check_number(&world->error, "turn_rate", def.turn_rate, 0.05, 30));
    if (!(def.min_speed < 0)) TRY(read_length(world, "min_speed", def.min_speed, 0, 50, &flight.min_speed));
    if (!(def.climb_rate < 0)) TRY(read_length(world, "climb_rate", def.climb_rate, 0.01, 50, &flight.climb_rate));
    const double parts[] = {def.low, def.high, def.min_speed, def.turn_rate, def.climb_rate};
    for (int32_t i = 0; i < COUNT_OF(parts); i++) flight.hash = hash_double(flight.hash, parts[i]) | 1U;
    *out_flight = flight;
    return THRONG_OK;
}
