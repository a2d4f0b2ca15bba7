#include "world/scene/tier_rules.h"

#include "crowd/store/entries.h"
#include "crowd/tiers/tiers.h"
#include "world/readers/defs.h"

enum { NEAREST_BY_DEFAULT = 2000 };

static ThrongStatus read_rate(const Reader *reader, const char *key, double rate, double low, double high,
                              int32_t *out_ticks)
{
    TRY(check_number(reader->error, key, rate, low, high));
    *out_ticks = ticks_from_seconds(1 / rate);
    return THRONG_OK;
}

ThrongStatus tier_rules_read(const Reader *reader, const ThrongTiersDef *given, TierRules *rules)
{
    ThrongTiersDef def = DEFAULT_DEFS.tiers;
    if (given) TRY(def_read(&def, sizeof def, given, 0, reader->error));
    *rules = (TierRules){.promote = 12,
                         .nearest = def.promote == -1 && def.demote == -1 ? NEAREST_BY_DEFAULT : 0,
                         .max_hero = def.max_hero < 0 ? INT32_MAX : def.max_hero,
                         .max_mid = def.max_mid < 0 ? INT32_MAX : def.max_mid,
                         .budget_ms = def.budget_ms};
    if (def.promote != -1) TRY(read_length(reader, "promote", def.promote, 0, INFINITY, &rules->promote));
    rules->demote = 1.5F * rules->promote;
    if (def.demote != -1)
        TRY(read_length(reader, "demote", def.demote, def.promote == -1 ? 0 : rules->promote, INFINITY,
                        &rules->demote));
    if (def.promote == -1) rules->promote = min_float(rules->promote, rules->demote / 1.5F);
    TRY(check_number(reader->error, "budget_ms", def.budget_ms, 0, INFINITY));
    TRY(read_rate(reader, "rates.hero", def.hero_rate, 10, THRONG_TICKS_PER_SECOND, &rules->hero_ticks));
    TRY(read_rate(reader, "rates.mid", def.mid_rate, 3, THRONG_TICKS_PER_SECOND, &rules->mid_ticks));
    return read_rate(reader, "rates.background", def.background_rate, 0.5, 7.5, &rules->segment_ticks);
}

void tier_rules_apply(Crowd *crowd, TickBudget *budget, const TierRules *rules)
{
    Tiers *tiers = &crowd->tiers;
    tiers->review_due |=
        tiers->promote != rules->promote || tiers->demote != rules->demote || tiers->max_mid != rules->max_mid;
    tiers_set_nearest(tiers, rules->nearest);
    tiers->promote = rules->promote;
    tiers->demote = rules->demote;
    tiers->max_hero = rules->max_hero;
    tiers->max_mid = rules->max_mid;
    tiers->hero_ticks = rules->hero_ticks;
    tiers->mid_ticks = rules->mid_ticks;
    budget_set(budget, crowd, rules->budget_ms);
    if (crowd->background.segment_ticks == rules->segment_ticks) return;
    /* Segments were checked against the walls for their old length. */
    for (int32_t slot = 1; slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile && crowd->agents[slot].tier == THRONG_TIER_BACKGROUND) crowd_halt(crowd, slot);
    crowd->background.segment_ticks = rules->segment_ticks;
    crowd->background.phase = 0;
}
