/* The assignment problem: gives each row a column of its own, at the least total cost. */
#ifndef THRONG_SQUADS_FORMATION_MATCH_H
#define THRONG_SQUADS_FORMATION_MATCH_H

#include "base/core/memory.h"

typedef double MatchCost(const void *context, int32_t row, int32_t column);

typedef struct MatchColumn {
    double price, distance;
    int32_t row; /* the answer: who has it */
    int32_t via;
    bool reached;
} MatchColumn;

/* For as many rows as columns. Cubic at worst, and quadratic when most rows can have their cheapest column. */
void match_rows(MatchColumn *columns, int32_t count, MatchCost *cost, const void *context);

#endif
