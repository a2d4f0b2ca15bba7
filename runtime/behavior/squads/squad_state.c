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

static bool has_list(const SquadGround *ground, const AreaMask *mask)
{
    const AreaMask all = {.only = ground->only.items, .only_count = ground->only.count};
    for (int32_t first = 0; first < all.only_count;) {
        const AreaMask list = mask_list_at(&all, first);
        if (list.only_count == mask->only_count && keys_equal(list.only, mask->only, list.only_count)) return true;
        first += list.only_count + 1;
    }
    return false;
}

/* Narrows the squad's ground to what that mask allows too. Without memory it stays as it is. */
static void narrow_ground(Memory *memory, SquadGround *ground, const AreaMask *mask)
{
    if (!ARRAY_RESERVE(memory, ground->only, ground->only.count + 1 + mask->only_count) ||
        !ARRAY_RESERVE(memory, ground->avoid, ground->avoid.count + mask->avoid_count))
        return;
    if (mask->only_count > 0 && !has_list(ground, mask)) {
        if (ground->only.count > 0) ground->only.items[ground->only.count++] = NEXT_AREA_LIST;
        for (int32_t i = 0; i < mask->only_count; i++) ground->only.items[ground->only.count++] = mask->only[i];
    }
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
