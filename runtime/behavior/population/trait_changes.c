#include "behavior/population/trait_changes.h"

#include "behavior/activities/routine.h"
#include "behavior/population/displacement.h"
#include "behavior/population/takeoff.h"
#include "crowd/defs/model.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"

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
    notices_follow_profile(crowd, slot);
    const float pace = max_float(agent->numbers[THRONG_TRAIT_SPEED], 0.5F);
    if (!((agent->overridden | inherited->given) & 1U << THRONG_TRAIT_ACCELERATION))
        agent->numbers[THRONG_TRAIT_ACCELERATION] = RESPONSE * pace;
    follow_personality(activities, slot);
}

void agent_follow_traits(Activities *activities, int32_t slot, const Traits *own, bool other_areas)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    const float old_radius = agent_radius(agent);
    agent_draw_numbers(activities, slot, own);
    crowd_refresh(crowd, slot);
    flyer_follow_traits(crowd, slot, false);
    if (agent_radius(agent) > old_radius) agent_put_beside_walls(crowd, slot);
    order_follow_traits(activities->orders, slot, old_radius, other_areas);
}

void agents_follow_kinds(Activities *activities)
{
    Crowd *crowd = activities->crowd;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!agent->profile || !agent->profile->redefined) continue;
        agent_follow_traits(activities, slot, NULL, true);
        if (agent_is_on_routine(agent) && !agent->order.target) routine_continue(activities, slot);
    }
    for (int32_t id = 0; id < crowd->profiles.by_id.count; id++) crowd->profiles.by_id.items[id]->redefined = false;
}
