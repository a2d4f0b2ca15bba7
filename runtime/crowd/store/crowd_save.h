/* The crowd's part of a snapshot. Each function serves both directions. Loading goes into a new crowd, in the order in
 * which they are listed, and counts anew whatever can be counted; the crowd can be freed after a failure in any. */
#ifndef THRONG_STORE_CROWD_SAVE_H
#define THRONG_STORE_CROWD_SAVE_H

#include "base/archive/archive.h"
#include "crowd/store/crowd.h"
#include "nav/routes/routes_save.h"

#define MOST_METRES 2e7 /* from the level's centre */
#define MOST_SPEED 1e9  /* m/s; a body goes as fast as the game moves it */

/* For a table of Saved. */
#define SAVED_POINT(Type, member) SAVED_IN(Type, member, -MOST_METRES, MOST_METRES)
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SAVED_PLACE(Type, member)                                                                                      \
    SAVED_IN(Type, member.type, 0, PLACE_SQUAD), SAVED_POINT(Type, member.point),                                      \
        SAVED_REFERENCE(Type, member.region, CATALOG_REGIONS), SAVED_REFERENCE(Type, member.name, CATALOG_NAMES),      \
        SAVED(Type, member.agent), SAVED_REFERENCE(Type, member.exits, CATALOG_LISTS)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Refuses one that lacks what its type needs. */
bool place_check(Archive *archive, const Place *place);
/* For whoever owns a loaded place, even after a failure. */
static inline void place_retain(const Place *place)
{
    if (place->region) region_retain(place->region);
}

/* Catalogues. */
void names_archive(Archive *archive, Names *names);
void lists_archive(Archive *archive, Names *names);
void targets_archive(Archive *archive, Targets *targets);

/* Of crowd.c: makes room for that many records. */
bool crowd_reserve_slots(Crowd *crowd, int32_t needed);
void agents_archive(Archive *archive, Crowd *crowd);
void journeys_archive(Archive *archive, Crowd *crowd, const SavedRoutes *routes);
/* The three stores, which fill `lane_of`. */
void columns_archive(Archive *archive, Crowd *crowd);
void background_archive(Archive *archive, Crowd *crowd);
void flyers_archive(Archive *archive, Crowd *crowd);
/* Also sees that everybody is in some store, and sets their lanes' pace. */
void tiers_archive(Archive *archive, Crowd *crowd);
void people_archive(Archive *archive, Crowd *crowd);
void steering_state_archive(Archive *archive, Crowd *crowd);

static inline bool slot_is_alive(const Crowd *crowd, int32_t slot)
{
    return slot > 0 && slot < crowd->slot_count && crowd->agents[slot].profile;
}

/* For a store: the record of a living agent that no store has yet. Otherwise it refuses, and returns NULL. */
static inline const Agent *agent_to_store(Archive *archive, const Crowd *crowd, int32_t slot)
{
    if (slot_is_alive(crowd, slot) && crowd->lane_of[slot] == NO_LANE) return &crowd->agents[slot];
    archive_require(archive, false, "slot %d is nobody's, or is stored twice", slot);
    return NULL;
}

#endif
