/* The assignment problem for rows and columns that are places, in little more than linear time when they are many. */
#ifndef THRONG_SQUADS_FORMATION_SPLIT_H
#define THRONG_SQUADS_FORMATION_SPLIT_H

#include "base/core/maths.h"
#include "behavior/squads/formation_match.h"

enum { MOST_MATCHED_EXACTLY = 128 };

typedef struct MatchProblem {
    int32_t count;
    const void *context;
    MatchCost *cost;
    Vec2 (*row_place)(const void *context, int32_t row);
    Vec2 (*column_place)(const void *context, int32_t column);
    /* Rows of one class differ only in their distances. Class 0, which all are if this is NULL, has no other costs. */
    uint32_t (*row_class)(const void *context, int32_t row);
    double least_priority_cost; /* the least cost that is not one of distance */
} MatchProblem;

/* Like match_rows. Beyond MOST_MATCHED_EXACTLY the total distance is only near the least, and no two rows would gain
 * `least_priority_cost` by changing places unless both are of class 0. `keys` is scratch for twice the count. */
void match_places(MatchColumn *columns, uint64_t *keys, const MatchProblem *problem);

#endif
