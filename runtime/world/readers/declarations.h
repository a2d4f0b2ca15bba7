/* Which names the last scene declared, and which the scene that is being checked declares. */
#ifndef THRONG_READERS_DECLARATIONS_H
#define THRONG_READERS_DECLARATIONS_H

#include "crowd/store/crowd.h"

/* Beside the types of things: a link that the scene declares and a call has removed. */
#define REMOVED_LINK THRONG_THING_COUNT

typedef struct Declaration {
    uint64_t hashes[REMOVED_LINK + 1]; /* of the def that the scene last gave; 0 for none */
    uint32_t staged[REMOVED_LINK + 1]; /* the last apply whose scene had such a thing */
} Declaration;

typedef struct Declarations {
    ARRAY(Declaration) by_name;
    uint32_t staging;                      /* the number of the apply that is being checked, or 0 */
    const NamedColumnList *staged_columns; /* of that apply; NULL outside one */
    const Floors *staged_floors;           /* of that apply; NULL if its level is flat */
} Declarations;

static inline uint64_t declared_hash(const Declarations *declarations, const Name *name, ThrongThing type)
{
    const Declaration *declaration = BY_NAME(declarations->by_name, name);
    return declaration ? declaration->hashes[type] : 0;
}

static inline bool is_staged(const Declarations *declarations, const Name *name, ThrongThing type)
{
    const Declaration *declaration = BY_NAME(declarations->by_name, name);
    return declaration && declaration->staged[type] == declarations->staging;
}

/* Whether there is such a thing, or will be once the scene that is being checked has been applied. */
static inline bool will_have_thing(const Declarations *declarations, const Things *things, const Name *name,
                                   ThrongThing type)
{
    const Thing *thing = thing_named(things, name, type);
    if (!declarations->staging) return thing != NULL;
    return is_staged(declarations, name, type) || (thing && !thing->from_scene);
}

#endif
