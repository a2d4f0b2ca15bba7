/* When floors are laid out anew, brings all that holds a point of the plane to where its floor now lies. */
#ifndef THRONG_SCENE_FLOOR_MOVES_H
#define THRONG_SCENE_FLOOR_MOVES_H

#include "world/scene/thing_edits.h"

/* Whether people on that surface of the old floors can stay as they are. The new may be NULL. */
bool surface_has_stayed(const Floors *old, int32_t surface, const Floors *floors);

/* The level has the new floors already. `old` is NULL if it was flat. */
void floors_move_contents(SceneEditor *editor, const Floors *old);

/* Goes on with the part of that which memory ran out for. */
void things_refit(SceneEditor *editor);

#endif
