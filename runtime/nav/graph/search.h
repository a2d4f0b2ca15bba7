/* A* from portal to portal, a step at a time, from the goal back to a start. It fills in a goal table, and goes on from
 * whatever earlier searches have left there. Beside it a flood spreads from the start, so that one who is sealed in is
 * known to be as soon as that place is flooded. */
#ifndef THRONG_GRAPH_SEARCH_H
#define THRONG_GRAPH_SEARCH_H

#include "nav/graph/goal_table.h"

typedef enum SearchState { SEARCH_GOING, SEARCH_FOUND, SEARCH_UNREACHABLE } SearchState;

/* A portal, or with NO_NODE a whole tile: one of the goal, or one where an earlier search left portals open. */
typedef struct SearchEntry {
    float estimate;
    int32_t row, portal;
} SearchEntry;

typedef struct PortalSearch {
    /* The caller sets these. */
    TileCache *cache;
    NavMesh *mesh;
    GoalTable *table;
    TilePlace start;
    float slack; /* m: ways from the start's component that are up to this much dearer are found too */

    float exact_metres; /* farther from the start, it gives up a little length to visit much less */
    bool exact_ends; /* a way goes straight to the nearest point of a wide goal, which only string pulling can follow */

    float least_cost, best; /* of a metre anywhere, and of the start's way so far */
    Vec2 real_start;
    ARRAY(SearchEntry) heap;
    ARRAY(SearchEntry) flood;
    int32_t flooded, steps;
    bool spoiled; /* it met a tile that had changed, so it may have missed a way */
    ARRAY(float) node_costs;
    ARRAY(int16_t) next_nodes;
} PortalSearch;

/* For a table that no search has used. */
void search_set_goal(PortalSearch *search, NavGoal goal);
/* For a goal that is a point of the mesh. */
void search_set_goal_place(PortalSearch *search, const TilePlace *place);

void search_begin(PortalSearch *search);
/* Running out of memory ends it as unreachable, with the cache's `out_of_memory` set. */
SearchState search_step(PortalSearch *search);
/* Before another search of the same table. */
void search_end(PortalSearch *search);

/* After one that found no way: gives a number to the island that it has visited all of. */
void search_name_island(PortalSearch *search);

void search_free(PortalSearch *search, Memory *memory);

#endif
