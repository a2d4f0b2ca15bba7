/* What obstacles take of the level's indexes. A few bytes can describe thousands of vast walls, so they are weighed
 * before any is filed. The level's edge does not count. */
#ifndef THRONG_WALLS_INDEX_COST_H
#define THRONG_WALLS_INDEX_COST_H

#include "base/core/error.h"
#include "level/walls/level.h"

enum { MOST_ENTRIES = 20000000 }; /* in all the indexes, at 64 bytes each */

typedef struct Burden {
    Box bounds;
    int64_t entries[3]; /* by IndexKind */
} Burden;

/* Of the obstacles that the level holds; the second as if it had those bounds. */
Burden burden_of_level(const Level *level);
Burden burden_within(const Level *level, Box bounds);

/* Stops counting soon after the limit. */
void burden_add(Burden *burden, const Region *region);
bool burden_is_bearable(const Burden *burden);
ThrongStatus burden_check(const Burden *burden, Error *error);

/* Makes room for it all at once, so that the indexes are not copied as they grow. Its bounds must be the level's. */
bool burden_reserve(Level *level, const Burden *burden);

#endif
