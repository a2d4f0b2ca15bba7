/* The calls for foci, tiers, pins and cutscenes. */
#include "world/api/tiers.h"

#include "behavior/population/pins.h"
#include "crowd/store/entries.h"
#include "crowd/tiers/tier_moves.h"
#include "crowd/tiers/tiers.h"
#include "world/scene/defs.h"
#include "world/scene/read.h"
#include "world/step/world.h"

static ThrongStatus read_rate(ThrongWorld *world, const char *key, double rate, double low, double high,
                              int32_t *out_ticks)
{
    TRY(check_number(&world->error, key, rate, low, high));
    *out_ticks = ticks_from_seconds(1 / rate);
    return THRONG_OK;
}

ThrongStatus tier_rules_read(ThrongWorld *world, const ThrongTiersDef *given, TierRules *rules)
{
    ThrongTiersDef def;
    throng_tiers_def_init(&def, sizeof def);
    if (given) TRY(def_read(&def, sizeof def, given, 0, &world->error));
    *rules = (TierRules){.promote = 12,
                         .max_hero = def.max_hero < 0 ? INT32_MAX : def.max_hero,
                         .max_mid = def.max_mid < 0 ? INT32_MAX : def.max_mid,
                         .budget_ms = def.budget_ms};
    if (def.promote != -1) TRY(read_length(world, "promote", def.promote, 0, INFINITY, &rules->promote));
    rules->demote = 1.5F * rules->promote;
    if (def.demote != -1)
        TRY(read_length(world, "demote", def.demote, def.promote == -1 ? 0 : rules->promote, INFINITY, &rules->demote));
    if (def.promote == -1) rules->promote = min_float(rules->promote, rules->demote / 1.5F);
    TRY(check_number(&world->error, "budget_ms", def.budget_ms, 0, INFINITY));
    TRY(read_rate(world, "rates.hero", def.hero_rate, 10, THRONG_TICKS_PER_SECOND, &rules->hero_ticks));
    TRY(read_rate(world, "rates.mid", def.mid_rate, 3, THRONG_TICKS_PER_SECOND, &rules->mid_ticks));
    return read_rate(world, "rates.background", def.background_rate, 0.5, 7.5, &rules->segment_ticks);
}

void tier_rules_apply(ThrongWorld *world, const TierRules *rules)
{
    Crowd *crowd = &world->crowd;
    Tiers *tiers = &crowd->tiers;
    tiers->review_due |=
        tiers->promote != rules->promote || tiers->demote != rules->demote || tiers->max_mid != rules->max_mid;
    tiers->promote = rules->promote;
    tiers->demote = rules->demote;
    tiers->max_hero = rules->max_hero;
    tiers->max_mid = rules->max_mid;
    tiers->hero_ticks = rules->hero_ticks;
    tiers->mid_ticks = rules->mid_ticks;
    budget_set(&world->budget, crowd, rules->budget_ms);
    if (crowd->background.segment_ticks == rules->segment_ticks) return;
    /* Segments were checked against the walls for their old length. */
    for (int32_t slot = 1; slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile && crowd->agents[slot].tier == THRONG_TIER_BACKGROUND) crowd_halt(crowd, slot);
    crowd->background.segment_ticks = rules->segment_ticks;
    crowd->background.phase = 0;
}

ThrongStatus check_hero_room(ThrongWorld *world, int32_t more)
{
    const Tiers *tiers = &world->crowd.tiers;
    if (more <= tiers_hero_vacancies(&world->crowd)) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_LIMIT,
                "there are %d heroes already, and %d more would pass tiers.max_hero = %d",
                tiers->counts[THRONG_TIER_HERO], more, tiers->max_hero);
}

ThrongStatus throng_world_set_focus(ThrongWorld *world, int32_t index, double x, double y)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_number(&world->error, "index", index, 0, MOST_FOCI - 1));
    Tiers *tiers = &world->crowd.tiers;
    TRY(read_point(world, "focus", x, y, &tiers->foci[index]));
    tiers->review_due |= !(tiers->focus_bits >> (uint32_t)index & 1U);
    tiers->focus_bits |= 1ULL << (uint32_t)index;
    return THRONG_OK;
}

ThrongStatus throng_world_clear_focus(ThrongWorld *world, int32_t index)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_number(&world->error, "index", index, 0, MOST_FOCI - 1));
    Tiers *tiers = &world->crowd.tiers;
    tiers->review_due |= tiers->focus_bits >> (uint32_t)index & 1U;
    tiers->focus_bits &= ~(1ULL << (uint32_t)index);
    return THRONG_OK;
}

ThrongStatus throng_world_freeze(ThrongWorld *world, ThrongTier tier, bool frozen)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_tier(world, tier));
    if (tier == THRONG_TIER_AUTO)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "tier: must be hero, mid or background");
    tiers_freeze(&world->crowd, tier, frozen);
    return THRONG_OK;
}

ThrongStatus throng_agent_pin(ThrongWorld *world, ThrongAgentId id, const char *name)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    Crowd *crowd = &world->crowd;
    const Name *pin = name ? names_add(&world->names, name) : NULL;
    if (name && !pin) return FAIL_MEMORY(&world->error);
    const int32_t holder = pin_holder(crowd, pin);
    if (holder && holder != slot)
        return FAIL(&world->error, THRONG_ERROR_STATE, "the pin '%s' is already on agent %llu; release that one first",
                    name, (unsigned long long)crowd_id(crowd, holder));
    TRY(check_hero_room(world, crowd->agents[slot].tier != THRONG_TIER_HERO));
    return pin_agent(crowd, slot, pin) ? THRONG_OK : FAIL_MEMORY(&world->error);
}

ThrongStatus throng_agent_release(ThrongWorld *world, ThrongAgentId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_walker(world, id, &slot));
    pin_release(&world->activities, slot);
    return THRONG_OK;
}

ThrongAgentId throng_world_pinned(ThrongWorld *world, const char *name)
{
    if (!name || world_enter(world) != THRONG_OK) return 0;
    const int32_t slot = pin_holder(&world->crowd, names_find(&world->names, name));
    return slot ? crowd_id(&world->crowd, slot) : 0;
}
