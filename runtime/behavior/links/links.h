/* What the calling thread does for floors and special ground. None of it costs anything in a level that has neither. */
#ifndef THRONG_LINKS_LINKS_H
#define THRONG_LINKS_LINKS_H

#include "behavior/squads/squad.h"

/* Someone in the columns who is by a seam, and how far off its other side lies. */
typedef struct SeamNeighbor {
    int32_t index;
    Vec2 shift;
} SeamNeighbor;

/* All of it but the links to the world is scratch, or can be worked out again. */
typedef struct Links {
    Crowd *crowd;
    Orders *orders;
    const Squads *squads;
    Level *level;
    ARRAY(SeamNeighbor) by_seams;
    ARRAY(const Thing *) areas; /* those that have an effect */
    uint64_t areas_version;     /* of the level */
    ARRAY(float) paces;         /* by slot: 0, or during a step 1 more than what the ground does to its pace */
    ARRAY(uint64_t) slowed;     /* the slots of those whose pace it has changed, */
    bool slowed_known;          /* once they have been listed after a restore */
    ARRAY(uint64_t) slots;
} Links;

static inline void links_free(Links *links, Memory *memory)
{
    ARRAY_FREE(memory, links->by_seams);
    ARRAY_FREE(memory, links->areas);
    ARRAY_FREE(memory, links->paces);
    ARRAY_FREE(memory, links->slowed);
    ARRAY_FREE(memory, links->slots);
}

#endif
