/* Adds, replaces and removes the things of a world. All that can fail comes before thing_commit. */
#ifndef THRONG_SCENE_THING_EDITS_H
#define THRONG_SCENE_THING_EDITS_H

#include "behavior/population/population.h"
#include "behavior/squads/squad.h"
#include "crowd/tiers/budget.h"
#include "level/walls/index_cost.h"
#include "level/walls/resizing.h"
#include "world/readers/reader.h"
#include "world/scene/renames.h"

/* The parts of a world that its scene changes. */
typedef struct SceneEditor {
    const Reader *reader;
    Level *level; /* NULL until the first scene */
    Things *things;
    Declarations *declarations;
    Crowd *crowd;
    Activities *activities;
    Squads *squads;
    Population *population;
    TickBudget *budget;

    uint32_t applies;       /* scenes so far, refused ones included */
    uint32_t level_version; /* as throng_world_level_version gives it */
    bool refit_due;         /* see things_refit */
    RenameList renames;     /* by the last scene that was applied */
} SceneEditor;

static inline int32_t things_limit(ThrongThing type)
{
    return type == THRONG_THING_OBSTACLE ? THRONG_MAX_OBSTACLES : 65536;
}

/* Refuses a world that would have so many of a type. */
ThrongStatus things_check_count(SceneEditor *editor, ThrongThing type, int64_t count);

/* Adds an obstacle, which was item `index`, to the index cost, and refuses it if that passes the limit. */
ThrongStatus thing_add_index_cost(SceneEditor *editor, const Thing *thing, int32_t index, IndexCost *index_cost);

/* Adds an area, or an obstacle whose index cost has been checked, to the level; a door takes over the state of the one
 * it replaces. */
ThrongStatus thing_stage(SceneEditor *editor, Thing *thing);

/* The parts of those two that touch the level. The first returns false when memory runs out; `old` may be NULL. */
bool thing_add_to_level(SceneEditor *editor, Thing *thing, const Thing *old);
void thing_take_from_level(SceneEditor *editor, const Thing *thing);

/* The memory that a change to the level needs, which is taken before any of it is made. */
typedef struct LevelRoom {
    SceneEditor *editor;
    IndexCost costs[2]; /* obstacles are indexed within the old bounds, and then within the new if those differ */
    int32_t cost_count, obstacles; /* the caller counts what it will add in `costs` and `obstacles` */
    Resizing *resizing;
    bool covered; /* the crowd's grid has the new bounds, and the level not yet */
} LevelRoom;

ThrongStatus level_room_begin(LevelRoom *room, SceneEditor *editor, Box bounds);
ThrongStatus level_room_reserve(LevelRoom *room);
/* Once the obstacles have been added: gives the level its new bounds. */
void level_room_commit(LevelRoom *room);
/* Also for one that is all zeros. */
void level_room_end(LevelRoom *room);

/* Takes a thing that is not in the world's lists out of the level, and frees it. NULL is fine. */
void thing_discard(SceneEditor *editor, Thing *thing);

/* Replaces the thing of the same name, if any. Its list must have spare capacity. */
void thing_commit(SceneEditor *editor, Thing *thing);
void thing_remove(SceneEditor *editor, Thing *thing);

/* Brings agents up to date after things of those types, a bit for each, have been committed or removed. */
void things_update_agents(SceneEditor *editor, uint32_t types);

/* All of the above for one named thing. */
ThrongStatus thing_set(SceneEditor *editor, ThrongThing type, const void *def);
void door_set_open(SceneEditor *editor, Thing *door, bool open);

#endif
