/* Ways through the gaps that a body fits but a grid might miss: waypoints along the middle of each, connected to each
 * other and to the grid wherever the body can go straight. The grid's nodes are its cell centres and take their cells'
 * numbers; a waypoint off the grid is the node cell_grid_size + its own number. */
#ifndef THRONG_EIKONAL_PASSAGES_H
#define THRONG_EIKONAL_PASSAGES_H

#include "level/walls/walls.h"

/* Waypoints and edges are numbered from 1, and 0 is none. A grid node that has edges has a waypoint too. */
typedef struct PassageWaypoint {
    Vec2 at;
    int32_t node, first_edge, next_in_block;
} PassageWaypoint;

typedef struct PassageEdge {
    int32_t node, next;
    float crossing_cost; /* m; 0 for an edge that is walked, and infinite for a crossing that only leads here */
} PassageEdge;

/* Shared by reference count, between a raster and the solutions that were found on it. */
typedef struct Passages {
    Memory *memory;
    int32_t references;
    float radius;
    CellGrid grid, blocks;
    int32_t *first_in_block;
    ARRAY(PassageWaypoint) waypoints;
    ARRAY(PassageEdge) edges;
    LevelView view;        /* of the walls that no way leads through */
    LevelView toll_view;   /* of the gates whose tolls ways pay; 0 if there are none */
    bool placing_by_gates; /* the gaps between those get waypoints too, after the others */
    WorkCursor cursor;
    int32_t crossings_placed, crossings_joined; /* of the level's, so far */
    int32_t connected;                          /* waypoints so far */
} Passages;

/* That may need waypoints, at any angle. */
float passages_widest_gap(float cell, float radius);
/* Whether one that lies along `across`, which may have any length, does. */
bool passages_are_needed(float cell, float radius, float gap, Vec2 across);

Passages *passages_create(const Level *level, CellGrid grid, float radius, uint64_t passes);
void passages_release(Passages *passages);

/* Goes on with the search of the settled level, and returns whether it is over. When memory runs out it stops, and
 * can go on later. */
bool passages_find(Passages *passages, const Level *level, Work *work);

static inline int32_t passages_node_count(const Passages *passages)
{
    return cell_grid_size(&passages->grid) + passages->waypoints.count;
}

static inline Vec2 passages_position(const Passages *passages, int32_t node)
{
    const CellGrid *grid = &passages->grid;
    if (node >= cell_grid_size(grid)) return passages->waypoints.items[node - cell_grid_size(grid)].at;
    return cell_grid_center(grid, node % grid->width, node / grid->width);
}

/* 0 for a grid node without edges. */
int32_t passages_waypoint_of(const Passages *passages, int32_t node);

/* Whether the step from one node to the next is a crossing, and not walked. */
bool passages_cross(const Passages *passages, int32_t from, int32_t to);

/* Visits the nodes in a box: those of the grid, if asked for, and then the waypoints off it. */
typedef struct NodeScan {
    const Passages *passages;
    Box box;
    CellSpan rows, columns; /* of cells, and then of blocks */
    int32_t column, waypoint;
    bool on_grid;
} NodeScan;

NodeScan node_scan_start(const Passages *passages, Box box, bool with_grid);
/* -1 at the end. */
int32_t node_scan_next(NodeScan *scan, Vec2 *out_position);

#endif
