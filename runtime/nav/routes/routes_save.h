/* The routes' part of a snapshot's cache. Routes are saved as points. Of a planner it holds what makes searches
 * cheaper, since that decides when they end, and how far the current one has got. */
#ifndef THRONG_ROUTES_ROUTES_SAVE_H
#define THRONG_ROUTES_ROUTES_SAVE_H

#include "base/archive/archive.h"
#include "nav/routes/routes.h"

/* In the archive's scratch. */
typedef struct SavedRoutes SavedRoutes;

/* Folds in the constants that it depends on. */
uint64_t routes_layout(uint64_t stamp);
/* Loads into new Routes. NULL after a failure. */
SavedRoutes *routes_archive(Archive *archive, Routes *routes);
/* For the one who holds a route, unless it is -1. With `found`, it must have been. */
void routes_claim(Archive *archive, const SavedRoutes *saved, RouteId id, RouteCursor cursor, bool found);
/* Bakes the tiles, or takes them from `old`, which may be NULL and is then only good for destroying. It cannot fail:
 * a planner that finds no memory starts afresh. */
void routes_rebuild(const SavedRoutes *saved, Routes *old);

/* The oldest version of the level that a search under way has seen. */
uint64_t routes_oldest_version(const Routes *routes);

#endif
