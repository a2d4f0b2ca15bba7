#include "behavior/population/pins.h"

#include "behavior/activities/routine.h"
#include "crowd/tiers/tier_moves.h"

static QuestPin *pin_of(const Crowd *crowd, int32_t slot)
{
    for (int32_t i = 0; crowd->agents[slot].pinned && i < crowd->tiers.pins.count; i++)
        if (crowd->tiers.pins.items[i].slot == slot) return &crowd->tiers.pins.items[i];
    return NULL;
}

static void set_pinned(Crowd *crowd, int32_t slot, bool pinned)
{
    tier_remove_from_counts(crowd, slot);
    crowd->agents[slot].pinned = pinned;
    tier_add_to_counts(crowd, slot);
}

bool pin_agent(Crowd *crowd, int32_t slot, const Name *name)
{
    Tiers *tiers = &crowd->tiers;
    if (!ARRAY_RESERVE(crowd->memory, tiers->pins, tiers->pins.count + 1) || !tiers_reserve(crowd, 1, THRONG_TIER_HERO))
        return false;
    QuestPin *pin = pin_of(crowd, slot);
    if (!pin) pin = &tiers->pins.items[tiers->pins.count++];
    *pin = (QuestPin){slot, name};
    set_pinned(crowd, slot, true);
    tier_follow_request(crowd, slot);
    return true;
}

void pin_forget(Crowd *crowd, int32_t slot)
{
    QuestPin *pin = pin_of(crowd, slot);
    if (!pin) return;
    *pin = crowd->tiers.pins.items[--crowd->tiers.pins.count];
    set_pinned(crowd, slot, false);
}

void pin_release(Activities *activities, int32_t slot)
{
    Crowd *crowd = activities->crowd;
    const Agent *agent = &crowd->agents[slot];
    pin_forget(crowd, slot);
    tier_follow_request(crowd, slot);
    crowd->tiers.review_due = true;
    const bool held_at_exit = agent->order.verb == VERB_LEAVE && agent->order.phase == PHASE_HOLDING;
    /* Without a routine to rejoin, it carries on with its order. */
    if (agent->profile->traits.routine && (!agent_is_on_routine(agent) || held_at_exit))
        routine_continue(activities, slot);
}

int32_t pin_holder(const Crowd *crowd, const Name *name)
{
    for (int32_t i = 0; name && i < crowd->tiers.pins.count; i++)
        if (crowd->tiers.pins.items[i].name == name) return crowd->tiers.pins.items[i].slot;
    return 0;
}

const Name *pin_name(const Crowd *crowd, int32_t slot)
{
    const QuestPin *pin = pin_of(crowd, slot);
    return pin ? pin->name : NULL;
}
