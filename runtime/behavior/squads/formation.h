/* Formations, and where their slots lie for a given number of members. */
#ifndef THRONG_SQUADS_FORMATION_H
#define THRONG_SQUADS_FORMATION_H

#include "base/core/maths.h"
#include "crowd/defs/names.h"

#define DEFAULT_SPACING 1.2F /* m */
#define LEAST_SPACING 0.1
#define MOST_SPACING 50

enum { NO_FORMATION_SLOT = -1 };

/* A member's place in a formation. It has nothing to do with the slot that holds an agent's record. */
typedef struct FormationSlot {
    Vec2 at; /* x is forward of the anchor, and y to its right */
    const Name *role;
} FormationSlot;

/* It never changes, and is shared by reference count. */
typedef struct Formation {
    int32_t users;
    uint64_t hash;
    const Name *name; /* NULL for one that was given to a squad directly */
    ThrongPattern pattern;
    float spacing; /* 0 goes by the members' size */
    int32_t width; /* 0 picks the pattern's own */
    const NameList *front, *center, *rear;
    int32_t slot_count;
    FormationSlot slots[];
} Formation;

Formation *formation_retain(Formation *formation);
/* NULL is fine. */
void formation_release(Formation *formation, Memory *memory);

typedef ARRAY(Formation *) FormationList;

void formations_free(FormationList *list, Memory *memory);

typedef struct FormationLayout {
    FormationSlot *slots; /* the caller's, with room for formation_most_slots */
    int32_t count;
    int32_t lead; /* the leader's slot, or NO_FORMATION_SLOT */
} FormationLayout;

static inline int32_t formation_most_slots(const Formation *formation, int32_t members)
{
    return max_int(members, formation->slot_count + 1);
}

/* At least one slot for each member. With `led`, one of them is a leader, whose slot is the anchor. */
void formation_lay_out(const Formation *formation, int32_t members, float spacing, bool led, FormationLayout *layout);

bool formation_has_role(const Formation *formation, const Name *role);

#endif
