#include "world/readers/read_traits.h"

#include "world/readers/defs.h"
#include "world/readers/read_columns.h"
#include "world/readers/read_steering.h"
#include "world/readers/reader.h"

static const char *const NO_NAMES[] = {NULL};

static ThrongStatus read_number(const Reader *reader, const ThrongTrait *trait, Traits *traits)
{
    if ((uint32_t)trait->key >= THRONG_TRAIT_COUNT)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "numbers: there is no trait %d", (int)trait->key);
    const TraitSpec *spec = &TRAIT_SPECS[trait->key];
    const double scale = trait_scale(reader, trait->key);
    TRY(check_range(reader->error, spec->key, trait->value, spec->least * scale, spec->most * scale));
    if (spec->unit == TRAIT_UNIT_CODE &&
        (trait->value.low != trait->value.high || trait->value.low != floor(trait->value.low)))
        return FAIL(reader->error, THRONG_ERROR_INVALID, "%s: must be one whole number", spec->key);
    traits->given |= 1U << trait->key;
    traits->numbers[trait->key] = (TraitRange){(float)(trait->value.low / scale), (float)(trait->value.high / scale)};
    return THRONG_OK;
}

static ThrongStatus read_routine(const Reader *reader, const ThrongRoutineDef *given, Routine **out_routine)
{
    READ_DEF(ThrongRoutineDef, def, DEFAULT_DEFS.routine, given, 0, reader->error);
    const char *key = def.in_order ? "steps" : "visit";
    const NameList *goals;
    const NameList *exits;
    TRY(read_names(reader, key, def.goals ? def.goals : NO_NAMES, THRONG_THING_GOAL, &goals));
    TRY(read_names(reader, "leave", def.exits ? def.exits : NO_NAMES, THRONG_THING_GOAL, &exits));
    TRY(check_range(reader->error, "stops", def.stops, 0, 1e9));
    TRY(check_range(reader->error, "linger", def.linger, 0, INFINITY));
    TRY(check_range(reader->error, "explore", def.explore, 0, INFINITY));

    Routine *routine = *out_routine =
        memory_take(reader->memory, 1, sizeof(Routine) + (size_t)goals->count * sizeof(double));
    if (!routine) return FAIL_MEMORY(reader->error);
    *routine = (Routine){{1, 0}, goals, exits, def};
    routine->def.goals = goals->texts;
    routine->def.exits = exits->texts;
    routine->def.weights = routine->weights;
    uint64_t hash = hash_mix(hash_mix(goals->hash, exits->hash), def.in_order);
    for (int32_t i = 0; i < goals->count; i++) {
        routine->weights[i] = def.weights ? def.weights[i] : 1;
        TRY_UNDER(reader->error, check_number(reader->error, goals->texts[i], routine->weights[i], 0, 1e12), "%s.",
                  key);
        hash = hash_double(hash, routine->weights[i]);
    }
    hash = hash_double(hash_double(hash, def.stops.low), def.stops.high);
    hash = hash_double(hash_double(hash, def.explore.low), def.explore.high);
    routine->shared.hash = hash_double(hash_double(hash, def.linger.low), def.linger.high);
    return THRONG_OK;
}

static const double HIGHEST = 10000; /* m */

static ThrongStatus read_flight(const Reader *reader, const ThrongFlightDef *given, FlightTraits *out_flight)
{
    READ_DEF(ThrongFlightDef, def, DEFAULT_DEFS.flight, given, 0, reader->error);
    FlightTraits flight = {.turn_rate = (float)def.turn_rate, .def = def};
    TRY(read_length(reader, "low", def.low, 0, HIGHEST, &flight.low));
    TRY(read_length(reader, "high", def.high, 0, HIGHEST, &flight.high));
    if (def.high < def.low)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "high: must be at least low, which is %g, not %g", def.low,
                    def.high);
    TRY(check_number(reader->error, "turn_rate", def.turn_rate, 0.05, 30));
    if (!(def.min_speed < 0)) TRY(read_length(reader, "min_speed", def.min_speed, 0, 50, &flight.min_speed));
    if (!(def.climb_rate < 0)) TRY(read_length(reader, "climb_rate", def.climb_rate, 0.01, 50, &flight.climb_rate));
    const double parts[] = {def.low, def.high, def.min_speed, def.turn_rate, def.climb_rate};
    for (int32_t i = 0; i < COUNT_OF(parts); i++) flight.hash = hash_double(flight.hash, parts[i]) | 1U;
    *out_flight = flight;
    return THRONG_OK;
}

static ThrongStatus read_limit(const Reader *reader, const char *key, const ThrongRange *given, double unit,
                               TraitRange *range)
{
    if (!given) return THRONG_OK;
    TRY(check_range(reader->error, key, *given, 1e-3 * unit, 1e9 * unit));
    *range = (TraitRange){(float)(given->low / unit), (float)(given->high / unit)};
    return THRONG_OK;
}

static ThrongStatus read_into(const Reader *reader, const ThrongTraitsDef *given, Traits *traits)
{
    READ_DEF(ThrongTraitsDef, def, DEFAULT_DEFS.traits, given, 0, reader->error);
    TRY(check_count(reader, "numbers", def.number_count, def.numbers));
    for (int32_t i = 0; i < def.number_count; i++) TRY(read_number(reader, &def.numbers[i], traits));
    TRY(read_column_values(reader, def.columns, def.column_count, &traits->columns));
    if (def.areas) TRY(read_names(reader, "areas", def.areas, THRONG_THING_AREA, &traits->areas));
    if (def.avoid_areas)
        TRY(read_names(reader, "avoid_areas", def.avoid_areas, THRONG_THING_AREA, &traits->avoid_areas));
    TRY(read_limit(reader, "mass", def.mass, 1, &traits->mass));
    TRY(read_limit(reader, "max_force", def.max_force, reader->units->meter, &traits->max_force));
    if (def.steering) TRY_UNDER(reader->error, read_steering(reader, def.steering, &traits->steering), "steering.");
    if (def.flying) TRY_UNDER(reader->error, read_flight(reader, def.flying, &traits->flight), "flying.");
    if (def.routine) TRY_UNDER(reader->error, read_routine(reader, def.routine, &traits->routine), "routine.");
    TRY(check_number(reader->error, "avoidance", (int32_t)def.avoidance, 0, THRONG_AVOIDANCE_COUNT - 1));
    TRY(check_number(reader->error, "contacts", (int32_t)def.contacts, 0, THRONG_SWITCH_OFF));
    traits->avoidance = def.avoidance;
    traits->contacts = def.contacts;
    if (def.tags) traits->tags = names_add_list(reader->names, def.tags);
    if (def.role) traits->role = names_add(reader->names, def.role);
    if (def.behavior) traits->behavior = names_add(reader->names, def.behavior);
    const bool named = !def.tags == !traits->tags && !def.role == !traits->role && !def.behavior == !traits->behavior;
    return named ? THRONG_OK : FAIL_MEMORY(reader->error);
}

ThrongStatus read_traits(const Reader *reader, const ThrongTraitsDef *def, Traits *out_traits)
{
    *out_traits = (Traits){0};
    const ThrongStatus status = def ? read_into(reader, def, out_traits) : THRONG_OK;
    if (status == THRONG_OK) return status;
    traits_release(out_traits, reader->memory);
    *out_traits = (Traits){0};
    return status;
}
