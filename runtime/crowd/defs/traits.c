#include "crowd/defs/traits.h"

#include <string.h>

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

#define OTHER_TRAIT(key, member)                                                                                       \
    {                                                                                                                  \
        key, offsetof(Traits, member), sizeof(__typeof__(((Traits *)0)->member))                                       \
    }

/* Each is all zeros when it is not given. */
static const struct {
    const char *key;
    size_t offset, size;
} OTHER_TRAITS[] = {
    OTHER_TRAIT("tags", tags),           OTHER_TRAIT("areas", areas),       OTHER_TRAIT("avoid_areas", avoid_areas),
    OTHER_TRAIT("steering", steering),   OTHER_TRAIT("mass", mass),         OTHER_TRAIT("max_force", max_force),
    OTHER_TRAIT("routine", routine),     OTHER_TRAIT("role", role),         OTHER_TRAIT("behavior", behavior),
    OTHER_TRAIT("avoidance", avoidance), OTHER_TRAIT("contacts", contacts), OTHER_TRAIT("flying", flight),
};

bool trait_set_add(TraitSet *set, const char *key)
{
    TraitSet found = {0};
    for (uint32_t i = 0; i < THRONG_TRAIT_COUNT; i++)
        if (strcmp(key, TRAIT_SPECS[i].key) == 0) found.numbers = 1U << i;
    for (uint32_t i = 0; i < COUNT_OF(OTHER_TRAITS); i++)
        if (strcmp(key, OTHER_TRAITS[i].key) == 0) found.others = 1U << i;
    set->numbers |= found.numbers;
    set->others |= found.others;
    return found.numbers || found.others;
}

void traits_drop(Traits *traits, TraitSet set)
{
    traits->given &= ~set.numbers;
    for (uint32_t bits = set.numbers; bits; bits &= bits - 1) traits->numbers[__builtin_ctz(bits)] = (TraitRange){0, 0};
    for (uint32_t bits = set.others; bits; bits &= bits - 1)
        memset((char *)traits + OTHER_TRAITS[__builtin_ctz(bits)].offset, 0, OTHER_TRAITS[__builtin_ctz(bits)].size);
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
    if (traits->columns) hash = hash_mix(hash, traits->columns->shared.hash);
    hash = hash_mix(hash, traits->role ? traits->role->hash : 0);
    return hash_mix(hash, traits->behavior ? traits->behavior->hash : 0);
}

void traits_retain(const Traits *traits)
{
    if (traits->steering) traits->steering->shared.users++;
    if (traits->routine) traits->routine->shared.users++;
    if (traits->columns) traits->columns->shared.users++;
}

void traits_release(const Traits *traits, Memory *memory)
{
    steering_release(traits->steering, memory);
    if (traits->routine && --traits->routine->shared.users == 0) memory_free(memory, traits->routine);
    if (traits->columns && --traits->columns->shared.users == 0) memory_free(memory, traits->columns);
}
