/* What the level used to be. Derived data lags, so a snapshot needs the level that each part was made from. */
#ifndef THRONG_WALLS_HISTORY_H
#define THRONG_WALLS_HISTORY_H

#include "level/shapes/region.h"
#include "level/walls/crossing.h"

typedef enum HistoryType { HISTORY_BOUNDS, HISTORY_OBSTACLE, HISTORY_AREA, HISTORY_TOLL, HISTORY_CROSSING } HistoryType;

/* Bounds, a solid obstacle, an area, a toll or a crossing that the level had, from one version until another. */
typedef struct HistoryEntry {
    HistoryType type;
    uint64_t from, until;
    Box bounds;
    Region *region;
    int32_t handle;
    uint64_t key; /* these two of an area */
    float cost;
    float toll; /* these two of a gate */
    uint8_t pass;
    Vec2 direction; /* of an area */
    Crossing crossing;
} HistoryEntry;

typedef struct LevelHistory {
    ARRAY(HistoryEntry) entries;
    int32_t kept; /* by the last pruning */
} LevelHistory;

static inline bool history_entry_covers(const HistoryEntry *entry, uint64_t version)
{
    return entry->from <= version && version < entry->until;
}

#endif
