/* A* from portal to portal, a step at a time. Beside it a flood spreads from the goal over components, so that a goal
 * in a sealed place is known for one as soon as that place is flooded, and at once the next time. */
#ifndef THRONG_GRAPH_SEARCH_H
#define THRONG_GRAPH_SEARCH_H

#include "nav/graph/tile_cache.h"

typedef enum SearchState { SEARCH_GOING, SEARCH_FOUND, SEARCH_UNREACHABLE } SearchState;

/* A way across one tile. Detour is asked for its cost only once its lower bound has come to the top of the heap. */
typedef struct SearchCrossing {
    float estimate, cost;
    TilePortal *from, *to;
    bool exact;
} SearchCrossing;

typedef struct SearchFlood {
    uint64_t stamp;
    ARRAY(const TilePortal *) entries; /* one into each component that it has come to */
    int32_t done;
    bool met_search;
} SearchFlood;

typedef struct PortalSearch {
    TileCache *cache;
    TilePortal start, goal;
    uint64_t stamp;
    float least_cost;
    ARRAY(SearchCrossing) heap;
    SearchFlood flood;
    int64_t lead; /* the work by which the search is ahead of its share */
    bool exhausted;
} PortalSearch;

/* The caller has set `start` and `goal`. */
SearchState search_begin(PortalSearch *search, TileCache *cache);
/* Once it is found, the way leads back from `goal` through each portal's `parent`. */
SearchState search_step(PortalSearch *search);
void search_free(PortalSearch *search, Memory *memory);

#endif
