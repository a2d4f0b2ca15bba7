#include "crowd/defs/profiles.h"

enum { KINDS_WITH_FIXED_NUMBERS = 256 }; /* as throng_world_kind_name promises */

static bool steers(const Profile *profile) { return profile->traits.steering && profile->traits.steering->uses; }

/* Counts the profile in or out of the totals that decide which optional passes run. */
static void tally(Profiles *profiles, const Profile *profile, int32_t change)
{
    profiles->steered += change * steers(profile);
    profiles->styled += change * (traits_give(&profile->traits, THRONG_TRAIT_TINT) ||
                                  traits_give(&profile->traits, THRONG_TRAIT_ANIMATION));
    profile->kind->profiles += change;
    profiles->turning += change * traits_give(&profile->traits, THRONG_TRAIT_TURN_RATE);
    profile->kind->grounded += change * !flight_flies(&profile->traits.flight);
    profiles->avoiding[traits_avoidance(&profile->traits)] += change;
}

static bool share_a_name(const NameList *a, const NameList *b)
{
    for (int32_t i = 0; i < a->count; i++)
        if (name_list_has(b, a->names[i])) return true;
    return false;
}

AreaMask profiles_mask(const Profiles *profiles, const Traits *traits)
{
    AreaMask mask = traits_mask(traits);
    for (uint32_t pass = PASS_OF_ALL + 1; traits->tags && pass <= LAST_PASS; pass++)
        if (profiles->passes[pass].gates > 0 && share_a_name(profiles->passes[pass].tags, traits->tags))
            mask.passes |= pass_bit(pass);
    return mask;
}

uint8_t profiles_find_pass(const Profiles *profiles, const NameList *tags)
{
    if (!tags) return PASS_OF_ALL;
    uint8_t unused = NO_PASS;
    for (uint8_t pass = LAST_PASS; pass > PASS_OF_ALL; pass--) {
        if (profiles->passes[pass].gates == 0) unused = pass;
        else if (profiles->passes[pass].tags == tags) return pass;
    }
    return unused;
}

void profiles_count_gate(Profiles *profiles, uint8_t pass, const NameList *tags, int32_t change)
{
    profiles->passes[pass] = (GatePass){tags, profiles->passes[pass].gates + change};
}

bool profiles_follow_passes(Profiles *profiles, bool redefine)
{
    bool changed = false;
    for (int32_t id = 0; id < profiles->by_id.count; id++) {
        Profile *profile = profiles->by_id.items[id];
        const uint64_t passes = profiles_mask(profiles, &profile->traits).passes;
        if (passes == profile->mask.passes) continue;
        profile->mask.passes = passes;
        if (redefine && profile->kind) profiles_mark_redefined(profiles, profile);
        changed = true;
    }
    return changed;
}

static void resolve(const Profiles *profiles, Profile *profile)
{
    profile->traits = traits_overlay(&profile->kind->traits, &profile->own);
    profile->mask = profiles_mask(profiles, &profile->traits);
}

static Kind *take_spare_kind(Profiles *profiles, Name *name)
{
    for (; profiles->first_spare > 0 && profiles->first_spare < profiles->kinds.count; profiles->first_spare++) {
        Kind *kind = profiles->kinds.items[profiles->first_spare];
        if (!kind->spare) continue;
        profiles->by_name.items[kind->name->id] = NULL;
        kind->name = name;
        return kind;
    }
    return NULL;
}

static Kind *new_kind(Profiles *profiles, Name *name)
{
    if (!ARRAY_RESERVE(profiles->memory, profiles->kinds, profiles->kinds.count + 1)) return NULL;
    Kind *kind = NEW(profiles->memory, Kind, 1);
    if (!kind) return NULL;
    *kind = (Kind){.name = name, .number = profiles->kinds.count};
    profiles->kinds.items[profiles->kinds.count++] = kind;
    return kind;
}

bool profiles_init(Profiles *profiles, Memory *memory)
{
    profiles->memory = memory;
    Kind *plain = new_kind(profiles, NULL);
    return plain && profiles_acquire(profiles, plain, &(Traits){0});
}

void profiles_free(Profiles *profiles)
{
    Memory *memory = profiles->memory;
    for (int32_t id = 0; id < profiles->by_id.count; id++) {
        traits_release(&profiles->by_id.items[id]->own, memory);
        memory_free(memory, profiles->by_id.items[id]);
    }
    for (int32_t number = 0; number < profiles->kinds.count; number++) {
        traits_release(&profiles->kinds.items[number]->traits, memory);
        memory_free(memory, profiles->kinds.items[number]);
    }
    memory_free(memory, profiles->by_hash.entries);
    ARRAY_FREE(memory, profiles->by_id);
    ARRAY_FREE(memory, profiles->free_ids);
    ARRAY_FREE(memory, profiles->kinds);
    ARRAY_FREE(memory, profiles->by_name);
    rosters_free(&profiles->rosters, memory);
}

