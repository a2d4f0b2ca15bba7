/* Walls and areas: the exact geometry that everything else is derived from. The level's edge is a wall.
 * Functions that take a const Level may run on many threads at once, and never allocate. */
#ifndef THRONG_WALLS_LEVEL_H
#define THRONG_WALLS_LEVEL_H

#include "level/shapes/region.h"
#include "level/walls/area_mask.h"
#include "level/walls/index_cost.h"

typedef struct Level Level;

/* A call that returns NULL, false or -1 has changed nothing. Memory has run out, or new bounds would take the obstacles
 * past the limit of the index; see index_cost.h. */
Level *level_create(Memory *memory, Box bounds);
void level_destroy(Level *level);
bool level_set_bounds(Level *level, Box bounds);
Box level_bounds(const Level *level);

/* The index cost of the level's obstacles: as it is, or as it would be within other bounds. */
IndexCost index_cost_of_level(const Level *level);
IndexCost index_cost_within(const Level *level, Box bounds);

/* Makes room for it all at once, so that the indexes are not copied as they grow. Its bounds must be the level's. */
bool index_cost_reserve(Level *level, const IndexCost *index_cost);

/* The caller has checked its index cost. Returns the obstacle's handle. Derived data starts to follow a change to it
 * within `debounce_ticks`. */
int32_t level_add_obstacle(Level *level, Region *region, bool solid, int32_t debounce_ticks);
void level_remove_obstacle(Level *level, int32_t obstacle);
void level_set_solid(Level *level, int32_t obstacle, bool solid);
/* For an obstacle that has just been added: it stops bodies, and not the eye. */
void level_set_transparent(Level *level, int32_t obstacle);
/* For one that has just been added, and is not solid yet. The toll is in metres; see gates.h. */
void level_set_gate(Level *level, int32_t obstacle, uint8_t pass, float toll);
/* Ways count a gate's toll while it is due, which it must be while the gate is solid. */
void level_set_toll(Level *level, int32_t gate, bool due);

/* Returns the area's handle; masks name it by `key`. Where areas overlap, the dearest sets the cost. No way goes
 * against `direction`, which is a unit vector or zero. */
int32_t level_add_area(Level *level, uint64_t key, Region *region, float cost, Vec2 direction);
void level_remove_area(Level *level, int32_t area);

/* Counts the debounce down; once a tick, before derived data is planned. */
void level_tick(Level *level);

/* On the map, and outside every solid obstacle. */
bool level_is_open(const Level *level, Vec2 point);
/* The same for a whole body. */
bool level_fits(const Level *level, Vec2 center, float radius);
bool level_allows(const Level *level, const AreaMask *mask, Vec2 point);

/* Whether the line touches an area that the mask avoids, however thin. */
bool level_line_is_avoided(const Level *level, const AreaMask *mask, Vec2 from, Vec2 to);

/* The nearest point in `reach` where the body fits. A centre that is in the open stays on its side of the walls. */
bool level_free_spot(const Level *level, Vec2 point, float radius, float reach, Vec2 *out_spot);
/* The same for a body that new obstacles have covered. It passes those, and no wall that stood when level_change_count
 * was `changes`. */
bool level_free_spot_since(const Level *level, uint64_t changes, Vec2 point, float radius, float reach, Vec2 *out_spot);
/* Whether no obstacle that stood then, and still does, lies between the points. */
bool level_was_in_sight(const Level *level, uint64_t changes, Vec2 from, Vec2 to);

/* Moves a body that fits at `from` toward `to`, sliding along walls: at no speed does it pass through one, sink into
 * one, or squeeze through a gap narrower than itself. `out_clearance` is a distance that it can then go in any
 * direction without touching a wall: exact up to at least 0.6 m, and a lower bound beyond that. */
Vec2 level_move(const Level *level, Vec2 from, Vec2 to, float radius, float *out_clearance);

enum { MOST_CLEARANCES = 256 };

/* For each point in the open, a distance within which there is no wall. Under 1.5 m it is that of the nearest. */
void level_clearances(const Level *level, const Vec2 *points, int32_t count, float *out_distances);

/* For a batch of queries that reach under 1.5 m from their points: prefetch all the cells, then all the walls. */
void level_prefetch_cell(const Level *level, Vec2 point);
void level_prefetch_walls(const Level *level, Vec2 point);
/* And what level_is_open reads there. */
void level_prefetch_pieces(const Level *level, Vec2 point);

/* The share of the way, 0 to 1, that a body in the open can go straight. One that touches a wall may leave it. */
float level_sweep(const Level *level, Vec2 from, Vec2 to, float radius);

/* The first wall between the points. From inside an obstacle or off the map, that is at `from`. */
bool level_raycast(const Level *level, Vec2 from, Vec2 to, Vec2 *out_point, Vec2 *out_normal);
/* Whether that ray meets none. */
bool level_in_sight(const Level *level, Vec2 from, Vec2 to);

/* These two are for eyes and shots, and so pass transparent obstacles. The first gives the share of the way, 0 to 1,
 * that a ray or a disc goes before it meets a wall: 0 from inside one, or from off the map. */
float level_cast(const Level *level, Vec2 from, Vec2 to, float radius);
bool level_is_visible(const Level *level, Vec2 from, Vec2 to);

/* Whether the straight line is a best way: the body sweeps it freely, the mask allows all of it, and no ground along
 * it or near it is dearer or cheaper in a way that could make a detour pay. */
bool level_is_direct(const Level *level, const AreaMask *mask, Vec2 from, Vec2 to, float radius);

/* The nearest wall on each side of a heading, as offsets from the point. A side with none in `reach` gets an offset
 * of that length, at right angles to the heading. */
typedef struct SideWalls {
    Vec2 left, right;
} SideWalls;

SideWalls level_side_walls(const Level *level, Vec2 point, Vec2 heading, float reach);

/* Every wall of a solid obstacle that comes into the box, and the level's edge, as all points within `radius` of a
 * segment. Some may come more than once. */
typedef void WallVisitor(void *context, Vec2 a, Vec2 b, float radius);
void level_visit_walls(const Level *level, Box box, WallVisitor *visit, void *context);

/* Changes to solid obstacles, areas and bounds are numbered from 0 as they happen, with no debounce. The box of one
 * that is too old to be remembered, or that set the bounds, covers everything. */
uint64_t level_change_count(const Level *level);
Box level_change_box(const Level *level, uint64_t change);

/* Whether enough old geometry has piled up for pruning to pay. */
bool level_history_is_long(const Level *level);

/* The cost of a metre there; 1 outside any area. */
float level_cost(const Level *level, Vec2 point);
/* That of a one-way area there, or zero. */
Vec2 level_direction(const Level *level, Vec2 point);
/* Whether the line goes the wrong way through such an area. */
bool level_line_is_against(const Level *level, Vec2 from, Vec2 to);
/* The cheapest anywhere, and at most 1. */
float level_least_cost(const Level *level);
/* Whether no area has a cost or a direction of its own. */
bool level_costs_are_even(const Level *level);
/* True only if the box has one cost, and the mask allows all of it or none. NULL stands for every mask. */
bool level_ground_is_uniform(const Level *level, const AreaMask *mask, Box box);

#endif
