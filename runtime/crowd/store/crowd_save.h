/* The crowd's part of a snapshot. Each function serves both directions. Loading goes into a new crowd, in the order in
 * which they are listed, and counts anew whatever can be counted; the crowd can be freed after a failure in any. */
#ifndef THRONG_STORE_CROWD_SAVE_H
#define THRONG_STORE_CROWD_SAVE_H

#include "base/archive/archive.h"
#include "crowd/store/crowd.h"

void agents_archive(Archive *archive, Crowd *crowd);
/* The three stores, which fill `entries`. */
void columns_archive(Archive *archive, Crowd *crowd);
void background_archive(Archive *archive, Crowd *crowd);
void flyers_archive(Archive *archive, Crowd *crowd);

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
