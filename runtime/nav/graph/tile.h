/* The level is cut into squares of 16 m, each with a graph of its inside. Portals on its border lead to the next. */
#ifndef THRONG_GRAPH_TILE_H
#define THRONG_GRAPH_TILE_H

#include "nav/graph/baker.h"

/* The tiles of one size class and area mask. */
typedef struct NavMesh {
    struct NavMesh *next;
    Terrain terrain; /* with the size class's radius */
    MaskKeys keys;
    struct NavMesh *base; /* if its terrain has discs: the mesh that serves where they are not */
    int32_t tile_count;
    uint64_t first_island; /* older islands were flooded over tiles that have since been dropped */
} NavMesh;

typedef struct Tile {
    NavMesh *mesh;
    const TileGraph *graph;
    int32_t x, y;
    struct Tile *next_in_bucket, *older, *newer;
    int64_t baked_at;   /* the context's work, once it was */
    uint64_t islands[]; /* by component: shared by all that connect, once a search has visited them all */
} Tile;

/* A point of the mesh. */
typedef struct TilePlace {
    Tile *tile;
    int32_t trapezoid;
    Vec2 point; /* from the tile's corner */
} TilePlace;

/* What one thread needs to bake and search tiles. */
typedef struct TileContext {
    Memory *memory;
    TileBaker baker;
    TileGraph *plain;   /* shared by all tiles that have no wall and no cost */
    int64_t work;       /* done so far, in units of roughly a tenth of a microsecond */
    size_t tile_bytes;  /* of all that it has baked and not freed */
    bool out_of_memory; /* memory ran out, so the results since are invalid */
} TileContext;

void tile_context_free(TileContext *context);

/* These two return NULL when memory runs out. */
Tile *tile_bake(TileContext *context, const Terrain *terrain, int32_t x, int32_t y);
Tile *tile_copy(TileContext *context, const TileContext *owner, const Tile *tile);
void tile_free(TileContext *context, Tile *tile);

static inline int32_t tile_index(float metres)
{
    return (int32_t)floorf(clamp_float(metres, -1e9F, 1e9F) / TILE_METRES);
}

static inline Vec2 tile_corner(int32_t x, int32_t y) { return vec((float)(x * TILE_METRES), (float)(y * TILE_METRES)); }
static inline Vec2 tile_origin(const Tile *tile) { return tile_corner(tile->x, tile->y); }
static inline Box tile_box(int32_t x, int32_t y) { return (Box){tile_corner(x, y), tile_corner(x + 1, y + 1)}; }

static inline const Trapezoid *place_trapezoid(const TilePlace *place)
{
    return &place->tile->graph->trapezoids[place->trapezoid];
}

static inline Vec2 place_point(const TilePlace *place) { return vec_add(tile_origin(place->tile), place->point); }

/* The nearest place within `*reach` that the body can step to from the point, on barred ground or on allowed ground.
 * It lowers `*reach` to that distance. */
bool tile_locate(Tile *tile, const Terrain *terrain, Vec2 point, bool barred, float *reach, TilePlace *out_place);

/* Where the tile beyond a portal lies. */
static inline int32_t tile_beyond_x(const Tile *tile, int32_t portal)
{
    const TilePortal *own = &tile->graph->portals[portal];
    if (own->border >= CROSSING_START) return tile_index(own->other_end.x);
    return tile->x + (own->border == BORDER_EAST) - (own->border == BORDER_WEST);
}

static inline int32_t tile_beyond_y(const Tile *tile, int32_t portal)
{
    const TilePortal *own = &tile->graph->portals[portal];
    if (own->border >= CROSSING_START) return tile_index(own->other_end.y);
    return tile->y + (own->border == BORDER_SOUTH) - (own->border == BORDER_NORTH);
}

/* The same portal in that tile. NO_NODE when the level changed between the two bakes. */
static inline int32_t tile_opposite(const Tile *tile, int32_t portal, const Tile *beyond)
{
    const TilePortal *own = &tile->graph->portals[portal];
    const TileGraph *graph = beyond->graph;
    if (own->border >= CROSSING_START) {
        for (int32_t i = graph->first_portal[BORDERS]; i < graph->portal_count; i++)
            if (graph->portals[i].along == own->along && graph->portals[i].border != own->border) return i;
        return NO_NODE;
    }
    const int32_t *range = &graph->first_portal[(own->border + 2) % BORDERS];
    const int32_t same = range[0] + portal - tile->graph->first_portal[own->border];
    return same < range[1] && graph->portals[same].along == own->along ? same : NO_NODE;
}

#endif
