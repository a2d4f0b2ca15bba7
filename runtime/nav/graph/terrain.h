/* The level for one radius and area mask: what is passable, and at what cost. */
#ifndef THRONG_GRAPH_TERRAIN_H
#define THRONG_GRAPH_TERRAIN_H

#include "level/walls/gates.h"
#include "level/walls/walls.h"
#include "nav/graph/cost_disc.h"

/* The cost of a metre of barred ground: so high that one who starts on it leaves by the shortest way. */
#define BARRED_COST 1000.0F

typedef struct Terrain {
    const Level *level;
    AreaMask mask;
    float radius;
    const CostDisc *discs; /* borrowed */
    int32_t disc_count;
    bool shuns_tolls; /* so that a gate with a toll is a wall to it */
} Terrain;

static inline LevelView terrain_view(const Terrain *terrain)
{
    if (!level_has_gates(terrain->level)) return VIEW_LIVE;
    return view_with(VIEW_LIVE | (terrain->shuns_tolls ? VIEW_TOLLS : 0), terrain->mask.passes);
}

static inline LevelView terrain_toll_view(const Terrain *terrain)
{
    return view_with(VIEW_TOLLS, terrain->mask.passes);
}

static inline Terrain terrain_shunning_tolls(const Terrain *terrain, bool shuns)
{
    Terrain copy = *terrain;
    copy.shuns_tolls = shuns;
    return copy;
}

static inline bool terrain_is_open(const Terrain *terrain, Vec2 point)
{
    return view_is_open(terrain->level, terrain_view(terrain), point);
}

static inline bool terrain_fits(const Terrain *terrain, Vec2 point)
{
    return view_fits(terrain->level, terrain_view(terrain), point, terrain->radius);
}

static inline bool terrain_free_spot(const Terrain *terrain, Vec2 point, float reach, Vec2 *out_spot)
{
    return view_free_spot(terrain->level, terrain_view(terrain), point, terrain->radius, reach, out_spot);
}

typedef ARRAY(Vec2) Polyline;
typedef ARRAY(uint64_t) MaskKeys;

/* Makes `out_mask` a copy that lives in `keys`. False when memory runs out. */
bool mask_copy(Memory *memory, const AreaMask *mask, MaskKeys *keys, AreaMask *out_mask);

/* Whether the outline of any disc comes into the box; with `insides`, any part of one. */
bool terrain_has_disc_in(const Terrain *terrain, Box box, bool insides);
/* True only if the ground is the same all over the box. */
bool terrain_is_uniform(const Terrain *terrain, Box box);
/* As level_is_direct, and through no disc. */
bool terrain_is_direct(const Terrain *terrain, Vec2 from, Vec2 to);

float terrain_cost(const Terrain *terrain, Vec2 point);
/* It looks at the corners, the centre and the diagonals, so the box must be small. */
float terrain_dearest_cost(const Terrain *terrain, Box box);

/* Likewise: that of any one-way area in it, or zero. */
Vec2 terrain_direction_in(const Terrain *terrain, Box box);

typedef struct TerrainLineCost {
    float cost;      /* walls aside; infinite when the line touches barred ground, or goes the wrong way */
    int32_t strides; /* that it took to find out */
} TerrainLineCost;

TerrainLineCost terrain_line_cost(const Terrain *terrain, Vec2 from, Vec2 to);

/* Whether the body can go straight there, if it may brush `slack` metres into walls. */
bool terrain_in_sight(const Terrain *terrain, Vec2 from, Vec2 to, float slack);
/* The tolls that it pays there, likewise. */
float terrain_toll(const Terrain *terrain, Vec2 from, Vec2 to, float slack);

/* How far a mesh's edge may stray toward a wall. */
#define MESH_SLACK 0.05F
/* With this, a way of the mesh that only goes round a gate pays nothing. */
#define TOLL_SLACK (MESH_SLACK + 0.01F)

#endif
