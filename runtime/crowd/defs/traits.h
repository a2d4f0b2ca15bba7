/* What a kind says of its agents, or what an agent overrides, in metres and seconds. */
#ifndef THRONG_DEFS_TRAITS_H
#define THRONG_DEFS_TRAITS_H

#include "crowd/defs/behaviors.h"
#include "crowd/defs/flight_traits.h"
#include "level/walls/level.h"

#define DEFAULT_RADIUS 0.25F

/* The numbers that each agent keeps. The rest are seldom read, so they stay in its profile and are drawn on demand. */
enum { KEPT_TRAITS = THRONG_TRAIT_PATIENCE };

typedef struct TraitRange {
    float low, high;
} TraitRange;

typedef struct Routine {
    SharedHeader shared;
    const NameList *goals, *exits; /* never NULL */
    ThrongRoutineDef def;          /* as given */
    double weights[];
} Routine;

/* NULL is "not given". */
typedef struct Traits {
    uint32_t given; /* a bit for each of the numbers */
    TraitRange numbers[THRONG_TRAIT_COUNT];
    const NameList *tags, *areas, *avoid_areas;
    Steering *steering;
    TraitRange mass, max_force; /* zeros are "not given" */
    Routine *routine;
    const Name *role, *behavior;
    ThrongAvoidance avoidance;
    ThrongSwitch contacts;
    FlightTraits flight;
} Traits;

static inline ThrongAvoidance traits_avoidance(const Traits *traits)
{
    return traits->avoidance ? traits->avoidance : THRONG_AVOIDANCE_DEFAULT;
}

/* `base` with whatever `over` gives. The result borrows from both. */
Traits traits_overlay(const Traits *base, const Traits *over);
AreaMask traits_mask(const Traits *traits);
uint64_t traits_hash(const Traits *traits);
void traits_retain(const Traits *traits);
void traits_release(const Traits *traits, Memory *memory);

#endif
