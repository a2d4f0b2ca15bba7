/* A planner as a snapshot holds it: its tile cache as it was before the current attempt, which is then replayed. */
#ifndef THRONG_ROUTES_PLANNER_SAVE_H
#define THRONG_ROUTES_PLANNER_SAVE_H

#include "nav/graph/tile_cache_save.h"
#include "nav/routes/planner.h"

/* Its arrays are in the archive's scratch. */
typedef struct SavedPlanner {
    bool exists, busy;
    int32_t attempts;
    int64_t work;
    SavedTiles tiles;
    int32_t interval_count;
    PlannerInterval *intervals; /* none before the attempt has begun */
} SavedPlanner;

/* `planner` is NULL when loading, and for a queue that has none. */
void planner_archive(Archive *archive, Planner *planner, const Level *level, SavedPlanner *saved);

/* The version of the level that its tiles are baked on. */
uint64_t planner_baked_version(const SavedPlanner *saved, const Level *level);
/* The planner is idle, and any tiles that it has are right for that version. `job` is the one that it was busy with.
 * Tiles may be copied from `old`, unless it is NULL. */
void planner_rebuild(Planner *planner, const SavedPlanner *saved, const Level *level, const PlannerJob *job,
                     const Planner *old);
/* Points it at another level, which is the same wherever it has tiles. */
void planner_move_to(Planner *planner, const Level *level);

static inline bool planner_is_under_way(const Planner *planner) { return planner && planner->stage > PLANNER_START; }

#endif
