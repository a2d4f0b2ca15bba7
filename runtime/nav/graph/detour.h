/* Recast and Detour behind a C interface. Each tile is a navmesh of its own, in metres from its corner, so that no
 * limit on references or nodes binds the size of a level. */
#ifndef THRONG_GRAPH_DETOUR_H
#define THRONG_GRAPH_DETOUR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    TILE_GROUND_BARRED = 0, /* the other grounds are Detour areas, each with a cost */
    TILE_GROUND_KINDS = 64,
    POLYGON_SIDES = 6,
    DETOUR_MOST_CORNERS = 16000 /* in one tile; keeps its polygons within Recast's indices and Detour's nodes */
};

typedef struct DetourMesh DetourMesh;
typedef struct DetourQuery DetourQuery;

/* Recast's allocator, in the form that a Memory takes. Unlike the host's, it may be called on any thread. */
void *detour_allocate(void *context, size_t size);
void detour_release(void *context, void *block, size_t size);

/* In cells, laid out as Recast's contours are. */
typedef struct ContourVertex {
    int32_t x, height, y, flags;
} ContourVertex;

/* A simple polygon that runs down its left side first. Contours that meet share whole edges. */
typedef struct Contour {
    int32_t first_corner, corner_count;
    uint8_t ground;
} Contour;

/* Takes at least one contour. NULL when memory runs out. */
DetourMesh *detour_build(const Contour *contours, int32_t count, ContourVertex *corners, int32_t side_cells,
                         float cell);
void detour_free(DetourMesh *mesh);
size_t detour_bytes(const DetourMesh *mesh);
int32_t detour_polygon_count(const DetourMesh *mesh);
uint8_t detour_ground(const DetourMesh *mesh, int32_t polygon);
/* Writes at most POLYGON_SIDES, and returns how many. */
int32_t detour_neighbours(const DetourMesh *mesh, int32_t polygon, int32_t *out_polygons);

DetourQuery *detour_query_create(void);
void detour_query_destroy(DetourQuery *query);
/* Points the query at a mesh, for the calls below. False when memory runs out. */
bool detour_query_use(DetourQuery *query, const DetourMesh *mesh);

typedef struct DetourPoint {
    float x, y;
    int32_t polygon;
} DetourPoint;

/* Writes at most POLYGON_SIDES, and returns how many. */
int32_t detour_corners(const DetourMesh *mesh, int32_t polygon, DetourPoint *out_corners);

/* Moves the point to the nearest polygon that is barred, or that is not. False when there is none in reach. */
bool detour_nearest(const DetourQuery *query, DetourPoint *place, float reach, bool barred);

typedef struct DetourGrounds {
    const float *costs; /* by ground */
    int32_t count;
    float least; /* of the costs */
    bool even;   /* so a straight line is a best way */
} DetourGrounds;

/* Returns the number of turns on the way, its ends included, or 0 unless it goes all the way.
 * Barred ground is crossed only by a way that starts on it. */
int32_t detour_find_way(DetourQuery *query, const DetourGrounds *grounds, const DetourPoint *from,
                        const DetourPoint *to);
/* A turn of the way last found, with the polygon that the way enters there. */
DetourPoint detour_turn(const DetourQuery *query, int32_t turn);

#ifdef __cplusplus
}
#endif
#endif
