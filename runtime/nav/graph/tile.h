/* One square of navmesh. Detour finds the ways inside it; portals on its border lead to the next. */
#ifndef THRONG_GRAPH_TILE_H
#define THRONG_GRAPH_TILE_H

#include "nav/graph/contours.h"

/* The tiles of one size class and area mask. */
typedef struct NavMesh {
    struct NavMesh *next;
    Terrain terrain; /* with the size class's radius */
    MaskKeys keys;
    int32_t tile_count;
    uint64_t first_island; /* older islands were flooded over tiles that have since been dropped */
} NavMesh;

typedef struct Tile Tile;
typedef struct TilePortal TilePortal;

/* A connected component of allowed ground within one tile. */
typedef struct TileComponent {
    uint64_t island; /* shared by all components that connect across tiles, once a flood has visited them all */
    uint64_t reached, flooded; /* the last search and the last flood that came here */
} TileComponent;

typedef enum TileBorder { BORDER_WEST, BORDER_EAST, BORDER_NORTH, BORDER_SOUTH, BORDER_NONE } TileBorder;

/* A point on the border, with an opposite one in the next tile. A search's two ends are portals too, on no border. */
struct TilePortal {
    Tile *tile;
    TileComponent *component; /* NULL on barred ground */
    Vec2 point;
    int32_t polygon;
    TileBorder border;

    uint64_t search;          /* the one that the rest belongs to */
    const TilePortal *parent; /* where the tile before this one was entered */
    const TilePortal *exit;   /* and where it was left */
    float cost;
    bool settled;
};

struct Tile {
    NavMesh *mesh;
    int32_t x, y;
    Tile *next_in_bucket, *older, *newer;

    DetourMesh *polygons; /* NULL where nobody can stand */
    DetourGrounds grounds;
    TilePortal *portals;
    int32_t portal_count;
    float *crossing_costs; /* from each portal to each; 0 until it is asked for */
    TileComponent *components;
    int32_t *component_of; /* by polygon; -1 on barred ground */
    size_t bytes;          /* besides this struct */
    int64_t baked_at;      /* the context's work, once it was */
};

/* What one thread needs to bake and search tiles. */
typedef struct TileContext {
    Memory *memory;
    DetourQuery *query;
    TileRaster raster;
    ContourTracer tracer;
    ARRAY(TilePortal) portals;
    ARRAY(int32_t) component_of, stack;
    ARRAY(float *) learned; /* the crossing costs that the current attempt has worked out */
    int64_t work;           /* done so far, in units of roughly a tenth of a microsecond */
    size_t tile_bytes;      /* of all that it has baked and not freed */
    bool out_of_memory;     /* memory ran out, so the results since are invalid */
} TileContext;

bool tile_context_init(TileContext *context, Memory *memory);
void tile_context_free(TileContext *context);

/* NULL when memory runs out. */
Tile *tile_bake(TileContext *context, const Terrain *terrain, int32_t x, int32_t y);
void tile_free(TileContext *context, Tile *tile);

/* The nearest point in reach on barred ground, or on allowed ground. */
bool tile_locate(TileContext *context, Tile *tile, Vec2 point, float reach, bool barred, TilePortal *out_place);

/* The cost of the way between two portals of one tile, if it has been worked out, or else 0. */
float tile_known_cost(const TilePortal *from, const TilePortal *to);
/* Infinite when there is no way inside the tile. */
float tile_cost(TileContext *context, const TilePortal *from, const TilePortal *to);
/* Adds the way's turns, last first. */
void tile_trace_back(TileContext *context, const TilePortal *from, const TilePortal *to, Polyline *points);

#endif
