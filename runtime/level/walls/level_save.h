/* The level's part of a snapshot. */
#ifndef THRONG_WALLS_LEVEL_SAVE_H
#define THRONG_WALLS_LEVEL_SAVE_H

#include "base/archive/archive.h"
#include "level/walls/level.h"

#define LEAST_AREA_COST 0.1F

void regions_archive(Archive *archive, const Units *units);

/* Loading leaves the mask in the archive's scratch. */
void mask_archive(Archive *archive, AreaMask *mask);

/* The state has only the bounds, since the things say what is in the level. */
void bounds_archive(Archive *archive, Box *bounds);

/* Folds in the constants that the level's cache depends on. */
uint64_t level_layout(uint64_t stamp);
/* For the cache. Loading makes the level, which is the caller's to destroy even after a failure. */
void level_archive(Archive *archive, Level **level, Box bounds);
/* Whether that is what the handle stands for. */
bool level_has_obstacle(const Level *level, int32_t handle, const Region *region, bool solid, uint8_t pass);
bool level_has_area(const Level *level, int32_t handle, const Region *region);

#endif
