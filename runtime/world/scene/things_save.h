/* Saves and loads things, whether a scene or a call made them, and what the last scene declared of each name. */
#ifndef THRONG_SCENE_THINGS_SAVE_H
#define THRONG_SCENE_THINGS_SAVE_H

#include "base/archive/archive.h"
#include "world/scene/thing_edits.h"

void things_archive(Archive *archive, SceneEditor *editor);

#endif
