/* The calls for foci, tiers, pins and cutscenes. */
#include "crowd/tiers/tiers.h"
#include "behavior/population/pins.h"
#include "crowd/store/entries.h"
#include "crowd/tiers/tier_moves.h"
#include "world/api/checks.h"
#include "world/readers/defs.h"

ThrongStatus throng_world_set_focus(ThrongWorld *world, int32_t index, double x, double y)
{
    const ThrongPlace place = point_place(x, y);
    return throng_world_set_focus_at(world, index, &place);
}

ThrongStatus throng_world_set_focus_at(ThrongWorld *world, int32_t index, const ThrongPlace *place)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_number(&world->error, "index", index, 0, MOST_FOCI - 1));
    Tiers *tiers = &world->crowd.tiers;
    NEED(world, place);
    Vec2 point;
    TRY(read_point_or_agent(&world->reader, "focus", place, &point, &(int32_t){0}));
    const Location location = floors_locate(world->crowd.floors, point);
    /* It may lie far off its floor. */
    tiers->foci[index] =
        place->type == THRONG_PLACE_AGENT ? location.real : units_point_in(&world->crowd.units, place->x, place->y);
    tiers->focus_heights[index] = location.z;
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
    TRY(check_tier(&world->reader, tier));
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
    TRY(check_hero_limit(&world->reader, crowd->agents[slot].tier != THRONG_TIER_HERO));
    activity_wake(&world->activities, slot);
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
