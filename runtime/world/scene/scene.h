/* Applies a whole scene, or refuses it with nothing changed. */
#ifndef THRONG_SCENE_SCENE_H
#define THRONG_SCENE_SCENE_H

#include "world/scene/thing_edits.h"

/* Comes first. While there is no level, it also sets the world's units. */
ThrongStatus scene_read_bounds(SceneEditor *editor, const ThrongSceneDef *scene, Box *out_bounds);

/* Needs a level. A thing whose def is the same as in the last scene is left alone, whatever the game has done to it
 * since, so an unchanged scene changes nothing. The hash is written only on success. */
ThrongStatus scene_apply(SceneEditor *editor, const ThrongSceneDef *scene, Box bounds, uint64_t *out_hash);

#endif
