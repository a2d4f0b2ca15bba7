/* Changing the kind and traits of one agent or many. */
#include "behavior/activities/routine.h"
#include "behavior/population/trait_changes.h"
#include "crowd/store/reports.h"
#include "crowd/tiers/tier_moves.h"
#include "motion/following/walker.h"
#include "world/scene/defs.h"
#include "world/scene/read_traits.h"
#include "world/scene/reader.h"
#include "world/step/world.h"

typedef struct Change {
    ThrongChangeDef def;
    Kind *kind; /* NULL keeps it */
    Traits traits;
    Profile *first; /* of the profiles that have been given a successor */
} Change;

/* Every profile concerned gets its successor before any agent changes, so that running out of memory changes none. */
static ThrongStatus find_successors(ThrongWorld *world, Change *change, const int32_t *slots, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        Profile *profile = world->crowd.agents[slots[i]].profile;
        if (profile->successor) continue;
        const Traits own = traits_overlay(&profile->own, &change->traits);
        profile->successor =
            profiles_acquire(&world->crowd.profiles, change->kind ? change->kind : profile->kind, &own);
        if (!profile->successor) return FAIL_MEMORY(&world->error);
        profile->users++;
        profile->next_changing = change->first;
        change->first = profile;
    }
    return THRONG_OK;
}

static void forget_successors(Profiles *profiles, Change *change)
{
    while (change->first) {
        Profile *profile = change->first;
        Profile *successor = profile->successor;
        change->first = profile->next_changing;
        profile->successor = NULL;
        profiles_release(profiles, successor);
        profiles_release(profiles, profile);
    }
}

static void change_agent(Activities *activities, int32_t slot, const Change *change)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    Profile *old = agent->profile;
    agent->profile = old->successor;
    agent->profile->users++;
    old->users--;
    if (change->def.set_tier) tier_set_wanted(crowd, slot, change->def.tier);

    const Traits *now = &agent->profile->traits;
    const bool other_areas = now->areas != old->traits.areas || now->avoid_areas != old->traits.avoid_areas;
    agent_follow_traits(activities, slot, &change->traits, other_areas);
    if (change->traits.steering && agent->profile != old && steering_ends_order(agent))
        order_stop(activities->orders, slot);
    const bool new_routine =
        change->traits.routine || (agent_is_on_routine(agent) && now->routine != old->traits.routine);
    if (new_routine && !agent->body) routine_start(activities, slot);
    notices_follow_change(crowd, slot, &change->traits);
}

static ThrongStatus make_room_in_tier(ThrongWorld *world, ThrongTier tier, const int32_t *slots, int32_t count)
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
    Change change = {.def = def};
    if (def.set_tier) TRY(make_room_in_tier(world, def.tier, slots, count));
    if (def.kind) TRY(read_kind(&world->reader, def.kind, &change.kind));
    TRY(read_traits(&world->reader, def.traits, &change.traits));
    const ThrongStatus status = find_successors(world, &change, slots, count);
    for (int32_t i = 0; status == THRONG_OK && i < count; i++) change_agent(&world->activities, slots[i], &change);
    forget_successors(&world->crowd.profiles, &change);
    traits_release(&change.traits, &world->memory);
    return status;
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
    TRY(filter_collect(world, filter));
    TRY(change_agents(world, change, world->slots.items, world->slots.count));
    if (out_count) *out_count = world->slots.count;
    return THRONG_OK;
}
