/* Saves and loads things, whether a scene or a call made them, and what the last scene declared of each name. */
#ifndef THRONG_SCENE_THINGS_SAVE_H
#define THRONG_SCENE_THINGS_SAVE_H

#include "base/archive/archive.h"
#include "world/scene/thing_edits.h"

/* The state. Loading leaves the things out of the level. */
void things_archive(Archive *archive, SceneEditor *editor);
/* The cache, which has the level: where each thing is in it. */
void things_archive_handles(Archive *archive, SceneEditor *editor);
/* In place of that, for an empty level. */
void things_add_to_level(Archive *archive, SceneEditor *editor);

#endif
