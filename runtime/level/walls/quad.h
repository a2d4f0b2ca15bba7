/* Distances to four walls at once. */
#ifndef THRONG_WALLS_QUAD_H
#define THRONG_WALLS_QUAD_H

#include "base/core/maths.h"

#include <string.h>

typedef float Float4 __attribute__((vector_size(16)));
typedef int32_t Int4 __attribute__((vector_size(16)));

/* Up to four walls in a row, by their corners. The last corner repeats to fill it. */
typedef struct WallQuad {
    float x[5], y[5];
} WallQuad;

static inline Float4 float4_load(const float *values)
{
    Float4 four;
    memcpy(&four, values, sizeof four);
    return four;
}

/* From a point to each wall of a quad. */
typedef struct QuadOffsets {
    Float4 start_x, start_y, edge_x, edge_y;
    Float4 x, y;                             /* to its nearest point */
    Float4 length_squared, distance_squared; /* the distance ignores the radius */
} QuadOffsets;

static inline QuadOffsets quad_offsets(const WallQuad *quad, Vec2 point)
{
    const Float4 start_x = float4_load(quad->x) - point.x;
    const Float4 start_y = float4_load(quad->y) - point.y;
    const Float4 edge_x = float4_load(quad->x + 1) - float4_load(quad->x);
    const Float4 edge_y = float4_load(quad->y + 1) - float4_load(quad->y);
    const Float4 length_squared = edge_x * edge_x + edge_y * edge_y;
    const Float4 along = -(start_x * edge_x + start_y * edge_y) / (length_squared + 1e-20F);
    const Float4 one = {1, 1, 1, 1};
    const Int4 beyond = along > one;
    const Float4 share = (Float4)(((Int4)along & (along > 0) & ~beyond) | ((Int4)one & beyond));
    const Float4 x = start_x + share * edge_x;
    const Float4 y = start_y + share * edge_y;
    return (QuadOffsets){start_x, start_y, edge_x, edge_y, x, y, length_squared, x * x + y * y};
}

#endif
