/* The inside of a level, for the data that is derived from it. */
#ifndef THRONG_WALLS_LEVEL_STATE_H
#define THRONG_WALLS_LEVEL_STATE_H

#include "base/core/work.h"
#include "level/walls/history.h"
#include "level/walls/index.h"
#include "level/walls/level.h"

enum { EDGE_OBSTACLE = 0 }; /* the level's edge, as a thin wall */
enum { REMEMBERED_CHANGES = 256 };

/* A removed obstacle or area keeps its slot while the settled view shows it. A free slot has no region. */
typedef struct Obstacle {
    Region *region;
    int32_t chains[INDEX_KINDS];
    int32_t debounce_ticks, next_free;
    float height;  /* m; see skyline.h */
    uint8_t views; /* in which it is solid */
    bool removed;
    uint64_t since; /* the version in which it last became solid */
} Obstacle;

typedef struct Area {
    Region *region;
    uint64_t key;
    float cost;
    uint8_t views;
    uint64_t since;
} Area;

typedef enum ChangeType { CHANGE_ANYTHING, CHANGE_OBSTACLE, CHANGE_AREA } ChangeType;

typedef struct Change {
    ChangeType type;
    bool added; /* or made solid */
    Box box;
    uint64_t subject; /* a hash of what came or went */
    uint64_t key;     /* these two of an area */
    float cost;
} Change;

struct Level {
    Memory *memory;
    Box bounds;
    float slop; /* m: a body this far into a wall only touches it */
    Index indexes[INDEX_KINDS];
    ARRAY(Obstacle) obstacles;
    int32_t first_free_obstacle;
    ARRAY(Area) areas;

    /* Each change makes a new version. */
    uint64_t version;
    uint64_t due_version;     /* derived data that is older should be rebuilt */
    uint64_t settled_version; /* what the settled view shows */
    uint64_t bounds_version;
    int32_t ticks_until_due;
    Change changes[REMEMBERED_CHANGES]; /* a ring */
    History history;
};

/* Numbered as for level_change_box. */
Change level_change(const Level *level, uint64_t number);

/* Makes the settled view show the level as it is now. No job may be part-way through reading it. */
void level_settle(Level *level);

/* The piece under the cursor, once that has moved past whatever the settled view does not show; NULL at the end. */
const Piece *level_settled_obstacle_piece(const Level *level, Cursor *cursor, Work *work);
const Piece *level_settled_area_piece(const Level *level, Cursor *cursor, Work *work);

static inline void cursor_next_piece(Cursor *cursor) { *cursor = (Cursor){cursor->slot, cursor->piece + 1, 0, 0}; }

static inline void cursor_next_part(Cursor *cursor)
{
    cursor->part++;
    cursor->step = 0;
}

/* As in level.h, for either view. */
bool view_is_open(const Level *level, View view, Vec2 point);
bool view_fits(const Level *level, View view, Vec2 center, float radius);

enum { BLOCKERS_KEPT = 16 };

/* The walls that were last in the way. Among dense walls they settle most of the next questions. */
typedef struct Blockers {
    Wall walls[BLOCKERS_KEPT];
    int32_t count;
} Blockers;

/* The same answer as view_fits, for many places close together in a view that does not change meanwhile. */
bool view_fits_again(const Level *level, View view, Vec2 center, float radius, Blockers *blockers);
bool view_allows(const Level *level, View view, const AreaMask *mask, Vec2 point);
float view_sweep(const Level *level, View view, Vec2 from, Vec2 to, float radius, Work *work);
/* Whether the sweep would go all the way, for less. The radius must be a body's. */
bool view_is_clear(const Level *level, View view, Vec2 from, Vec2 to, float radius, Work *work);

/* Whether the line, on its way from open ground, meets anything but the one face of an obstacle that it ends in. */
bool view_passes_through(const Level *level, View view, Vec2 from, Vec2 to);

bool keys_include(const uint64_t *keys, int32_t count, uint64_t key);

#endif
