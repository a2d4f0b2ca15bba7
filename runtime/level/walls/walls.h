/* Queries of the walls in any view of the level. Those of the live view alone are in level.h. */
#ifndef THRONG_WALLS_WALLS_H
#define THRONG_WALLS_WALLS_H

#include "level/walls/level.h"
#include "level/walls/level_state.h"

/* As in level.h, for any view. */
bool view_is_open(const Level *level, LevelView view, Vec2 point);
bool view_fits(const Level *level, LevelView view, Vec2 center, float radius);
bool view_in_sight(const Level *level, LevelView view, Vec2 from, Vec2 to);
bool view_free_spot(const Level *level, LevelView view, Vec2 point, float radius, float reach, Vec2 *out_spot);
SideWalls view_side_walls(const Level *level, LevelView view, Vec2 point, Vec2 heading, float reach);
void view_visit_walls(const Level *level, LevelView view, Box box, WallVisitor *visit, void *context);
/* As level_sweep. */
float view_cast(const Level *level, LevelView view, Vec2 from, Vec2 to, float radius);

enum { RECENT_WALLS = 16 };

/* The walls that were last in the way. Among dense walls they answer most of the next queries. */
typedef struct RecentWalls {
    Wall walls[RECENT_WALLS];
    int32_t count;
} RecentWalls;

/* The same answer as view_fits, for many places close together in a view that does not change meanwhile. */
bool view_fits_again(const Level *level, LevelView view, Vec2 center, float radius, RecentWalls *recent);
float view_sweep(const Level *level, LevelView view, Vec2 from, Vec2 to, float radius, Work *work);
/* Whether the sweep would go all the way; it takes less work. The radius must be a body's. */
bool view_is_clear(const Level *level, LevelView view, Vec2 from, Vec2 to, float radius, Work *work);

/* Whether the line, on its way from open ground, meets anything but the one face of an obstacle that it ends in. */
bool view_passes_through(const Level *level, LevelView view, Vec2 from, Vec2 to);

#endif
