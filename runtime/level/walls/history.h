/* What the level used to be. Derived data lags, so a snapshot needs the level that each part was made from. */
#ifndef THRONG_WALLS_HISTORY_H
#define THRONG_WALLS_HISTORY_H

#include "level/walls/level.h"

typedef enum StintType { STINT_BOUNDS, STINT_OBSTACLE, STINT_AREA } StintType;

/* Bounds, a solid obstacle or an area that the level had from one version up to, but not including, another. */
typedef struct Stint {
    StintType type;
    uint64_t from, until;
    Box bounds;
    Region *region;
    int32_t handle;
    uint64_t key; /* these two of an area */
    float cost;
} Stint;

typedef struct History {
    ARRAY(Stint) stints;
    int32_t kept; /* by the last pruning */
} History;

/* Ends the stint with the change that is about to be noted. Without memory it is forgotten, and a restored run may
 * stray. */
void history_note(Level *level, Stint stint);
void history_free(History *history, Memory *memory);

/* Keeps only the stints of which `matters` says so, and those that the settled view shows. */
typedef bool StintTest(const void *context, const Stint *stint);
void history_prune(Level *level, StintTest *matters, const void *context);

/* Equal for equal geometry, whichever level and version has it. */
uint64_t level_digest(const Level *level, uint64_t version);
/* A new level that is settled as this one stood at that version. NULL when memory runs out. */
Level *level_as_of(const Level *level, uint64_t version, Memory *memory);

static inline bool stint_covers(const Stint *stint, uint64_t version)
{
    return stint->from <= version && version < stint->until;
}

#endif
