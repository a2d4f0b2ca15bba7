/* Replaces the floors and links of a world. All that can fail comes before floors_commit. */
#ifndef THRONG_SCENE_FLOOR_EDITS_H
#define THRONG_SCENE_FLOOR_EDITS_H

#include "world/scene/thing_edits.h"

/* Floors on their way into the level, and then those that they have replaced. */
typedef struct FloorsChange {
    SceneEditor *editor;
    Floors *floors;   /* NULL for a flat level */
    bool differs;     /* from what the level has; if not, the rest does nothing */
    uint64_t changes; /* the level's count before it */
} FloorsChange;

/* Takes floors that have just been read, and lays them out. Whatever it returns, floors_end must follow. */
ThrongStatus floors_begin(FloorsChange *change, SceneEditor *editor, Floors *floors);
/* What the level will have. */
Floors *floors_to_come(const FloorsChange *change);
ThrongStatus floors_make_room(FloorsChange *change, LevelRoom *room);
/* Adds their walls to the level, once that room is reserved. */
ThrongStatus floors_stage(FloorsChange *change);
void floors_commit(FloorsChange *change);
/* Once things have been committed too: brings those, and the agents, to where their floors now lie. */
void floors_follow(const FloorsChange *change);
void floors_end(FloorsChange *change);

/* All of the above. */
ThrongStatus floors_replace(SceneEditor *editor, Floors *floors);

/* For floors that a snapshot has, without its cache. */
ThrongStatus floors_add_to_level(SceneEditor *editor);

/* Adds it, or changes the one of that name. */
ThrongStatus link_set(SceneEditor *editor, const ThrongLinkDef *def);
ThrongStatus link_set_open(SceneEditor *editor, Link *link, bool open);

#endif
