/* The cost from portals to one goal, for as many tiles as searches have needed. It is indexed by where tiles lie, so
 * it outlasts them. Reading it may happen on many threads at once. */
#ifndef THRONG_GRAPH_GOAL_TABLE_H
#define THRONG_GRAPH_GOAL_TABLE_H

#include "nav/graph/goal.h"
#include "nav/graph/tile_cache.h"

/* A portal's flags. */
enum {
    PORTAL_CLOSED = 1, /* its cost is final */
    PORTAL_EXIT = 2,   /* and its way goes on in the next tile */
    PORTAL_FLOODED = 4 /* by the current search */
};

enum { NO_ROW = -1, NO_GOAL = -1, GOAL_NOT_SEEDED = -2 };

/* The part of a table for one tile. */
typedef struct TableRow {
    int32_t x, y;
    int32_t first, portal_count;    /* in `costs` and `flags`; the count is -1 until the tile is entered */
    int32_t first_step, step_count; /* in `steps`; the first may be NO_GOAL or GOAL_NOT_SEEDED */
    uint32_t layout, contents; /* the graph's: `contents` is its digest where there are steps, or else its transits */
    bool asked;                /* a search from here is waiting */
    uint64_t served;           /* a bit for each component from which one has ended */
    /* The least cost of a portal that is not closed. It is worked out when a search needs it, and never saved. */
    float least_open;
    bool knows_least_open;
} TableRow;

/* In a tile of the goal there is one for each node, and then one for each trapezoid. */
typedef struct GoalStep {
    float cost;   /* infinite for none */
    int32_t next; /* a node, or NO_NODE to go straight to the end */
    Vec2 end;
} GoalStep;

/* All zeros is an empty one. */
typedef struct GoalTable {
    NavGoal goal;
    ARRAY(TableRow) rows;
    ARRAY(int32_t) slots; /* a hash table of rows, counted from 1 */
    ARRAY(float) costs;
    ARRAY(uint8_t) flags;
    ARRAY(GoalStep) steps;
} GoalTable;

/* Keeps its memory. */
void goal_table_clear(GoalTable *table);
void goal_table_free(GoalTable *table, Memory *memory);

int32_t goal_table_find(const GoalTable *table, int32_t x, int32_t y);
/* Finds or adds it. NO_ROW when memory runs out. */
int32_t goal_table_add(GoalTable *table, Memory *memory, int32_t x, int32_t y);
/* Makes `slots` from `rows`. False when memory runs out. */
bool goal_table_index(GoalTable *table, Memory *memory);

/* Whether the row was filled in for a tile with the same portals. */
static inline bool row_fits(const TableRow *row, const TileGraph *graph)
{
    return row->portal_count == graph->portal_count && row->layout == graph->layout;
}

/* And with the same ways. */
static inline bool row_is_current(const TableRow *row, const TileGraph *graph)
{
    if (row->first_step < 0) return row_fits(row, graph) && row->contents == graph->transits;
    return row_fits(row, graph) && row->contents == graph->digest &&
           row->step_count == graph->node_count + graph->trapezoid_count;
}

/* A turn of the best way that the table knows. */
typedef struct WayCursor {
    const Tile *tile;
    const GoalStep *steps; /* of that tile, or NULL */
    int32_t node;          /* NO_NODE at the way's end */
    int32_t exit;          /* the portal that it makes for, or NO_NODE for the goal */
    Vec2 point;            /* in the level */
    float cost;            /* of the whole way; infinite for none */
} WayCursor;

/* Whether the next turn lies at the other end of a crossing. */
static inline bool way_is_at_crossing(const WayCursor *way)
{
    return way->node != NO_NODE && way->node == way->exit && way->exit >= way->tile->graph->first_portal[BORDERS];
}

/* Whether the table knows of anything to make for from the place's component. */
bool goal_table_has_exit(const GoalTable *table, const TilePlace *from);
/* The first turn of the way from there. */
WayCursor goal_table_way(const GoalTable *table, const TilePlace *from);
/* The same without a table, if every portal led straight to that point. */
WayCursor way_toward(const TilePlace *from, Vec2 point);
/* Moves on to the next turn. False at the end, and where the next tile is missing or has changed. */
bool goal_table_advance(const GoalTable *table, const TileCache *cache, const NavMesh *mesh, WayCursor *cursor);

#endif
