#include "behavior/population/trait_changes.h"

#include "behavior/activities/routine.h"
#include "behavior/population/displacement.h"
#include "behavior/population/takeoff.h"
#include "crowd/defs/model.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/named_columns.h"
#include "crowd/store/reports.h"
#include "crowd/tiers/tier_moves.h"
#include "motion/following/walker.h"

static const float SHYNESS = 0.5F; /* priority lost for each metre of personal space */

static void follow_personality(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    const Traits *traits = &agent->profile->traits;
    if (!(traits->given >> KEPT_TRAITS) && !agent->activity && !agent->pace) return;
    if (!((agent->overridden | traits->given) & 1U << THRONG_TRAIT_PRIORITY))
        agent->numbers[THRONG_TRAIT_PRIORITY] =
            max_float(0, agent_trait(crowd, slot, THRONG_TRAIT_ASSERTIVENESS) -
                             SHYNESS * agent_trait(crowd, slot, THRONG_TRAIT_PERSONAL_SPACE));
    const bool stranger = !agent->body && agent_trait(crowd, slot, THRONG_TRAIT_FAMILIARITY) < 1;
    /* Without memory a stranger knows the way. */
    if (stranger) activity_open(activities, slot);
    if (agent->activity) activity_of(activities, slot)->wayfinding.stranger = stranger;
    activity_wake(activities, slot);
    agent_set_pace(crowd, slot, agent->activity ? activity_of(activities, slot)->pace : 1);
}

void agent_draw_numbers(Activities *activities, int32_t slot, const Traits *own)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    const Traits *inherited = &agent->profile->traits;
    const uint32_t overriding = own ? own->given : 0;
    for (ThrongTraitKey key = 0; key < (ThrongTraitKey)KEPT_TRAITS; key++) {
        const Traits *source = overriding & 1U << key ? own : inherited;
        if (source == own || !(agent->overridden & 1U << key))
            agent->numbers[key] = crowd_draw_trait(crowd, source, crowd_id(crowd, slot), key);
    }
    agent->overridden |= overriding;
    named_columns_draw(crowd, slot, own ? own->columns : NULL);
    notices_follow_profile(crowd, slot);
    const float pace = max_float(agent->numbers[THRONG_TRAIT_SPEED], 0.5F);
    if (!((agent->overridden | inherited->given) & 1U << THRONG_TRAIT_ACCELERATION))
        agent->numbers[THRONG_TRAIT_ACCELERATION] = RESPONSE * pace;
    follow_personality(activities, slot);
}

static void follow_turn_rate(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    if (agent->body || agent->has_turn_rate == traits_give(&agent->profile->traits, THRONG_TRAIT_TURN_RATE)) return;
    agent->has_turn_rate = !agent->has_turn_rate;
    tier_require_mid(crowd, slot, agent->has_turn_rate);
    if (!agent->has_turn_rate) tier_follow_request(crowd, slot);
}

/* As agent_draw_numbers, for an agent that is in a store, whose entry and order are then updated too. */
static void agent_follow_traits(Activities *activities, int32_t slot, const Traits *own, bool other_areas)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    const float old_radius = agent_radius(agent);
    agent_draw_numbers(activities, slot, own);
    crowd_refresh(crowd, slot);
    flyer_follow_traits(crowd, slot, false);
    follow_turn_rate(crowd, slot);
    if (agent_radius(agent) > old_radius) agent_put_beside_walls(crowd, slot);
    order_update_traits(activities->orders, slot, old_radius, other_areas);
}

void agents_follow_kinds(Activities *activities)
{
    Crowd *crowd = activities->crowd;
    const Kind *kind = crowd->profiles.redefined_kind;
    if (!kind) return;
    const Roster *roster = kind->name && !crowd->profiles.many_redefined
                               ? crowd_roster(crowd, &crowd->profiles, ROSTER_OF_KIND, kind->name)
                               : NULL;
    if (roster && roster->slots.count < roster->count) roster = NULL;
    for (int32_t i = 0; i < (roster ? roster->count : crowd->slot_count); i++) {
        const int32_t slot = roster ? roster->slots.items[i] : i;
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !agent->profile->redefined) continue;
        agent_follow_traits(activities, slot, NULL, true);
        if (agent_is_on_routine(agent) && !agent->order.target) routine_continue(activities, slot);
    }
    profiles_clear_redefined(&crowd->profiles);
}

/* Every profile concerned gets its successor before any agent changes, so that running out of memory changes none. */
static bool find_successors(Crowd *crowd, const AgentChange *change, Profile **list, const int32_t *slots,
                            int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        Profile *profile = crowd->agents[slots[i]].profile;
        if (profile->successor) continue;
        Traits own = traits_overlay(&profile->own, &change->traits);
        traits_drop(&own, change->unset);
        profile->successor = profiles_acquire(&crowd->profiles, change->kind ? change->kind : profile->kind, &own);
        if (!profile->successor) return false;
        profile->users++;
        profile->next_changing = *list;
        *list = profile;
    }
    return true;
}

static void change_agent(Activities *activities, int32_t slot, const AgentChange *change)
{
    Crowd *crowd = activities->crowd;
    Agent *agent = &crowd->agents[slot];
    Profile *old = agent->profile;
    agent->profile = old->successor;
    agent->profile->users++;
    old->users--;
    profiles_enrol(&crowd->profiles, old, slot, -1);
    profiles_enrol(&crowd->profiles, agent->profile, slot, 1);
    agent->overridden &= (uint8_t)~change->unset.numbers;
    named_columns_unset(crowd, slot, change->unset_columns);
    if (change->set_tier) tier_set_wanted(crowd, slot, change->tier);

    const Traits *now = &agent->profile->traits;
    const bool other_areas = now->areas != old->traits.areas || now->avoid_areas != old->traits.avoid_areas ||
                             agent->profile->mask.passes != old->mask.passes;
    agent_follow_traits(activities, slot, &change->traits, other_areas);
    if (change->traits.steering && agent->profile != old && steering_ends_order(agent))
        order_stop(activities->orders, slot);
    const bool new_routine =
        change->traits.routine || (agent_is_on_routine(agent) && now->routine != old->traits.routine);
    if (new_routine && !agent->body) routine_start(activities, slot);
    notices_follow_change(crowd, slot, &change->traits);
}

/* Nothing that moves an agent reads its named columns, so a change to those alone leaves its motion as it is. */
static bool changes_only_columns(const AgentChange *change)
{
    if (!(change->traits.columns || change->unset_columns) || change->kind || change->set_tier ||
        change->unset.numbers || change->unset.others)
        return false;
    Traits rest = change->traits;
    rest.columns = NULL;
    return traits_hash(&rest) == traits_hash(&(Traits){0});
}

bool agents_change(Activities *activities, const int32_t *slots, int32_t count, const AgentChange *change)
{
    if (changes_only_columns(change)) {
        for (int32_t i = 0; i < count; i++) {
            named_columns_unset(activities->crowd, slots[i], change->unset_columns);
            named_columns_draw(activities->crowd, slots[i], change->traits.columns);
        }
        return true;
    }
    Profile *changing = NULL; /* a list of the profiles that have been given a successor */
    const bool found = find_successors(activities->crowd, change, &changing, slots, count);
    for (int32_t i = 0; found && i < count; i++) change_agent(activities, slots[i], change);
    profiles_forget_successors(&activities->crowd->profiles, &changing);
    return found;
}
