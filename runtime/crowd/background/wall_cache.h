/* The walls in and around one cell of the background.
 *
 * They are listed so that a kernel can check eight agents at a time against them. The list depends on the level as it
 * stands, and on nothing else. */
#ifndef THRONG_BACKGROUND_WALL_CACHE_H
#define THRONG_BACKGROUND_WALL_CACHE_H

#include "level/walls/level.h"

enum { SUBCELLS_PER_SIDE = 8 /* of a cell */, SUBCELLS = SUBCELLS_PER_SIDE * SUBCELLS_PER_SIDE };
enum { LONGEST_ROUNDS = 4 }; /* of renewals, that a segment lasts for. The others last for one or two */
enum { WALL_CACHE_EDGES = 22, WALL_CACHE_CORNERS = 4 };

#define WALL_CACHE_MARGIN 3.0F /* m around the cell, in which every wall is listed */
#define WIDE_MARGIN 6.5F       /* and for the longest segments */
#define WIDEST_STREET 20.5F    /* m */
#define CORNER_SIGHT 8.0F      /* m before a corner at which people begin to give it room */

/* m: no wall is this near to a subcell that is open to segments of so many rounds. */
static inline float open_subcell_clearance(int32_t rounds) { return rounds == 1 ? 1.25F : rounds == 2 ? 1.9F : 3.25F; }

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
    uint64_t walled_subcells[3]; /* a bit for each that is not open, by half the segments' rounds */
    uint8_t wall_count;          /* the edges within the margin come first */
    uint8_t wide_count;          /* up to here they are within the wide margin */
    uint8_t edge_count;          /* and then come the nearest of those beyond it that may be the side of a street */
    uint8_t corner_count;
    bool cluttered;       /* there are too many to list */
    bool has_area_border; /* an area's outline crosses it */
    bool has_shut_gate;
    bool has_doors; /* or any gap that a step might miss */
    bool roomy;     /* all within the wide margin are listed, and there is no such gap, area or gate there */
    CachedCorner corners[WALL_CACHE_CORNERS];
    CachedWall edges[WALL_CACHE_EDGES];
} WallCache;

void wall_cache_fill(WallCache *wall_cache, const Level *level, Box cell);

/* How many of the edges a segment of so many rounds has to mind, and the metres around the cell that they cover. */
static inline int32_t wall_cache_count(const WallCache *wall_cache, int32_t rounds)
{
    return rounds == LONGEST_ROUNDS ? wall_cache->wide_count : wall_cache->wall_count;
}

static inline float wall_cache_margin(int32_t rounds)
{
    return rounds == LONGEST_ROUNDS ? WIDE_MARGIN : WALL_CACHE_MARGIN;
}

static inline bool edge_lines_a_street(const CachedWall *edge) { return vec_dot(edge->span, edge->span) >= 9; }

#endif
