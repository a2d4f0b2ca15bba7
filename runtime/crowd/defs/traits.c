#include "crowd/defs/traits.h"

#define SPEC_ROW(trait, ...) [trait] = {__VA_ARGS__},
const TraitSpec TRAIT_SPECS[THRONG_TRAIT_COUNT] = {TRAIT_ROWS(SPEC_ROW)};

#define ROW_MARKER(trait, ...) ROW_OF_##trait,
enum { TRAIT_ROWS(ROW_MARKER) ROW_COUNT };
_Static_assert((int)ROW_COUNT == THRONG_TRAIT_COUNT, "each ThrongTraitKey needs a row in TRAIT_ROWS");
_Static_assert(THRONG_TRAIT_COUNT < 32, "Traits.given has a bit for each trait");

Traits traits_overlay(const Traits *base, const Traits *over)
{
    Traits traits = *base;
    traits.given |= over->given;
    for (uint32_t key = 0; key < THRONG_TRAIT_COUNT; key++)
        if (over->given & 1U << key) traits.numbers[key] = over->numbers[key];
    if (over->tags) traits.tags = over->tags;
    if (over->areas) traits.areas = over->areas;
    if (over->avoid_areas) traits.avoid_areas = over->avoid_areas;
    if (over->steering) traits.steering = over->steering;
    if (over->mass.high > 0) traits.mass = over->mass;
    if (over->max_force.high > 0) traits.max_force = over->max_force;
    if (over->routine) traits.routine = over->routine;
    if (over->flight.hash) traits.flight = over->flight;
    if (over->avoidance) traits.avoidance = over->avoidance;
    if (over->contacts) traits.contacts = over->contacts;
    if (over->role) traits.role = over->role;
    if (over->behavior) traits.behavior = over->behavior;
    return traits;
}

AreaMask traits_mask(const Traits *traits)
{
    const NameList *only = traits->areas;
    const NameList *avoid = traits->avoid_areas;
    return (AreaMask){
        .only = only ? only->keys : NULL,
        .only_count = only ? only->count : 0,
        .avoid = avoid ? avoid->keys : NULL,
        .avoid_count = avoid ? avoid->count : 0,
    };
}

uint64_t traits_hash(const Traits *traits)
{
    uint64_t hash = hash_mix(0, traits->given);
    for (uint32_t key = 0; key < THRONG_TRAIT_COUNT; key++)
        if (traits->given & 1U << key)
            hash = hash_double(hash_double(hash, traits->numbers[key].low), traits->numbers[key].high);
    hash = hash_mix(hash, traits->tags ? traits->tags->hash : 0);
    hash = hash_mix(hash, traits->areas ? traits->areas->hash : 0);
    hash = hash_mix(hash, traits->avoid_areas ? traits->avoid_areas->hash : 0);
    hash = hash_mix(hash, traits->steering ? traits->steering->shared.hash : 0);
    hash = hash_double(hash_double(hash, traits->mass.low), traits->mass.high);
    hash = hash_double(hash_double(hash, traits->max_force.low), traits->max_force.high);
    hash = hash_mix(hash, traits->routine ? traits->routine->shared.hash : 0);
    hash = hash_mix(hash_mix(hash, traits->avoidance), traits->contacts);
    hash = hash_mix(hash, traits->flight.hash);
    hash = hash_mix(hash, traits->role ? traits->role->hash : 0);
    return hash_mix(hash, traits->behavior ? traits->behavior->hash : 0);
}

void traits_retain(const Traits *traits)
{
    if (traits->steering) traits->steering->shared.users++;
    if (traits->routine) traits->routine->shared.users++;
}

void traits_release(const Traits *traits, Memory *memory)
{
    steering_release(traits->steering, memory);
    if (traits->routine && --traits->routine->shared.users == 0) memory_free(memory, traits->routine);
}
