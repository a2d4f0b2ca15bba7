#include "world/scene/defs.h"
#include "world/scene/read.h"
#include "world/scene/read_flight.h"
#include "world/scene/read_steering.h"
#include "world/step/world.h"

typedef struct TraitRule {
    const char *key;
    double low, high;
    bool scales; /* with the scene's unit */
} TraitRule;

static const TraitRule RULES[THRONG_TRAIT_COUNT] = {
    [THRONG_TRAIT_RADIUS] = {"radius", 0.05, 5, true},
    [THRONG_TRAIT_SPEED] = {"speed", 0, 50, true},
    [THRONG_TRAIT_ACCELERATION] = {"acceleration", 0.1, 1000, true},
    [THRONG_TRAIT_PRIORITY] = {"priority", 0, 1, false},
    [THRONG_TRAIT_PATIENCE] = {"patience", 0, 1e9, false},
    [THRONG_TRAIT_ASSERTIVENESS] = {"assertiveness", 0, 1, false},
    [THRONG_TRAIT_PERSONAL_SPACE] = {"personal_space", 0, 2, true},
    [THRONG_TRAIT_AGE] = {"age", 1, 110, false},
    [THRONG_TRAIT_FAMILIARITY] = {"familiarity", 0, 1, false},
    [THRONG_TRAIT_CURIOSITY] = {"curiosity", 0, 1, false},
};

static const char *const NO_NAMES[] = {NULL};

double trait_out(const ThrongWorld *world, ThrongTraitKey key, float value)
{
    return RULES[key].scales ? units_length_out(&world->crowd.units, value) : value;
}

static ThrongStatus read_number(ThrongWorld *world, const ThrongTrait *trait, Traits *traits)
{
    if ((uint32_t)trait->key >= THRONG_TRAIT_COUNT)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "numbers: there is no trait %d", (int)trait->key);
    const TraitRule *rule = &RULES[trait->key];
    const double scale = rule->scales ? world->crowd.units.meter : 1;
    TRY(check_range(&world->error, rule->key, trait->value, rule->low * scale, rule->high * scale));
    traits->given |= 1U << trait->key;
    traits->numbers[trait->key] = (TraitRange){(float)(trait->value.low / scale), (float)(trait->value.high / scale)};
    return THRONG_OK;
}

static ThrongStatus read_routine(ThrongWorld *world, const ThrongRoutineDef *given, Routine **out_routine)
{
    READ_DEF(ThrongRoutineDef, def, throng_routine_def_init, given, 0, &world->error);
    const char *key = def.in_order ? "steps" : "visit";
    const NameList *goals;
    const NameList *exits;
    TRY(read_names(world, key, def.goals ? def.goals : NO_NAMES, THRONG_THING_GOAL, &goals));
    TRY(read_names(world, "leave", def.exits ? def.exits : NO_NAMES, THRONG_THING_GOAL, &exits));
    TRY(check_range(&world->error, "stops", def.stops, 0, 1e9));
    TRY(check_range(&world->error, "linger", def.linger, 0, INFINITY));
    TRY(check_range(&world->error, "explore", def.explore, 0, INFINITY));

    Routine *routine = *out_routine =
        memory_take(&world->memory, 1, sizeof(Routine) + (size_t)goals->count * sizeof(double));
    if (!routine) return FAIL_MEMORY(&world->error);
    *routine = (Routine){{1, 0}, goals, exits, def};
    routine->def.goals = goals->texts;
    routine->def.exits = exits->texts;
    routine->def.weights = routine->weights;
    uint64_t hash = hash_mix(hash_mix(goals->hash, exits->hash), def.in_order);
    for (int32_t i = 0; i < goals->count; i++) {
        routine->weights[i] = def.weights ? def.weights[i] : 1;
        TRY_UNDER(world, check_number(&world->error, goals->texts[i], routine->weights[i], 0, 1e12), "%s.", key);
        hash = hash_double(hash, routine->weights[i]);
    }
    hash = hash_double(hash_double(hash, def.stops.low), def.stops.high);
    hash = hash_double(hash_double(hash, def.explore.low), def.explore.high);
    routine->shared.hash = hash_double(hash_double(hash, def.linger.low), def.linger.high);
    return THRONG_OK;
}

static ThrongStatus read_into(ThrongWorld *world, const ThrongTraitsDef *given, Traits *traits)
{
    READ_DEF(ThrongTraitsDef, def, throng_traits_def_init, given, 0, &world->error);
    TRY(check_count(world, "numbers", def.number_count, def.numbers));
    for (int32_t i = 0; i < def.number_count; i++) TRY(read_number(world, &def.numbers[i], traits));
    if (def.areas) TRY(read_names(world, "areas", def.areas, THRONG_THING_AREA, &traits->areas));
    if (def.avoid_areas)
        TRY(read_names(world, "avoid_areas", def.avoid_areas, THRONG_THING_AREA, &traits->avoid_areas));
    TRY(read_steering_traits(world, &def, traits));
    if (def.flying) TRY_UNDER(world, read_flight(world, def.flying, &traits->flight), "flying.");
    if (def.routine) TRY_UNDER(world, read_routine(world, def.routine, &traits->routine), "routine.");
    TRY(check_number(&world->error, "avoidance", (int32_t)def.avoidance, 0, THRONG_AVOIDANCE_COUNT - 1));
    TRY(check_number(&world->error, "contacts", (int32_t)def.contacts, 0, THRONG_SWITCH_OFF));
    traits->avoidance = def.avoidance;
    traits->contacts = def.contacts;
    if (def.tags) traits->tags = names_add_list(&world->names, def.tags);
    if (def.role) traits->role = names_add(&world->names, def.role);
    if (def.behavior) traits->behavior = names_add(&world->names, def.behavior);
    const bool named = !def.tags == !traits->tags && !def.role == !traits->role && !def.behavior == !traits->behavior;
    return named ? THRONG_OK : FAIL_MEMORY(&world->error);
}

ThrongStatus read_traits(ThrongWorld *world, const ThrongTraitsDef *def, Traits *out_traits)
{
    *out_traits = (Traits){0};
    const ThrongStatus status = def ? read_into(world, def, out_traits) : THRONG_OK;
    if (status == THRONG_OK) return status;
    traits_release(out_traits, &world->memory);
    *out_traits = (Traits){0};
    return status;
}
