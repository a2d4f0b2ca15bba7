/* The walls in and around one cell of the background.
 *
 * They are listed so that a kernel can check eight agents at a time against them. The list depends on the level as it
 * stands, and on nothing else. */
#ifndef THRONG_BACKGROUND_WALL_CACHE_H
#define THRONG_BACKGROUND_WALL_CACHE_H

#include "level/walls/level.h"

enum { SUBCELLS_PER_SIDE = 8 /* of a cell */, SUBCELLS = SUBCELLS_PER_SIDE * SUBCELLS_PER_SIDE };
enum { WALL_CACHE_EDGES = 22, WALL_CACHE_CORNERS = 4 };

#define WALL_CACHE_MARGIN 3.0F /* m around the cell, in which every wall is listed */
#define WIDEST_STREET 20.5F    /* m */
#define CORNER_SIGHT 8.0F      /* m before a corner at which people begin to give it room */

/* m: no wall is this near to an open subcell. */
static inline float open_subcell_clearance(bool long_segments) { return long_segments ? 1.9F : 1.25F; }

typedef struct CachedWall {
    Vec2 from, span;
    float inverse_square; /* of its length; 0 for a round wall */
    float radius;
} CachedWall;

/* Of a building, where two streets meet. */
typedef struct CachedCorner {
    Vec2 at, inward;
    float room; /* m from it, over which those who go round it spread */
} CachedCorner;

typedef struct WallCache {
    uint64_t walled_subcells[2]; /* a bit for each that is not open, to short segments and to long ones */
    uint8_t wall_count;          /* the edges within the margin come first */
    uint8_t edge_count;          /* and then the nearest of those beyond it that may be the side of a street */
    uint8_t corner_count;
    bool cluttered;       /* there are too many to list */
    bool has_area_border; /* an area's outline crosses it */
    bool has_shut_gate;
    bool has_doors; /* or any gap that a step might miss */
    CachedCorner corners[WALL_CACHE_CORNERS];
    CachedWall edges[WALL_CACHE_EDGES];
} WallCache;

void wall_cache_fill(WallCache *wall_cache, const Level *level, Box cell);

static inline bool edge_lines_a_street(const CachedWall *edge) { return vec_dot(edge->span, edge->span) >= 9; }

#endif
