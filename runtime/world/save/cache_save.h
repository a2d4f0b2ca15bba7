/* A snapshot's cache: what the run needs, beyond the state, to go on bit for bit. It depends on how this build lays
 * things out, so a stamp says which builds may load it. */
#ifndef THRONG_SAVE_CACHE_SAVE_H
#define THRONG_SAVE_CACHE_SAVE_H

#include "nav/fields/fields_save.h"
#include "nav/routes/routes_save.h"
#include "world/save/state_save.h"

/* What waits for the whole snapshot to have been checked. Both are NULL unless a cache was loaded. */
typedef struct LoadedCache {
    const SavedFields *fields;
    const SavedRoutes *routes;
} LoadedCache;

/* Whether the snapshot has a cache with this build's stamp. */
bool cache_is_usable(Archive *archive);
/* Loading comes after the state, and makes the level. */
void cache_archive(Archive *archive, ThrongWorld *world, const LoadedState *state, LoadedCache *loaded);
/* In place of loading one: makes the level from the things, inserts the agents by slot, and asks for their ways. */
void cache_make_anew(Archive *archive, ThrongWorld *world, const LoadedState *state);

#endif
