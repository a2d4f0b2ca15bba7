/* The level for one radius and area mask: what is passable, and at what cost. */
#ifndef THRONG_GRAPH_TERRAIN_H
#define THRONG_GRAPH_TERRAIN_H

#include "level/walls/level.h"
#include "nav/graph/cost_disc.h"

/* The cost of a metre of barred ground: so high that one who starts on it leaves by the shortest way. */
#define BARRED_COST 1000.0F

typedef struct Terrain {
    const Level *level;
    AreaMask mask;
    float radius;
    const CostDisc *discs; /* borrowed */
    int32_t disc_count;
} Terrain;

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

typedef struct TerrainLineCost {
    float cost;      /* walls aside; infinite when the line touches barred ground */
    int32_t strides; /* that it took to find out */
} TerrainLineCost;

TerrainLineCost terrain_line_cost(const Terrain *terrain, Vec2 from, Vec2 to);

/* Whether the body can go straight there, if it may brush `slack` metres into walls. */
bool terrain_in_sight(const Terrain *terrain, Vec2 from, Vec2 to, float slack);

/* How far a mesh's edge may stray toward a wall. */
#define MESH_SLACK 0.05F

#endif
