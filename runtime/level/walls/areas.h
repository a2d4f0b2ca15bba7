/* Queries of the areas in either view of the level. Those of the live view alone are in level.h. */
#ifndef THRONG_WALLS_AREAS_H
#define THRONG_WALLS_AREAS_H

#include "level/walls/level.h"
#include "level/walls/level_state.h"

bool view_allows(const Level *level, LevelView view, const AreaMask *mask, Vec2 point);
bool view_line_is_against(const Level *level, LevelView view, Vec2 from, Vec2 to);

#endif
