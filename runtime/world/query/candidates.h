/* Those who may match a filter, as far as the stores alone can tell, since each agent's record is a cache miss. */
#ifndef THRONG_QUERY_CANDIDATES_H
#define THRONG_QUERY_CANDIDATES_H

#include "crowd/columns/grid.h"

enum { KNOWN_PROFILES = 63 }; /* the first ids, for which the list has the answer */

typedef struct Candidates {
    uint64_t profiles; /* a bit for each id that matches; the last stands for all later ones, and is set */
    Vec2 center;       /* of a disc that holds all who match */
    float radius;
    bool narrows; /* only the nearest is wanted, so the disc may shrink to anyone who is listed */
    int32_t *slots;
    int32_t count;
} Candidates;

/* Adds those of the grid's rows who may be in the box. */
typedef void RowListing(Candidates *list, const Grid *grid, const Columns *columns, Box box);
WIDE_DECLARE(RowListing, candidates_list_rows);

#endif
