/* A planner as a snapshot holds it: its tile cache as it was before the current attempt, which is then replayed. */
#ifndef THRONG_ROUTES_PLANNER_SAVE_H
#define THRONG_ROUTES_PLANNER_SAVE_H

#include "base/archive/archive.h"
#include "nav/routes/planner.h"

typedef struct SavedTile {
    int32_t mesh, x, y;
    int32_t portal_count, component_count;
} SavedTile;

/* Its arrays are in the archive's scratch. */
typedef struct SavedPlanner {
    bool exists, busy;
    int32_t attempts;
    int64_t work;
    uint64_t stamps, changes_seen;
    int32_t mesh_count, tile_count, interval_count, component_count;
    Terrain *meshes;
    SavedTile *tiles;  /* the oldest first */
    uint64_t *islands; /* of every component of every tile */
    const void *known; /* a bit for each crossing cost, and whole bytes to a tile */
    size_t known_size;
    PlannerInterval *intervals; /* none before the attempt has begun */
} SavedPlanner;

/* `planner` is NULL when loading, and for a queue that has none. */
void planner_archive(Archive *archive, Planner *planner, const Level *level, SavedPlanner *saved);

/* The version of the level that its tiles are baked on. */
uint64_t planner_baked_version(const SavedPlanner *saved, const Level *level);
/* The planner is idle, and any tiles that it has are right for that version. `job` is the one that it was busy with. */
void planner_rebuild(Planner *planner, const SavedPlanner *saved, const Level *level, const PlannerJob *job);
/* Points it at another level, which is the same wherever it has tiles. */
void planner_move_to(Planner *planner, const Level *level);

static inline bool planner_is_under_way(const Planner *planner) { return planner && planner->stage > PLANNER_START; }

#endif
