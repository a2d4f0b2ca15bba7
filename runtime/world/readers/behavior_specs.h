/* The one table of steering behaviours: their keys, their defaults and their colours in overlays. */
#ifndef THRONG_READERS_BEHAVIOR_SPECS_H
#define THRONG_READERS_BEHAVIOR_SPECS_H

#include "throng.h"

typedef struct BehaviorSpec {
    const char *key;
    uint32_t color;  /* 0xRRGGBB, in the forces overlay */
    int32_t rank;    /* for the priority mixer: 1 comes first, and none is above THRONG_BEHAVIOR_COUNT */
    bool searches;   /* a larger radius costs more time, so it is capped */
    float radius;    /* m; infinite where the radius is how far it sees its target */
    float distance;  /* m */
    float lookahead; /* s */
} BehaviorSpec;

/* By ThrongBehavior. */
extern const BehaviorSpec BEHAVIOR_SPECS[THRONG_BEHAVIOR_COUNT];

/* NULL if there is no such behaviour. */
static inline const char *behavior_key(ThrongBehavior behavior)
{
    return (uint32_t)behavior < THRONG_BEHAVIOR_COUNT ? BEHAVIOR_SPECS[behavior].key : NULL;
}

#endif
