/* One square of navmesh. Detour finds the ways inside it; gates on its border lead to the next. */
#ifndef THRONG_GRAPH_TILE_H
#define THRONG_GRAPH_TILE_H

#include "nav/graph/outliner.h"

typedef struct Tile Tile;
typedef struct Gate Gate;

/* Allowed ground that hangs together within one tile. */
typedef struct Patch {
    uint64_t island;           /* shared by all the patches of a connected component that has been flooded whole */
    uint64_t reached, flooded; /* the last search and the last flood that came here */
} Patch;

typedef enum Border { BORDER_WEST, BORDER_EAST, BORDER_NORTH, BORDER_SOUTH, BORDER_NONE } Border;

/* A point on the border, with a twin in the next tile. A search's two ends are gates too, on no border. */
struct Gate {
    Tile *tile;
    Patch *patch; /* NULL on barred ground */
    Vec2 point;
    int32_t polygon;
    Border border;

    uint64_t search;    /* the one that the rest belongs to */
    const Gate *parent; /* where the tile before this one was entered */
    const Gate *exit;   /* and where it was left */
    float cost;
    bool settled;
};

struct Tile {
    struct Mesh *mesh;
    int32_t x, y;
    Tile *next_in_bucket, *older, *newer;

    DetourMesh *polygons; /* NULL where nobody can stand */
    DetourGrounds grounds;
    Gate *gates;
    int32_t gate_count;
    float *crossing_costs; /* from each gate to each; 0 until it is asked for */
    Patch *patches;
    int32_t *patch_of; /* by polygon; -1 on barred ground */
    size_t bytes;      /* besides this struct */
    int64_t baked_at;  /* the workshop's work, once it was */
};

/* What one thread needs to bake and search tiles. */
typedef struct Workshop {
    Memory *memory;
    DetourQuery *query;
    Stencil stencil;
    Outliner outliner;
    ARRAY(Gate) gates;
    ARRAY(int32_t) patch_of, stack;
    ARRAY(float *) learned; /* the crossing costs that the attempt in hand has worked out */
    int64_t work;           /* done so far, in units of roughly a tenth of a microsecond */
    size_t tile_bytes;      /* of all that it has baked and not freed */
    bool starved;           /* memory ran out, so the answers since are void */
} Workshop;

bool workshop_init(Workshop *workshop, Memory *memory);
void workshop_free(Workshop *workshop);

/* NULL when memory runs out. */
Tile *tile_bake(Workshop *workshop, const Terrain *terrain, int32_t x, int32_t y);
void tile_free(Workshop *workshop, Tile *tile);

/* The nearest spot in reach on barred ground, or on allowed ground. */
bool tile_locate(Workshop *workshop, Tile *tile, Vec2 point, float reach, bool barred, Gate *out_spot);

/* The cost of the way between two gates of one tile, if it has been worked out, or else 0. */
float tile_known_cost(const Gate *from, const Gate *to);
/* Infinite when there is no way inside the tile. */
float tile_cost(Workshop *workshop, const Gate *from, const Gate *to);
/* Adds the way's turns, last first. */
void tile_trace_back(Workshop *workshop, const Gate *from, const Gate *to, Points *points);

#endif
