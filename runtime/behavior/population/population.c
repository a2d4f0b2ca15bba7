#include "behavior/population/population.h"

#include "behavior/activities/activities.h"
#include "behavior/population/pins.h"
#include "behavior/population/takeoff.h"
#include "behavior/population/trait_changes.h"
#include "crowd/defs/model.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "crowd/tiers/tier_moves.h"
#include "crowd/tiers/tiers.h"
#include "motion/orders/detours.h"

bool population_reserve(Crowd *crowd, int32_t more, ThrongTier wanted)
{
    if (!crowd_reserve_records(crowd, more)) return false;
    if (wanted != THRONG_TIER_AUTO) return tiers_reserve(crowd, more, wanted);
    const bool all_mid = !crowd->tiers.focus_bits && more <= tiers_mid_vacancies(&crowd->tiers);
    return tiers_reserve(crowd, more, all_mid ? THRONG_TIER_MID : THRONG_TIER_BACKGROUND);
}

int32_t population_add(Population *population, Profile *profile, const Traits *own, Vec2 at, float heading,
                       ThrongTier wanted)
{
    Crowd *crowd = population->crowd;
    ThrongTier tier = tier_at_spawn(crowd, wanted, at);
    if (wanted == THRONG_TIER_AUTO && tier == THRONG_TIER_MID && !crowd_reserve_columns(crowd, 1))
        tier = THRONG_TIER_BACKGROUND;
    const bool has_turn_rate = traits_give(&profile->traits, THRONG_TRAIT_TURN_RATE);
    if (has_turn_rate && tier == THRONG_TIER_BACKGROUND && crowd_reserve_columns(crowd, 1)) tier = THRONG_TIER_MID;
    const int32_t slot = crowd_open_slot(crowd);
    crowd->agents[slot] = (Agent){.profile = profile,
                                  .order = {.spot = at, .field = NO_FIELD, .has_spot = true},
                                  .tier = (uint8_t)tier,
                                  .wanted_tier = (uint8_t)wanted,
                                  .mid_requests = has_turn_rate,
                                  .has_turn_rate = has_turn_rate};
    profile->users++;
    profiles_enrol(&crowd->profiles, profile, slot, 1);
    agent_draw_numbers(population->activities, slot, own);
    tier_add_to_counts(crowd, slot);
    if (tier == THRONG_TIER_HERO) crowd->tiers.heroes.items[crowd->tiers.heroes.count++] = slot;

    const AgentMotion motion = {.position = at, .heading = heading};
    if (tier == THRONG_TIER_BACKGROUND) {
        crowd_open_segment(crowd, slot, &motion);
    } else {
        crowd_open_index(crowd, slot, &motion);
        crowd_refresh(crowd, slot);
    }
    flyer_follow_traits(crowd, slot, true);
    return slot;
}

int32_t population_add_body(Population *population, Vec2 at, float radius)
{
    Crowd *crowd = population->crowd;
    if (!population_reserve(crowd, 1, THRONG_TIER_MID) ||
        !ARRAY_RESERVE(crowd->memory, crowd->bodies, crowd->bodies.count + 1))
        return 0;
    Traits own = {.given = 1U << THRONG_TRAIT_RADIUS | 1U << THRONG_TRAIT_PRIORITY};
    own.numbers[THRONG_TRAIT_RADIUS] = (TraitRange){radius, radius};
    own.numbers[THRONG_TRAIT_PRIORITY] = (TraitRange){1, 1};
    const int32_t slot = population_add(population, crowd->profiles.by_id.items[0], &own, at, 0, THRONG_TIER_MID);
    tier_remove_from_counts(crowd, slot);
    crowd->agents[slot].body = true;
    crowd->agents[slot].body_index = crowd->bodies.count;
    crowd->bodies.items[crowd->bodies.count++] = (CrowdBody){.slot = slot};

    const Columns *c = &crowd->store.now;
    const int32_t index = crowd->entries[slot];
    c->mode[index] = MODE_BODY;
    c->response[index] = 0;
    c->mass[index] = BODY_MASS;
    return slot;
}

static void forget_body(Crowd *crowd, int32_t slot)
{
    const int32_t index = crowd->agents[slot].body_index;
    crowd->bodies.items[index] = crowd->bodies.items[--crowd->bodies.count];
    crowd->agents[crowd->bodies.items[index].slot].body_index = index;
}

void population_remove(Population *population, int32_t slot, const char *reason)
{
    Crowd *crowd = population->crowd;
    Agent *agent = &crowd->agents[slot];
    area_triggers_remove_agent(population->area_triggers, crowd, slot);
    notices_add(crowd, slot, THRONG_NOTICE_REMOVED);
    if (agent->body) forget_body(crowd, slot);
    else crowd_report(crowd, slot, THRONG_EVENT_REMOVED, reason);
    if (agent->spawner) population->spawned.items[agent->spawner->id]--;
    if (agent->activity) activity_forget(population->activities, slot);
    order_drop(population->orders, slot);
    detour_drop(population->orders, slot);
    pin_forget(crowd, slot);
    if (!agent->body) tier_remove_from_counts(crowd, slot);
    push_set(&crowd->pushes, slot, vec(0, 0));
    knock_drop(&crowd->knocks, slot);
    profiles_enrol(&crowd->profiles, agent->profile, slot, -1);
    profiles_release(&crowd->profiles, agent->profile);
    agent->profile = NULL;
    crowd_close_entry(crowd, slot);
    crowd_close_slot(crowd, slot);
}

bool population_recount(Population *population)
{
    const Crowd *crowd = population->crowd;
    for (const Agent *agent = crowd->agents + 1; agent < crowd->agents + crowd->slot_count; agent++) {
        if (!agent->profile || !agent->spawner) continue;
        if (!BY_NAME_RESERVE(crowd->memory, population->spawned, agent->spawner)) return false;
        population->spawned.items[agent->spawner->id]++;
    }
    return true;
}
