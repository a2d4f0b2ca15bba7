/* Checks a scene's rules for tiers, and applies them. */
#ifndef THRONG_SCENE_TIER_RULES_H
#define THRONG_SCENE_TIER_RULES_H

#include "crowd/tiers/budget.h"
#include "world/readers/reader.h"

typedef struct TierRules {
    float promote, demote;
    int32_t nearest, max_hero, max_mid;
    int32_t hero_ticks, mid_ticks, segment_ticks;
    double budget_ms;
} TierRules;

/* `given` may be NULL. */
ThrongStatus tier_rules_read(const Reader *reader, const ThrongTiersDef *given, TierRules *rules);
void tier_rules_apply(Crowd *crowd, TickBudget *budget, const TierRules *rules);

#endif
