/* Kinds and profiles. A profile is a kind together with the overrides that some of its agents have. */
#ifndef THRONG_DEFS_PROFILES_H
#define THRONG_DEFS_PROFILES_H

#include "crowd/defs/rosters.h"
#include "crowd/defs/traits.h"
#include "level/walls/view.h"

typedef struct Kind {
    Name *name; /* NULL for the default kind */
    int32_t number;
    int32_t flyers; /* of its agents, in the air */
    int32_t profiles;
    struct Profile *first_profile;
    int32_t grounded; /* its profiles that do not fly */
    bool spare;       /* neither defined nor used: a new kind may take its number */
    Traits traits;
} Kind;

/* Agents that are alike share one, so overriding a million of them costs one record. The numbers that each agent keeps
 * are not part of it. */
typedef struct Profile {
    uint64_t hash;
    int32_t id, users;
    Kind *kind;
    Traits own;    /* the overrides */
    Traits traits; /* the kind's, overlaid with them */
    AreaMask mask;
    bool redefined;                               /* its kind has changed, and its agents have yet to follow */
    struct Profile *next_of_kind, **link_of_kind; /* the second is what points to it */
    struct Profile *successor, *next_changing;    /* while a change is being made */
} Profile;

/* Gates that are passable by the same tags share a pass, which whoever has one of those tags holds. */
typedef struct GatePass {
    const NameList *tags;
    int32_t gates;
} GatePass;

typedef struct Profiles {
    Memory *memory;
    Table by_hash;
    ARRAY(Profile *) by_id;                   /* id 0 is the default kind with no overrides, and is always there */
    ARRAY(int32_t) free_ids;                  /* their records are kept for reuse */
    ARRAY(Kind *) kinds;                      /* by number */
    ARRAY(Kind *) by_name;                    /* a kind outlives its definition, as its agents do */
    int32_t first_spare;                      /* no kind with a lower number is spare; 0 if none is */
    int32_t steered;                          /* profiles in use that have steering */
    int32_t styled;                           /* that have a tint or an animation */
    int32_t turning;                          /* and that have a turn rate */
    int32_t avoiding[THRONG_AVOIDANCE_COUNT]; /* and each avoidance model */
    GatePass passes[LAST_PASS + 1];
    Rosters rosters;
    Kind *redefined_kind; /* that the profiles marked `redefined` are of; NULL while there are none */
    bool many_redefined;  /* unless they are of several */
} Profiles;

bool profiles_init(Profiles *profiles, Memory *memory);
void profiles_free(Profiles *profiles);

/* Gives the name a kind, without traits, unless it has one. False when memory runs out. */
bool profiles_add_kind(Profiles *profiles, Name *name);

static inline bool kind_is_in_use(const Kind *kind, const Things *things)
{
    return kind->profiles > 0 || thing_named(things, kind->name, THRONG_THING_KIND);
}

/* Drops the traits of the kinds that are not in use and, in a world that has had many kinds, makes those spare. */
void profiles_prune_kinds(Profiles *profiles, const Things *things);
/* Gives new profiles the kinds of the old ones, without traits, under the same numbers. */
bool profiles_copy_kinds(Profiles *profiles, const Profiles *old);

/* NULL if no kind has the name. A NULL name gives the default kind. */
static inline Kind *profiles_kind(const Profiles *profiles, const Name *name)
{
    if (!name) return profiles->kinds.items[0];
    Kind *const *kind = BY_NAME(profiles->by_name, name);
    return kind ? *kind : NULL;
}

/* Tells the rosters that an agent has taken the profile or, with -1, given it up. */
static inline void profiles_enrol(Profiles *profiles, const Profile *profile, int32_t slot, int32_t change)
{
    rosters_tally(&profiles->rosters, profiles->memory, profile->kind->name, profile->traits.tags, slot, change);
}

void profiles_mark_redefined(Profiles *profiles, Profile *profile);
/* Once their agents have followed. */
void profiles_clear_redefined(Profiles *profiles);
void profiles_define_kind(Profiles *profiles, Kind *kind, const Traits *traits);

/* The pass for those tags, which may be NULL for all: one in use, or else a free one. NO_PASS if there is none. */
uint8_t profiles_find_pass(const Profiles *profiles, const NameList *tags);
/* Counts a gate in, or with -1 out. The masks stay as they are until profiles_follow_passes. */
void profiles_count_gate(Profiles *profiles, uint8_t pass, const NameList *tags, int32_t change);
/* Returns whether any mask has changed. With `redefine`, such a profile is marked for its agents to follow. */
bool profiles_follow_passes(Profiles *profiles, bool redefine);
AreaMask profiles_mask(const Profiles *profiles, const Traits *traits);

/* Ignores the numbers and columns of `own`, which agents keep. NULL when memory runs out. */
Profile *profiles_acquire(Profiles *profiles, Kind *kind, const Traits *own);
void profiles_release(Profiles *profiles, Profile *profile);
/* Ends a change: releases each profile of the list, and its successor. */
void profiles_forget_successors(Profiles *profiles, Profile **list);

#endif
