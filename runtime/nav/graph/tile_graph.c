#include "nav/graph/tile_graph.h"

#include <string.h>

enum { BOTH_WAYS = -1 };

static const float WIDE_OPEN = 1e9F; /* a slope */

static void *same_place_in(TileGraph *copy, const TileGraph *graph, const void *array)
{
    return (char *)copy + ((const char *)array - (const char *)graph);
}

TileGraph *tile_graph_copy(const TileGraph *graph, Memory *memory)
{
    TileGraph *copy = memory_take_scratch(memory, 1, graph->bytes);
    if (!copy) return NULL;
    memcpy(copy, graph, graph->bytes);
    copy->trapezoids = same_place_in(copy, graph, graph->trapezoids);
    copy->openings = same_place_in(copy, graph, graph->openings);
    copy->nodes = same_place_in(copy, graph, graph->nodes);
    copy->edges = same_place_in(copy, graph, graph->edges);
    copy->portals = same_place_in(copy, graph, graph->portals);
    copy->costs = same_place_in(copy, graph, graph->costs);
    copy->next = same_place_in(copy, graph, graph->next);
    copy->members = same_place_in(copy, graph, graph->members);
    return copy;
}

Vec2 trapezoid_clamp(const Trapezoid *trapezoid, Vec2 point)
{
    const float *y = trapezoid->y;
    point.y = clamp_float(point.y, y[0], y[1]);
    const float share = (point.y - y[0]) / (y[1] - y[0]);
    const float left = trapezoid->left[0] + share * (trapezoid->left[1] - trapezoid->left[0]);
    const float right = trapezoid->right[0] + share * (trapezoid->right[1] - trapezoid->right[0]);
    if (point.x >= left && point.x <= right) return point;
    const float *x = point.x < left ? trapezoid->left : trapezoid->right;
    const Vec2 top = {x[0], y[0]};
    const Vec2 side = {x[1] - x[0], y[1] - y[0]};
    return vec_along(top, side, clamp_float(vec_dot(vec_sub(point, top), side) / vec_dot(side, side), 0, 1));
}

static void push(NodeCost *heap, int32_t *count, NodeCost item)
{
    int32_t at = (*count)++;
    for (; at > 0 && item.cost < heap[(at - 1) / 2].cost; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = item;
}

static NodeCost pop(NodeCost *heap, int32_t *count)
{
    const NodeCost first = heap[0];
    const NodeCost last = heap[--*count];
    int32_t at = 0;
    for (int32_t child = 1; child < *count; at = child, child = 2 * at + 1) {
        child += child + 1 < *count && heap[child + 1].cost < heap[child].cost;
        if (heap[child].cost >= last.cost) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}

int32_t tile_graph_spread(const TileGraph *graph, float *costs, int16_t *next, NodeCost *heap)
{
    int32_t count = 0;
    int32_t edges = 0;
    for (int32_t node = 0; node < graph->node_count; node++) {
        next[node] = NO_NODE;
        if (costs[node] < INFINITY) push(heap, &count, (NodeCost){costs[node], node});
    }
    while (count > 0) {
        const NodeCost best = pop(heap, &count);
        if (best.cost > costs[best.node]) continue;
        const TileNode *node = &graph->nodes[best.node];
        edges += node->end_edge - node->first_edge;
        for (const TileEdge *edge = graph->edges + node->first_edge; edge < graph->edges + node->end_edge; edge++) {
            const float cost = best.cost + edge->cost;
            if (cost >= costs[edge->from]) continue;
            costs[edge->from] = cost;
            next[edge->from] = (int16_t)best.node;
            /* No best way bends at a portal. */
            if (edge->from >= graph->portal_count) push(heap, &count, (NodeCost){cost, edge->from});
        }
    }
    return edges;
}

int32_t tile_graph_find_ways_to(const TileGraph *graph, int32_t portal, NodeCost *heap)
{
    const ptrdiff_t first = (ptrdiff_t)portal * graph->node_count;
    graph->costs[first + portal] = 0;
    return tile_graph_spread(graph, graph->costs + first, graph->next + first, heap);
}

void sight_begin(Sight *sight, const TileGraph *graph, int32_t trapezoid, Vec2 eye)
{
    sight->graph = graph;
    sight->eye = eye;
    sight->cones[0] = (SightCone){-WIDE_OPEN, WIDE_OPEN, trapezoid, BOTH_WAYS};
    sight->waiting = 1;
}

static void look_through_openings(Sight *sight, const Trapezoid *trapezoid, int32_t way)
{
    const float down = fabsf(trapezoid->y[way] - sight->eye.y);
    const TileOpening *openings = sight->graph->openings;
    for (int32_t i = trapezoid->first_opening[way]; i < trapezoid->first_opening[way + 1]; i++) {
        const float left = openings[i].left - sight->eye.x - SIGHT_SLACK / 2;
        const float right = openings[i].right - sight->eye.x + SIGHT_SLACK / 2;
        SightCone cone = {sight->cone.low, sight->cone.high, openings[i].trapezoid, way};
        if (down > SIGHT_SLACK) {
            cone.low = max_float(cone.low, left / down);
            cone.high = min_float(cone.high, right / down);
        } else if (left > 0 || right < 0) {
            continue;
        }
        if (cone.low <= cone.high && sight->waiting < MOST_CONES) sight->cones[sight->waiting++] = cone;
    }
}

const Trapezoid *sight_next(Sight *sight)
{
    if (sight->waiting == 0) return NULL;
    sight->cone = sight->cones[--sight->waiting];
    const Trapezoid *trapezoid = &sight->graph->trapezoids[sight->cone.trapezoid];
    if (sight->cone.way != DOWNWARD) look_through_openings(sight, trapezoid, UPWARD);
    if (sight->cone.way != UPWARD) look_through_openings(sight, trapezoid, DOWNWARD);
    return trapezoid;
}
