/* Who has a kind or a tag that few have, so that a search for them need not look at everybody near.
 *
 * A roster is made when a search first asks for its name, and is kept up from then on. None is saved: what a search
 * finds, and in what order, depends only on the crowd as it is. */
#ifndef THRONG_DEFS_ROSTERS_H
#define THRONG_DEFS_ROSTERS_H

#include "crowd/defs/names.h"

/* A roster has room for twice as many as a search would read, so that it is not made again and again at the limit. */
enum { ROSTER_USEFUL = 256, ROSTER_CAPACITY = 2 * ROSTER_USEFUL };

typedef enum RosterType { ROSTER_OF_KIND, ROSTER_OF_TAG, ROSTER_TYPES } RosterType;

typedef struct Roster {
    int32_t count;
    bool counted, listed;           /* whether `count` is known, and whether `slots` is */
    int32_t slots[ROSTER_CAPACITY]; /* rising */
} Roster;

typedef struct Rosters {
    ARRAY(Roster *) by_name[ROSTER_TYPES];
} Rosters;

void rosters_free(Rosters *rosters, Memory *memory);
/* For when the names of any number of agents have changed at once. */
void rosters_forget(Rosters *rosters);

/* Counts an agent in, or with -1 out. The kind and the tags may be NULL. */
void rosters_tally(Rosters *rosters, const Name *kind, const NameList *tags, int32_t slot, int32_t change);

/* Gives the name an empty roster, for the caller to fill with roster_add. NULL when memory runs out. */
Roster *rosters_begin(Rosters *rosters, Memory *memory, RosterType type, const Name *name);
void roster_add(Roster *roster, int32_t slot);

/* NULL unless it is counted, and listed too if it is short enough to be useful. */
static inline const Roster *rosters_find(const Rosters *rosters, RosterType type, const Name *name)
{
    Roster *const *entry = BY_NAME(rosters->by_name[type], name);
    const Roster *roster = entry ? *entry : NULL;
    return roster && roster->counted && (roster->listed || roster->count > ROSTER_USEFUL) ? roster : NULL;
}

#endif
