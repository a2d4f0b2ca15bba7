/* The level's part of a snapshot. */
#ifndef THRONG_WALLS_LEVEL_SAVE_H
#define THRONG_WALLS_LEVEL_SAVE_H

#include "base/archive/archive.h"
#include "level/walls/level.h"

void regions_archive(Archive *archive, const Units *units);

/* An area key is saved as its halves. Call area_key_complete afterwards, since old snapshots lack the high one. */
#define SAVED_AREA_KEY(name, Type, member)                                                                             \
    {name, offsetof(Type, member), sizeof(uint32_t), VALUE_U32, 0, 0, 0},                                              \
    {                                                                                                                  \
        name "_high", offsetof(Type, member) + sizeof(uint32_t), sizeof(uint32_t), VALUE_U32, 0, 0, 0                  \
    }
void area_key_complete(const Archive *archive, uint64_t *key);

/* Loading leaves the mask in the archive's scratch. */
void mask_archive(Archive *archive, AreaMask *mask);

/* Loading makes the level, which is the caller's to destroy even after a failure. */
void level_archive(Archive *archive, Level **level);
/* Whether that is what the handle stands for. */
bool level_has_obstacle(const Level *level, int32_t handle, const Region *region, bool solid);
bool level_has_area(const Level *level, int32_t handle, const Region *region);

/* For an area that has just been loaded, whose name settles what half a key leaves open. */
void level_set_area_key(Level *level, int32_t handle, uint64_t key);

#endif
