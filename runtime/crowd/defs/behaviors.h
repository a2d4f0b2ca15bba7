/* The steering of a kind or an agent: its behaviours and their mixer, in metres and seconds. */
#ifndef THRONG_DEFS_BEHAVIORS_H
#define THRONG_DEFS_BEHAVIORS_H

#include "crowd/defs/targets.h"

/* Begins each part of the traits that is shared by reference count. Such a part is one block of memory. */
typedef struct SharedHeader {
    int32_t users;
    uint64_t hash;
} SharedHeader;

#define BEHAVIOR_BIT(name) (1U << THRONG_BEHAVIOR_##name)
_Static_assert(THRONG_BEHAVIOR_COUNT <= 32, "a set of behaviours is 32 bits");

enum {
    FLOCKING_BEHAVIORS = 3, /* the first of ThrongBehavior */
    FLOCKING_BITS = (1U << FLOCKING_BEHAVIORS) - 1,
    /* These move even someone who stands at the end of an order. */
    URGENT_BITS = BEHAVIOR_BIT(FLEE) | BEHAVIOR_BIT(EVADE) | BEHAVIOR_BIT(PUSH),
    /* These set nobody going. */
    PASSIVE_BITS = BEHAVIOR_BIT(ORDER) | BEHAVIOR_BIT(PUSH) | BEHAVIOR_BIT(FACE)
};

/* How far below each figure an agent's own may be drawn. */
typedef struct BehaviorSpreads {
    float weight, radius, field_of_view, distance, lookahead, jitter;
} BehaviorSpreads;

/* ThrongBehaviorDef says what each figure means. Where one is a range, this has its high end. */
typedef struct Behavior {
    ThrongBehavior type;
    float weight;
    float radius;
    float sight; /* how far off it heeds its target; may be infinite */
    float distance, lookahead, jitter;
    float field_of_view, view_cosine; /* the cosine is of half the field, and -1 sees all round */
    Vec2 vector;
    int32_t whiskers;
    float whisker_spread; /* see whiskers_spread */
    bool loop, left, radius_is_sight;
    Place target, other;
    const NameList *kinds; /* NULL for any */
    const double *points;  /* as given; NULL when the target names a path */
    int32_t point_count;
    bool varies; /* it has some spread */
    BehaviorSpreads spreads;
} Behavior;

/* Every default is filled in. It never changes once read, and is shared by reference count. */
typedef struct Steering {
    SharedHeader shared;
    ThrongMixer mixer;
    uint32_t uses;       /* a BEHAVIOR_BIT for each that was given any weight */
    uint32_t varies;     /* and for each of those that has a range */
    bool search_varies;  /* agents differ in how far or how wide they look for flockmates */
    float reach;         /* of the farthest-looking flocking behaviour */
    uint64_t flock_hash; /* equal for those who flock alike */
    /* In order of priority. They always include THRONG_BEHAVIOR_ORDER and THRONG_BEHAVIOR_PUSH. */
    int32_t count;
    Behavior *behaviors;
    const Behavior *by_type[THRONG_BEHAVIOR_COUNT]; /* NULL for one that is not among them */
    ThrongSteeringDef def;                          /* as given */
} Steering;

/* The behaviour with one agent's own figures, which are drawn from `bits`. */
Behavior behavior_draw(const Behavior *behavior, uint64_t bits);

static inline float view_cosine_of(float field_of_view)
{
    return field_of_view < 2 * PI ? vec_from_angle(field_of_view / 2).x : -1;
}

/* NULL is fine. */
void steering_release(Steering *steering, Memory *memory);

/* Whether the behaviour applies to agents of the kind of that name, which is NULL for the default kind. */
static inline bool behavior_applies_to(const Behavior *behavior, const Name *kind)
{
    return !behavior->kinds || name_list_has(behavior->kinds, kind);
}

#endif
