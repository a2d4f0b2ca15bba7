/* The level as it stood at an earlier version, worked out from its history. */
#ifndef THRONG_WALLS_PAST_VERSIONS_H
#define THRONG_WALLS_PAST_VERSIONS_H

#include "level/walls/history.h"
#include "level/walls/level.h"

/* Keeps only the entries that `matters` accepts, and those that the settled view shows. */
typedef bool HistoryTest(const void *context, const HistoryEntry *entry);
void history_prune(Level *level, HistoryTest *matters, const void *context);

/* Equal for equal geometry, whichever level and version has it. */
uint64_t level_digest(const Level *level, uint64_t version);

enum { MOST_DIFFERENCES = 64 };

typedef struct LevelDifferences {
    bool everywhere; /* or at least too many to list */
    int32_t count;
    Box boxes[MOST_DIFFERENCES];
} LevelDifferences;

/* Boxes that hold all that only one of the two has, as they stand. */
void level_compare(const Level *a, const Level *b, LevelDifferences *out_differences);

/* A new level that is settled as this one stood at that version. NULL when memory runs out. */
Level *level_as_of(const Level *level, uint64_t version, Memory *memory);

#endif
