/* What obstacles take of the level's indexes. A few bytes can describe thousands of vast walls, so they are weighed
 * before any is filed. The level's edge does not count. */
#ifndef THRONG_WALLS_INDEX_COST_H
#define THRONG_WALLS_INDEX_COST_H

#include "base/core/error.h"
#include "level/walls/level.h"

enum { MOST_ENTRIES = 20000000 }; /* in all the indexes, at 64 bytes each */

typedef struct IndexCost {
    Box bounds;
    int64_t entries[3]; /* by IndexKind */
} IndexCost;

/* Of the obstacles that the level holds; the second as if it had those bounds. */
IndexCost index_cost_of_level(const Level *level);
IndexCost index_cost_within(const Level *level, Box bounds);

/* Stops counting soon after the limit. */
void index_cost_add(IndexCost *index_cost, const Region *region);
bool index_cost_fits(const IndexCost *index_cost);
ThrongStatus index_cost_check(const IndexCost *index_cost, Error *error);

/* Makes room for it all at once, so that the indexes are not copied as they grow. Its bounds must be the level's. */
bool index_cost_reserve(Level *level, const IndexCost *index_cost);

#endif
