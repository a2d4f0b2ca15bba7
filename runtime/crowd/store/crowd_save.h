/* The crowd's part of a snapshot. Each function serves both directions. Loading goes into a new crowd, in the order in
 * which they are listed, and counts anew whatever can be counted; the crowd can be freed after a failure in any. */
#ifndef THRONG_STORE_CROWD_SAVE_H
#define THRONG_STORE_CROWD_SAVE_H

#include "base/archive/archive.h"
#include "crowd/store/entries.h"

/* ---- The state ---- */

/* Loading returns their motions from slot 1 on, in the archive's scratch; a flyer's is zero, as it has a pose of its
 * own. agents_admit then checks and completes the records. */
AgentMotion *agents_archive(Archive *archive, Crowd *crowd);
void agents_admit(Archive *archive, Crowd *crowd);
/* For a loaded order to walk a path: `along` is in metres. */
void order_place_on_path(Order *order, float along, float side);
void flyers_archive(Archive *archive, Crowd *crowd);
void pushes_archive(Archive *archive, Crowd *crowd);
void named_columns_archive(Archive *archive, Crowd *crowd);
void knocks_archive(Archive *archive, Crowd *crowd);

/* ---- The cache, which needs the level ---- */

/* Folds in the constants that it depends on. */
uint64_t crowd_layout(uint64_t stamp);
void columns_archive(Archive *archive, Crowd *crowd, const AgentMotion *motions);
void background_archive(Archive *archive, Crowd *crowd, const AgentMotion *motions);
void flyers_archive_cache(Archive *archive, Crowd *crowd);

/* ---- In place of the cache: these put the agents into their stores by slot ---- */

void background_insert_saved(Archive *archive, Crowd *crowd, const AgentMotion *motions);
void columns_insert_saved(Archive *archive, Crowd *crowd, const AgentMotion *motions);
void flyers_resume(Crowd *crowd, bool saw_level, bool sorted);

static inline bool slot_is_alive(const Crowd *crowd, int32_t slot)
{
    return slot > 0 && slot < crowd->slot_count && crowd->agents[slot].profile;
}

/* For a store: the record of a living agent that no store has yet. Otherwise it refuses, and returns NULL. */
static inline const Agent *agent_to_store(Archive *archive, const Crowd *crowd, int32_t slot)
{
    if (slot_is_alive(crowd, slot) && crowd->entries[slot] == NO_ENTRY) return &crowd->agents[slot];
    archive_require(archive, false, "slot %d is nobody's, or is stored twice", slot);
    return NULL;
}

#endif
