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

/* The first member who is barred from any ground speaks for all. */
TrackWalker squad_track_walker(const Crowd *crowd, const Squad *squad)
{
    const SquadMember *member = squad->members.items;
    while (member < squad->members.items + squad->members.count - 1 &&
           !mask_is_restricted(&member_agent(crowd, member)->profile->mask))
        member++;
    const float reach = max_float(squad->outline.high.y, 0) - min_float(squad->outline.low.y, 0) + 4 * squad->radius;
    return (TrackWalker){crowd->level, &member_agent(crowd, member)->profile->mask, squad->radius, reach};
}
