/* How many index entries obstacles need. A few bytes can describe thousands of vast walls, so the entries are counted
 * before any is inserted. The level's edge does not count. */
#ifndef THRONG_WALLS_INDEX_COST_H
#define THRONG_WALLS_INDEX_COST_H

#include "base/core/error.h"
#include "level/shapes/region.h"

enum { MOST_ENTRIES = 20000000 }; /* in all the indexes, at 64 bytes each */

typedef struct IndexCost {
    Box bounds;
    int64_t entries[3]; /* by IndexKind */
} IndexCost;

/* Stops counting soon after the limit. */
void index_cost_add(IndexCost *cost, const Region *region);
bool index_cost_fits(const IndexCost *cost);
ThrongStatus index_cost_check(const IndexCost *cost, Error *error);

#endif
