/* A* from gate to gate, a step at a time. Beside it a flood spreads from the goal over patches, so that a goal in a
 * sealed place is known for one as soon as that place is flooded, and at once the next time. */
#ifndef THRONG_GRAPH_SEARCH_H
#define THRONG_GRAPH_SEARCH_H

#include "nav/graph/tile_cache.h"

typedef enum SearchState { SEARCH_GOING, SEARCH_FOUND, SEARCH_UNREACHABLE } SearchState;

/* A way across one tile. Detour is asked for its cost only once its lower bound has come to the top of the heap. */
typedef struct Crossing {
    float estimate, cost;
    Gate *from, *to;
    bool exact;
} Crossing;

typedef struct Flood {
    uint64_t stamp;
    ARRAY(const Gate *) entries; /* one into each patch that it has come to */
    int32_t done;
    bool met_search;
} Flood;

typedef struct Search {
    Atlas *atlas;
    Gate start, goal;
    uint64_t stamp;
    float least_cost;
    ARRAY(Crossing) heap;
    Flood flood;
    int64_t lead; /* the work by which the search is ahead of its share */
    bool exhausted;
} Search;

/* The caller has set `start` and `goal`. */
SearchState search_begin(Search *search, Atlas *atlas);
/* Once it is found, the way leads back from `goal` through each gate's `parent`. */
SearchState search_step(Search *search);
void search_free(Search *search, Memory *memory);

#endif
