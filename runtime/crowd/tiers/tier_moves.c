#include "crowd/tiers/tier_moves.h"

#include "crowd/store/entries.h"
#include "crowd/store/reports.h"

/* The stiffness scale on promotion: background agents overlap freely, and must not fly apart in view. */
static const float EASING_STIFFNESS = 0.015F;

static const char *tier_word(ThrongTier tier)
{
    static const char *const WORDS[] = {"auto", "hero", "mid", "background"};
    return WORDS[tier];
}

bool tiers_reserve(Crowd *crowd, int32_t count, ThrongTier to)
{
    if (to == THRONG_TIER_BACKGROUND)
        return background_reserve(&crowd->background, crowd->memory, level_bounds(crowd->level), count);
    if (to == THRONG_TIER_HERO &&
        !ARRAY_RESERVE(crowd->memory, crowd->tiers.heroes, (int64_t)crowd->tiers.heroes.count + count))
        return false;
    return crowd_reserve_columns(crowd, count);
}

static void into_background(Crowd *crowd, int32_t slot)
{
    const AgentMotion motion = crowd_motion(crowd, slot);
    crowd_close_entry(crowd, slot);
    crowd_open_segment(crowd, slot, &motion);
}

static void into_columns(Crowd *crowd, int32_t slot)
{
    const AgentMotion motion = crowd_motion(crowd, slot);
    background_take(&crowd->background, crowd->entries[slot], crowd->entries);
    const int32_t index = crowd_open_index(crowd, slot, &motion);
    crowd->store.now.stiffness_scale[index] = EASING_STIFFNESS;
}

static void count_tier(Crowd *crowd, int32_t slot, int32_t change)
{
    const Agent *agent = &crowd->agents[slot];
    if (crowd_is_flying(crowd, slot)) return;
    crowd->tiers.counts[agent->tier] += change;
    if (tier_is_auto_mid(agent) && !agent->has_hysteresis) crowd->tiers.without_hysteresis += change;
    if (tier_fixed_for(agent) == THRONG_TIER_AUTO) crowd->tiers.auto_counts[agent->tier] += change;
    else if (tier_fixed_for(agent) != agent->tier) crowd->tiers.misplaced += change;
}

void tier_add_to_counts(Crowd *crowd, int32_t slot) { count_tier(crowd, slot, 1); }
void tier_remove_from_counts(Crowd *crowd, int32_t slot) { count_tier(crowd, slot, -1); }

static bool change_tier(Crowd *crowd, int32_t slot, ThrongTier to)
{
    Agent *agent = &crowd->agents[slot];
    const ThrongTier from = agent->tier;
    if (from == to) return true;
    if (!tiers_reserve(crowd, 1, to)) return false;
    tier_remove_from_counts(crowd, slot);
    agent->tier = (uint8_t)to;
    tier_add_to_counts(crowd, slot);
    if (to == THRONG_TIER_BACKGROUND) into_background(crowd, slot);
    if (from == THRONG_TIER_BACKGROUND) into_columns(crowd, slot);
    if (to == THRONG_TIER_HERO) crowd->tiers.heroes.items[crowd->tiers.heroes.count++] = slot;
    if (to != THRONG_TIER_BACKGROUND) crowd_refresh(crowd, slot);
    crowd->grid.stale |= to == THRONG_TIER_HERO || from == THRONG_TIER_HERO;
    return true;
}

bool tier_move(Crowd *crowd, int32_t slot, ThrongTier to)
{
    const ThrongTier from = crowd->agents[slot].tier;
    if (crowd_is_flying(crowd, slot) || !change_tier(crowd, slot, to)) return false;
    if (from != to) crowd_report(crowd, slot, to < from ? THRONG_EVENT_PROMOTED : THRONG_EVENT_DEMOTED, tier_word(to));
    return true;
}

void tier_follow_request(Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const ThrongTier fixed = tier_fixed_for(agent);
    if (fixed != THRONG_TIER_AUTO) tier_move(crowd, slot, fixed);
    else if (agent->tier == THRONG_TIER_HERO) tier_move(crowd, slot, THRONG_TIER_MID);
}

void tier_set_wanted(Crowd *crowd, int32_t slot, ThrongTier wanted)
{
    if (crowd->agents[slot].body) return;
    tier_remove_from_counts(crowd, slot);
    crowd->agents[slot].wanted_tier = (uint8_t)wanted;
    tier_add_to_counts(crowd, slot);
    tier_follow_request(crowd, slot);
    crowd->tiers.review_due |= wanted == THRONG_TIER_AUTO;
}

void tier_require_mid(Crowd *crowd, int32_t slot, bool required)
{
    if (crowd->agents[slot].body) return;
    tier_remove_from_counts(crowd, slot);
    crowd->agents[slot].mid_requests = (uint8_t)(crowd->agents[slot].mid_requests + (required ? 1 : -1));
    tier_add_to_counts(crowd, slot);
    /* Demotion waits for a review, so that this is safe while the agent is being removed. */
    if (required) tier_follow_request(crowd, slot);
}

void tiers_mark_heroes(Crowd *crowd)
{
    Tiers *tiers = &crowd->tiers;
    Grid *grid = &crowd->grid;
    if (!tiers->heroes_marked && tiers->heroes.count == 0) return;
    memset(grid->hero_lanes, 0, (size_t)crowd->store.used / LANES);
    for (int32_t row = 0; row < grid->row_count; row++) grid->rows.items[row].has_hero = false;
    int32_t kept = 0;
    for (int32_t i = 0; i < tiers->heroes.count; i++) {
        const int32_t slot = tiers->heroes.items[i];
        const int32_t index = crowd->entries[slot];
        if (index < 0 || crowd->agents[slot].tier != THRONG_TIER_HERO) continue;
        const uint8_t bit = (uint8_t)(1U << (uint32_t)index % LANES);
        if (grid->hero_lanes[index / LANES] & bit) continue;
        grid->hero_lanes[index / LANES] |= bit;
        grid_row_at(grid, index)->has_hero = true;
        tiers->heroes.items[kept++] = slot;
    }
    tiers->heroes.count = kept;
    tiers->heroes_marked = kept > 0;
}

void tiers_freeze(Crowd *crowd, ThrongTier tier, bool frozen)
{
    Tiers *tiers = &crowd->tiers;
    if (tiers->frozen[tier] == frozen) return;
    tiers->frozen[tier] = frozen;
    const bool heroes = tier == THRONG_TIER_HERO;
    for (int32_t i = 0; i < (heroes ? tiers->heroes.count : crowd->slot_count); i++) {
        const int32_t slot = heroes ? tiers->heroes.items[i] : i;
        const Agent *agent = &crowd->agents[slot];
        if (agent->profile && !agent->body && agent->tier == tier) crowd_refresh(crowd, slot);
    }
}
