/* The calls that change the kind and traits of one agent or many. */
#include "behavior/population/trait_changes.h"
#include "crowd/store/named_columns.h"
#include "crowd/tiers/tier_moves.h"
#include "world/api/checks.h"
#include "world/readers/defs.h"
#include "world/readers/read_traits.h"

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

static ThrongStatus read_unset_key(ThrongWorld *world, const char *key, AgentChange *change)
{
    const int32_t column = named_column_find(&world->crowd.named_columns, names_find(&world->names, key));
    if (column >= 0) change->unset_columns |= (uint64_t)1 << (uint32_t)column;
    else if (strcmp(key, "tier") == 0) change->set_tier = true;
    else if (!trait_set_add(&change->unset, key))
        return FAIL(&world->error, THRONG_ERROR_UNKNOWN_NAME, "keys: '%s' is neither a trait nor a column", key);
    return THRONG_OK;
}

ThrongStatus throng_agent_unset(ThrongWorld *world, ThrongAgentId id, const char *const *keys)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    NEED(world, keys);
    AgentChange change = {.tier = THRONG_TIER_AUTO};
    for (; *keys; keys++) TRY(read_unset_key(world, *keys, &change));
    return agents_change(&world->activities, &slot, 1, &change) ? THRONG_OK : FAIL_MEMORY(&world->error);
}

ThrongStatus throng_world_set(ThrongWorld *world, const ThrongFilterDef *filter, const ThrongChangeDef *change,
                              int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(filter_collect(&world->reader, filter, &world->slots));
    TRY(world_sort_slots(world, world->slots.count));
    TRY(change_agents(world, change, world->slots.items, world->slots.count));
    if (out_count) *out_count = world->slots.count;
    return THRONG_OK;
}
