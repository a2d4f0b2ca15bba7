/* What a crowd keeps about its tiers; crowd/tiers works on it. */
#ifndef THRONG_STORE_TIER_STATE_H
#define THRONG_STORE_TIER_STATE_H

#include "base/core/maths.h"
#include "crowd/defs/names.h"

enum { MOST_FOCI = 64, TIER_COUNT = THRONG_TIER_BACKGROUND + 1 };

typedef struct QuestPin {
    int32_t slot;
    const Name *name;
} QuestPin;

typedef struct Tiers {
    float promote, demote; /* m */
    /* So many of the nearest are in the mid tier however far off they are; 0 if the scene gives distances. */
    int32_t nearest;
    float nearest_promote, nearest_demote; /* m that this came to at the last review; infinite for a small crowd */
    int32_t max_hero, max_mid;
    int32_t hero_ticks, mid_ticks; /* between two decisions */

    bool frozen[TIER_COUNT];

    uint64_t focus_bits;
    Vec2 foci[MOST_FOCI], reviewed_foci[MOST_FOCI]; /* real */
    float focus_heights[MOST_FOCI];
    const struct Floors *floors; /* the crowd's */
    bool review_due;
    float shed_reach;      /* m: the budget keeps the mid tier within this of a focus */
    int32_t shed_capacity; /* or, without a focus, to so many */

    int32_t counts[TIER_COUNT];      /* bodies are in none */
    int32_t auto_counts[TIER_COUNT]; /* free agents: those whose tier is not fixed */
    int32_t without_hysteresis;      /* free agents of the mid tier whose place no review has confirmed */
    int32_t misplaced;               /* not in the tier that is fixed for them */
    ARRAY(int32_t) heroes;           /* slots; between sorts also former heroes, and some twice */
    bool heroes_marked;
    ARRAY(QuestPin) pins;
    ARRAY(uint64_t) keys; /* a review's scratch */
} Tiers;

#endif
