/* The calls that change the kind and traits of one agent or many. */
#include "behavior/population/trait_changes.h"
#include "crowd/tiers/tier_moves.h"
#include "world/api/checks.h"
#include "world/scene/defs.h"
#include "world/scene/read_traits.h"

static ThrongStatus reserve_tier(ThrongWorld *world, ThrongTier tier, const int32_t *slots, int32_t count)
{
    TRY(check_tier(&world->reader, tier));
    int32_t moving = 0;
    for (int32_t i = 0; i < count; i++)
        moving += world->crowd.agents[slots[i]].tier != tier && !world->crowd.agents[slots[i]].body;
    if (tier == THRONG_TIER_HERO) TRY(check_hero_limit(&world->reader, moving));
    return tier == THRONG_TIER_AUTO || tiers_reserve(&world->crowd, moving, tier) ? THRONG_OK
                                                                                  : FAIL_MEMORY(&world->error);
}

static ThrongStatus change_agents(ThrongWorld *world, const ThrongChangeDef *given, const int32_t *slots, int32_t count)
{
    READ_DEF(ThrongChangeDef, def, DEFAULT_DEFS.change, given, 0, &world->error);
    AgentChange change = {.set_tier = def.set_tier, .tier = def.tier};
    if (def.set_tier) TRY(reserve_tier(world, def.tier, slots, count));
    if (def.kind) TRY(read_kind(&world->reader, def.kind, &change.kind));
    TRY(read_traits(&world->reader, def.traits, &change.traits));
    const bool changed = agents_change(&world->activities, slots, count, &change);
    traits_release(&change.traits, &world->memory);
    return changed ? THRONG_OK : FAIL_MEMORY(&world->error);
}

ThrongStatus throng_agent_set(ThrongWorld *world, ThrongAgentId id, const ThrongChangeDef *change)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    return change_agents(world, change, &slot, 1);
}

ThrongStatus throng_world_set(ThrongWorld *world, const ThrongFilterDef *filter, const ThrongChangeDef *change,
                              int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(filter_collect(&world->reader, filter, &world->slots));
    TRY(change_agents(world, change, world->slots.items, world->slots.count));
    if (out_count) *out_count = world->slots.count;
    return THRONG_OK;
}
