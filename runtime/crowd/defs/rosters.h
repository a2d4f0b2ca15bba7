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

typedef enum RosterState { ROSTER_UNKNOWN, ROSTER_BEING_MADE, ROSTER_KEPT } RosterState;

typedef struct Roster {
    RosterState state;
    int32_t count;
    ARRAY(int32_t) slots; /* rising. Once `count` has passed the capacity there are none, until it is made again */
} Roster;

typedef struct Rosters {
    ARRAY(Roster) by_name[ROSTER_TYPES];
} Rosters;

void rosters_free(Rosters *rosters, Memory *memory);
/* For when the names of any number of agents have changed at once. */
void rosters_forget(Rosters *rosters, RosterType type);

/* Counts an agent in, or with -1 out. The kind and the tags may be NULL. */
void rosters_tally(Rosters *rosters, Memory *memory, const Name *kind, const NameList *tags, int32_t slot,
                   int32_t change);

/* To make some: begin each, which fails when memory runs out; fill in everybody, of whom those with other names or
 * none are passed over; and end. */
bool rosters_begin(Rosters *rosters, Memory *memory, RosterType type, const Name *name);
void rosters_fill(Rosters *rosters, Memory *memory, RosterType type, const Name *name, int32_t slot);
void rosters_end(Rosters *rosters, RosterType type);

/* NULL unless it is kept, and has its slots too if they are few enough to be useful. */
static inline const Roster *rosters_find(const Rosters *rosters, RosterType type, const Name *name)
{
    const Roster *roster = BY_NAME(rosters->by_name[type], name);
    const bool is_kept = roster && roster->state == ROSTER_KEPT;
    return is_kept && (roster->slots.count == roster->count || roster->count > ROSTER_USEFUL) ? roster : NULL;
}

#endif
