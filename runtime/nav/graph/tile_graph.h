/* The inside of one tile, in metres from its corner: trapezoids in which a body's centre may be, a visibility graph
 * over their corners, and the best way from every node to every portal. Unless it has discs, it never changes once it
 * is baked. */
#ifndef THRONG_GRAPH_TILE_GRAPH_H
#define THRONG_GRAPH_TILE_GRAPH_H

#include "base/core/maths.h"
#include "base/core/memory.h"

/* The cost of a metre of barred ground in the graph. Only a way that starts there crosses any. */
#define ESCAPE_COST 20.0F

enum { UPWARD, DOWNWARD };
enum { NO_NODE = -1 };

typedef struct Trapezoid {
    float y[2], left[2], right[2]; /* at the top and at the bottom */
    float cost;
    float toll; /* of the gates that a body on it touches; half of any change is paid on crossing to other ground */
    int32_t component; /* shared by all on allowed ground that connect within the tile, or all on barred ground */
    Vec2 direction;    /* that no way on it goes against, or zero */
    int32_t first_opening[3];         /* those upward, those downward, and their end */
    int32_t first_member, end_member; /* in `members`: the nodes on it */
    bool barred;
} Trapezoid;

/* Into a trapezoid of the same ground, above or below. */
typedef struct TileOpening {
    float left, right;
    int32_t trapezoid;
} TileOpening;

/* A portal, a corner that ways bend round, or one side of a place where they cross to other ground. */
typedef struct TileNode {
    Vec2 point;
    Vec2 outward; /* from a corner's walls, or into the other ground, of length 1; zero for a portal */
    int32_t trapezoid;
    int32_t first_edge, end_edge;
    bool is_corner;
} TileNode;

/* A straight way to a node from another. */
typedef struct TileEdge {
    int32_t from;
    float cost;
} TileEdge;

typedef enum TileBorder {
    BORDER_WEST,
    BORDER_NORTH,
    BORDER_EAST,
    BORDER_SOUTH,
    BORDERS,
    CROSSING_START = BORDERS, /* the portals that are no part of a border come last */
    CROSSING_END
} TileBorder;

/* A point on the border. The next tile has it too, as the same in order on the opposite border. */
typedef struct TilePortal {
    TileBorder border;
    int32_t along; /* cells; for a crossing, a hash that its two ends share */
    int32_t component;
    bool barred;
    Vec2 other_end; /* these two of a crossing; the point is in the level */
    float cost;
} TilePortal;

/* It and its arrays are one block. The portals are the first nodes. */
typedef struct TileGraph {
    int32_t trapezoid_count, node_count, portal_count, component_count;
    int32_t first_portal[BORDERS + 1];
    /* Hashes of where its portals are, of that and the costs between them, and of all of it. */
    uint32_t layout, transits, digest;
    bool has_tolls;
    size_t bytes;
    Trapezoid *trapezoids;
    TileOpening *openings;
    TileNode *nodes;
    TileEdge *edges;
    TilePortal *portals;
    float *costs;  /* for each portal, from each node to it; infinite where there is no way inside the tile */
    int16_t *next; /* likewise, the next node on that way */
    int16_t *members;
} TileGraph;

/* NULL when memory runs out. */
TileGraph *tile_graph_copy(const TileGraph *graph, Memory *memory);

static inline const float *tile_graph_costs_to(const TileGraph *graph, int32_t portal)
{
    return graph->costs + (ptrdiff_t)portal * graph->node_count;
}

static inline bool trapezoid_allows(const Trapezoid *own, Vec2 step) { return vec_dot(step, own->direction) > -1e-3F; }

static inline Vec2 trapezoid_middle(const Trapezoid *own)
{
    return vec((own->left[0] + own->left[1] + own->right[0] + own->right[1]) / 4, (own->y[0] + own->y[1]) / 2);
}

/* A point of the trapezoid: the nearest, or nearly so beside a slanted side. */
Vec2 trapezoid_clamp(const Trapezoid *trapezoid, Vec2 point);

/* A binary heap of nodes, for tile_graph_spread. It needs room for all the edges and nodes. */
typedef struct NodeCost {
    float cost;
    int32_t node;
} NodeCost;

/* Dijkstra's search: lowers each node's cost to that of its best way to any node that has one, and notes its next.
 * Returns the number of edges that it looked at. */
int32_t tile_graph_spread(const TileGraph *graph, float *costs, int16_t *next, NodeCost *heap);

/* Fills in the costs and ways to a portal, likewise. The baker leaves that undone in a tile with discs. */
int32_t tile_graph_find_ways_to(const TileGraph *graph, int32_t portal, NodeCost *heap);

static inline bool tile_graph_has_ways_to(const TileGraph *graph, int32_t portal)
{
    return tile_graph_costs_to(graph, portal)[portal] == 0;
}

static inline int32_t tile_graph_heap_size(const TileGraph *graph)
{
    return graph->node_count > 0 ? graph->node_count + graph->nodes[graph->node_count - 1].end_edge : 0;
}

/* ---- Sight ---- */

/* What can be seen of one trapezoid: the slopes, in metres across for each metre up or down. */
typedef struct SightCone {
    float low, high;
    int32_t trapezoid, way;
} SightCone;

enum { MOST_CONES = 1024 };

/* Visits the trapezoids that a body can go straight into from a point, without leaving its ground. */
typedef struct Sight {
    const TileGraph *graph;
    Vec2 eye;
    SightCone cone; /* the current one */
    int32_t waiting;
    SightCone cones[MOST_CONES];
} Sight;

/* The point lies in the trapezoid, which is the first to be visited. */
void sight_begin(Sight *sight, const TileGraph *graph, int32_t trapezoid, Vec2 eye);
/* NULL at the end. One may come twice, with different cones. */
const Trapezoid *sight_next(Sight *sight);

#define SIGHT_SLACK 1e-4F /* m, for rounding */

/* For a point of the current trapezoid. */
static inline bool sight_includes(const Sight *sight, Vec2 point)
{
    const float across = point.x - sight->eye.x;
    const float down = max_float(fabsf(point.y - sight->eye.y), 1e-6F);
    return across + SIGHT_SLACK >= sight->cone.low * down && across - SIGHT_SLACK <= sight->cone.high * down;
}

#endif
