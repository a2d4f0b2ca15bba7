/* Bakes a tile's graph from its raster. */
#ifndef THRONG_GRAPH_BAKER_H
#define THRONG_GRAPH_BAKER_H

#include "nav/graph/tile_graph.h"
#include "nav/graph/trapezoids.h"

enum { MOST_TILE_NODES = INT16_MAX };

/* Of a traced trapezoid. The first two are forests of disjoint sets. */
typedef struct TrapezoidLabels {
    int32_t patch;     /* those of one ground that connect */
    int32_t component; /* those that connect */
    int32_t kept_as;   /* -1 inside an obstacle, or off the map */
} TrapezoidLabels;

typedef struct BakedNode {
    TileNode node;
    Vec2 walls[2];   /* that leave a corner */
    int32_t also_on; /* a corner's other trapezoid, or -1 */
    int32_t across;  /* the node on the other ground, or NO_NODE */
    int32_t patch;
    int32_t seen_from;
} BakedNode;

/* Scratch space, kept from tile to tile. All zeros is a fresh one. */
typedef struct TileBaker {
    TileRaster raster;
    TrapezoidTracer tracer;
    ARRAY(TrapezoidLabels) labels;
    ARRAY(Trapezoid) trapezoids;
    ARRAY(TileOpening) openings;
    ARRAY(TilePortal) portals;
    ARRAY(BakedNode) nodes;
    ARRAY(int16_t) members;
    ARRAY(TileEdge) edges;
    ARRAY(NodeCost) heap;
} TileBaker;

/* From `raster`, which the caller has drawn. Adds to `work`. The graph is freed by memory_free, and is NULL when memory
 * runs out. */
TileGraph *baker_bake(TileBaker *baker, Memory *memory, int64_t *work);
void baker_free(TileBaker *baker, Memory *memory);

#endif
