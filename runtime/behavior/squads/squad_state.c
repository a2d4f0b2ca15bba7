#include "behavior/squads/squad_state.h"

bool member_is_present(const Crowd *crowd, const Squad *squad, const SquadMember *member)
{
    return member->guest ? crowd_slot(crowd, member->id) != 0 : squad_commands(crowd, squad, member->id);
}

SquadMember *squad_member(const Crowd *crowd, const Squad *squad, ThrongAgentId id)
{
    EACH_MEMBER(member, squad)
        if (member->id == id && member_is_present(crowd, squad, member)) return member;
    return NULL;
}

SquadMember *squad_free_leader(const Crowd *crowd, const Squad *squad)
{
    if (!squad->leader || squad_commands(crowd, squad, squad->leader)) return NULL;
    return squad_member(crowd, squad, squad->leader);
}

static bool has_fewer_passes(const AreaMask *mask, const AreaMask *other)
{
    return mask->passes != other->passes && (mask->passes & other->passes) == mask->passes;
}

/* The first member who is barred from any ground speaks for all, or else the one who may pass the fewest gates. */
TrackWalker squad_track_walker(const Crowd *crowd, const Squad *squad)
{
    const AreaMask *mask = &member_agent(crowd, squad->members.items)->profile->mask;
    EACH_MEMBER(member, squad) {
        const AreaMask *own = &member_agent(crowd, member)->profile->mask;
        if (!mask_is_restricted(mask) && (mask_is_restricted(own) || has_fewer_passes(own, mask))) mask = own;
    }
    const float reach = max_float(squad->outline.high.y, 0) - min_float(squad->outline.low.y, 0) + 4 * squad->radius;
    return (TrackWalker){crowd->level, mask, squad->radius, reach};
}

bool squad_waits_at_gate(const Crowd *crowd, const Squad *squad)
{
    EACH_MEMBER(member, squad)
        if (member_is_present(crowd, squad, member) && member_agent(crowd, member)->order.at_gate) return true;
    return false;
}
