#include "behavior/squads/squad_state.h"

#include "base/core/sort.h"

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

bool squad_waits_at_gate(const Crowd *crowd, const Squad *squad)
{
    EACH_MEMBER(member, squad)
        if (member_is_present(crowd, squad, member) && member_agent(crowd, member)->order.at_gate) return true;
    return false;
}

/* Keeps the keys that the other mask has too, unless there are none: areas of different names may still overlap. */
static int32_t keep_common(uint64_t *keys, int32_t count, const AreaMask *other)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++)
        if (keys_include(other->only, other->only_count, keys[i])) keys[kept++] = keys[i];
    return kept ? kept : count;
}

/* Narrows the squad's ground to what that mask allows too. Without memory it stays as it is. */
static void narrow_ground(Memory *memory, SquadGround *ground, const AreaMask *mask)
{
    if (!ARRAY_RESERVE(memory, ground->only, mask->only_count) ||
        !ARRAY_RESERVE(memory, ground->avoid, ground->avoid.count + mask->avoid_count))
        return;
    if (ground->only.count > 0) ground->only.count = keep_common(ground->only.items, ground->only.count, mask);
    else
        for (int32_t i = 0; i < mask->only_count; i++) ground->only.items[ground->only.count++] = mask->only[i];
    const int32_t known = ground->avoid.count;
    for (int32_t i = 0; i < mask->avoid_count; i++)
        if (!keys_include(ground->avoid.items, known, mask->avoid[i]))
            ground->avoid.items[ground->avoid.count++] = mask->avoid[i];
    if (ground->avoid.count > known) sort_keys(ground->avoid.items, ground->avoid.count);
}

TrackWalker squad_track_walker(const Crowd *crowd, Squad *squad)
{
    SquadGround *ground = &squad->ground;
    ground->only.count = ground->avoid.count = 0;
    const Profile *last = NULL;
    uint64_t passes = member_agent(crowd, squad->members.items)->profile->mask.passes;
    EACH_MEMBER(member, squad) {
        const Profile *profile = member_agent(crowd, member)->profile;
        if (profile != last && mask_is_restricted(&profile->mask)) narrow_ground(crowd->memory, ground, &profile->mask);
        passes &= profile->mask.passes;
        last = profile;
    }
    ground->mask =
        (AreaMask){ground->only.items, ground->avoid.items, ground->only.count, ground->avoid.count, .passes = passes};
    const float reach = max_float(squad->outline.high.y, 0) - min_float(squad->outline.low.y, 0) + 4 * squad->radius;
    return (TrackWalker){crowd->level, &ground->mask, squad->radius, reach};
}