bool profiles_add_kind(Profiles *profiles, Name *name)
{
    if (!BY_NAME_RESERVE(profiles->memory, profiles->by_name, name)) return false;
    Kind **kind = &profiles->by_name.items[name->id];
    if (!*kind) *kind = take_spare_kind(profiles, name);
    if (!*kind) *kind = new_kind(profiles, name);
    if (*kind) (*kind)->spare = false;
    return *kind != NULL;
}

void profiles_prune_kinds(Profiles *profiles, const Things *things)
{
    for (int32_t number = 1; number < profiles->kinds.count; number++) {
        Kind *kind = profiles->kinds.items[number];
        if (kind_is_in_use(kind, things)) continue;
        traits_release(&kind->traits, profiles->memory);
        kind->traits = (Traits){0};
        kind->spare = profiles->kinds.count - 1 > KINDS_WITH_FIXED_NUMBERS;
    }
    profiles->first_spare = 1;
}

bool profiles_copy_kinds(Profiles *profiles, const Profiles *old)
{
    for (int32_t number = 1; number < old->kinds.count; number++) {
        if (!profiles_add_kind(profiles, old->kinds.items[number]->name)) return false;
        profiles->kinds.items[number]->spare = old->kinds.items[number]->spare;
    }
    profiles->first_spare = old->first_spare;
    return true;
}

void profiles_mark_redefined(Profiles *profiles, Profile *profile)
{
    profile->redefined = true;
    profiles->many_redefined |= profiles->redefined_kind && profiles->redefined_kind != profile->kind;
    profiles->redefined_kind = profile->kind;
}

void profiles_clear_redefined(Profiles *profiles)
{
    for (int32_t id = 0; profiles->many_redefined && id < profiles->by_id.count; id++)
        profiles->by_id.items[id]->redefined = false;
    Profile *profile = profiles->redefined_kind ? profiles->redefined_kind->first_profile : NULL;
    for (; profile; profile = profile->next_of_kind) profile->redefined = false;
    profiles->redefined_kind = NULL;
    profiles->many_redefined = false;
}

void profiles_define_kind(Profiles *profiles, Kind *kind, const Traits *traits)
{
    const Traits old = kind->traits;
    traits_retain(traits);
    kind->traits = *traits;
    if (traits->tags != old.tags) rosters_forget(&profiles->rosters, ROSTER_OF_TAG);
    for (Profile *profile = kind->first_profile; profile; profile = profile->next_of_kind) {
        tally(profiles, profile, -1);
        resolve(profiles, profile);
        profiles_mark_redefined(profiles, profile);
        tally(profiles, profile, 1);
    }
    traits_release(&old, profiles->memory);
}

static bool have_spare_record(Profiles *profiles)
{
    if (profiles->free_ids.count > 0) return true;
    const int32_t id = profiles->by_id.count;
    if (!ARRAY_RESERVE(profiles->memory, profiles->by_id, id + 1) ||
        !ARRAY_RESERVE(profiles->memory, profiles->free_ids, id + 1))
        return false;
    Profile *profile = NEW(profiles->memory, Profile, 1);
    if (!profile) return false;
    profiles->by_id.items[profiles->by_id.count++] = profile;
    profiles->free_ids.items[profiles->free_ids.count++] = id;
    return true;
}

Profile *profiles_acquire(Profiles *profiles, Kind *kind, const Traits *own)
{
    Traits overrides = *own;
    overrides.given &= ~0U << KEPT_TRAITS;
    overrides.columns = NULL;
    const uint64_t hash = hash_mix(traits_hash(&overrides), kind->name ? kind->name->hash : 0);
    Profile *profile = table_find(&profiles->by_hash, hash);
    if (!profile) {
        if (!have_spare_record(profiles)) return NULL;
        const int32_t id = profiles->free_ids.items[profiles->free_ids.count - 1];
        profile = profiles->by_id.items[id];
        if (!table_add(&profiles->by_hash, profiles->memory, hash, profile)) return NULL;
        profiles->free_ids.count--;
        *profile = (Profile){.hash = hash, .id = id, .kind = kind, .own = overrides};
        profile->next_of_kind = kind->first_profile;
        profile->link_of_kind = &kind->first_profile;
        if (kind->first_profile) kind->first_profile->link_of_kind = &profile->next_of_kind;
        kind->first_profile = profile;
        traits_retain(&profile->own);
        resolve(profiles, profile);
        tally(profiles, profile, 1);
    }
    profile->users++;
    return profile;
}

void profiles_release(Profiles *profiles, Profile *profile)
{
    if (--profile->users > 0) return;
    tally(profiles, profile, -1);
    *profile->link_of_kind = profile->next_of_kind;
    if (profile->next_of_kind) profile->next_of_kind->link_of_kind = profile->link_of_kind;
    table_remove(&profiles->by_hash, profile->hash);
    traits_release(&profile->own, profiles->memory);
    profiles->free_ids.items[profiles->free_ids.count++] = profile->id;
    *profile = (Profile){0};
}

void profiles_forget_successors(Profiles *profiles, Profile **list)
{
    while (*list) {
        Profile *profile = *list;
        Profile *successor = profile->successor;
        *list = profile->next_changing;
        profile->successor = NULL;
        profiles_release(profiles, successor);
        profiles_release(profiles, profile);
    }
}
