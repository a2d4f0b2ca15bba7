/* A scene's rules for tiers, between being checked and being applied. */
#ifndef THRONG_API_TIERS_H
#define THRONG_API_TIERS_H

#include "throng.h"

typedef struct TierRules {
    float promote, demote;
    int32_t max_hero, max_mid;
    int32_t hero_ticks, mid_ticks, segment_ticks;
    double budget_ms;
} TierRules;

/* `given` may be NULL. */
ThrongStatus tier_rules_read(ThrongWorld *world, const ThrongTiersDef *given, TierRules *rules);
void tier_rules_apply(ThrongWorld *world, const TierRules *rules);

ThrongStatus check_hero_room(ThrongWorld *world, int32_t more);

#endif
