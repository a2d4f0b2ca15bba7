/* The inside of a level, for the data that is derived from it. */
#ifndef THRONG_WALLS_LEVEL_STATE_H
#define THRONG_WALLS_LEVEL_STATE_H

#include "base/core/work.h"
#include "level/walls/history.h"
#include "level/walls/index.h"

enum { EDGE_OBSTACLE = 0 }; /* the level's edge, as a thin wall */
enum { REMEMBERED_CHANGES = 256 };

/* A removed obstacle or area keeps its slot while the settled view shows it. A free slot has no region. */
typedef struct LevelObstacle {
    Region *region;
    int32_t chains[INDEX_KINDS];
    int32_t debounce_ticks, next_free;
    float height;     /* m; see skyline.h */
    float toll;       /* m; see gates.h */
    const char *name; /* of a gate, borrowed; or NULL */
    uint8_t views;    /* of the live and the settled ones, those that it is in */
    uint8_t pass;
    bool transparent, removed;
    uint64_t since, toll_since; /* the versions in which it last became solid, and its toll fell due */
} LevelObstacle;

/* Its solidity or its toll, from when that began. */
static inline HistoryEntry obstacle_entry(const LevelObstacle *obstacle, int32_t handle, HistoryType type)
{
    return (HistoryEntry){type,
                          type == HISTORY_TOLL ? obstacle->toll_since : obstacle->since,
                          .region = obstacle->region,
                          handle,
                          .toll = obstacle->toll,
                          obstacle->pass};
}

typedef struct LevelArea {
    Region *region;
    uint64_t key;
    float cost;
    uint8_t views;
    uint64_t since;
    Vec2 direction; /* a unit vector that nobody goes against, or zero */
} LevelArea;

/* A free slot is in no view. */
typedef struct LevelCrossing {
    Crossing way;
    uint8_t views;
    uint64_t since;
} LevelCrossing;

/* A one-way area counts as a crossing: either may alter any way. */
typedef enum LevelChangeType {
    CHANGE_ANYTHING,
    CHANGE_OBSTACLE,
    CHANGE_AREA,
    CHANGE_TOLL,
    CHANGE_CROSSING
} LevelChangeType;

typedef struct LevelChange {
    LevelChangeType type;
    bool added; /* or made solid */
    Box box;
    uint64_t subject; /* a hash of what came or went */
    uint64_t key;     /* these two of an area */
    float cost;
    uint8_t pass; /* of a gate */
} LevelChange;

/* To the ways of those with that mask, a gate that they may pass is only its toll, and any other only a wall. */
static inline bool change_matters(const LevelChange *change, const AreaMask *mask)
{
    return mask_has_pass(mask, change->pass) == (change->type == CHANGE_TOLL);
}

#define ANY_CHANGE ((LevelChange){CHANGE_ANYTHING, .box = {{-1e6F, -1e6F}, {1e6F, 1e6F}}})

typedef struct Level {
    Memory *memory;
    Box bounds;
    float slop; /* m: a body this far into a wall only touches it */
    LevelIndex indexes[INDEX_KINDS];
    ARRAY(LevelObstacle) obstacles;
    int32_t first_free_obstacle;
    int32_t gate_count; /* slots */
    ARRAY(LevelArea) areas;
    int32_t one_way_count; /* of those slots */
    ARRAY(LevelCrossing) crossings;
    ARRAY(uint64_t) crossing_keys; /* scratch */
    ARRAY(PlaneSlot) slots;        /* none on a flat level */

    /* Each change makes a new version. */
    uint64_t version;
    uint64_t due_version;     /* derived data that is older should be rebuilt */
    uint64_t settled_version; /* what the settled view shows */
    uint64_t bounds_version;
    int32_t ticks_until_due;
    LevelChange changes[REMEMBERED_CHANGES]; /* a ring */
    LevelHistory history;
} Level;

/* Makes a new version, which derived data starts to follow within `debounce_ticks`. */
void level_note_change(Level *level, LevelChange change, int32_t debounce_ticks);

/* Ends the entry with the change that is about to be noted. Without memory it is forgotten, and a restored run may
 * diverge. */
void level_note_history(Level *level, HistoryEntry entry);

void level_set_views(Level *level, LevelObstacle *obstacle, uint8_t views);
void level_index_obstacle(Level *level, int32_t handle);
void level_free_obstacle(Level *level, int32_t handle);
void level_free_area(Level *level, LevelArea *area);

/* Numbered as for level_change_box. */
LevelChange level_change(const Level *level, uint64_t number);

/* Makes the settled view show the level as it is now. No job may be part-way through reading it. */
void level_settle(Level *level);

/* The piece under the cursor, once that has moved past whatever a settled view does not show; NULL at the end. */
const Piece *level_obstacle_piece(const Level *level, LevelView view, WorkCursor *cursor, Work *work);
const Piece *level_settled_area_piece(const Level *level, WorkCursor *cursor, Work *work);

static inline void cursor_next_piece(WorkCursor *cursor)
{
    *cursor = (WorkCursor){cursor->slot, cursor->piece + 1, 0, 0};
}

static inline void cursor_next_part(WorkCursor *cursor)
{
    cursor->part++;
    cursor->step = 0;
}

#endif
