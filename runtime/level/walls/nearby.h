/* The walls close to a point, from one list in which each comes once, measured four at a time. */
#ifndef THRONG_WALLS_NEARBY_H
#define THRONG_WALLS_NEARBY_H

#include "level/walls/index.h"

typedef struct NearbyWalls {
    const IndexCell *cell;
    float reach; /* every wall that is nearer than this is in its list */
} NearbyWalls;

static inline NearbyWalls nearby_walls(const LevelIndex *index, Vec2 point)
{
    const CellGrid *grid = &index->grid;
    const Vec2 at = vec_scale(vec_sub(point, grid->origin), grid->cells_per_metre);
    const int32_t column = (int32_t)clamp_float(at.x, 0, (float)(grid->width - 1));
    const int32_t row = (int32_t)clamp_float(at.y, 0, (float)(grid->height - 1));
    const float off_center = max_float(fabsf(at.x - (float)column - 0.5F), fabsf(at.y - (float)row - 0.5F));
    const float reach = NEARBY_METRES + (0.5F - off_center) * grid->cell;
    return (NearbyWalls){&index->cells[row * grid->width + column], off_center <= 0.5F ? reach : 0};
}

static inline Wall quad_nearest_wall(const IndexEntry *entry, Vec2 point)
{
    /* Floats that are not negative sort as their bits do, and the last two bits can hold the lane. */
    const Int4 keys = ((Int4)quad_offsets(&entry->quad, point).distance_squared & ~3) | (Int4){0, 1, 2, 3};
    const int32_t lane = min_int(min_int(keys[0], keys[1]), min_int(keys[2], keys[3])) & 3;
    return quad_wall(entry, min_int(lane, entry->wall_count - 1));
}

/* A bit for each wall that a body might touch between `middle - half` and `middle + half`. */
static inline uint32_t quad_lanes_in_way(const IndexEntry *entry, Vec2 middle, Vec2 half, float radius,
                                         float half_length)
{
    const float reach = half_length + radius + entry->radius;
    const QuadOffsets to = quad_offsets(&entry->quad, middle);
    const Int4 in_reach = to.distance_squared <= reach * reach;
    /* Times the wall's length: how far from its line the nearer end of the path is. */
    const Float4 across = (Float4)((Int4)(to.edge_x * to.start_y - to.edge_y * to.start_x) & INT32_MAX) -
                          (Float4)((Int4)(to.edge_x * half.y - to.edge_y * half.x) & INT32_MAX);
    const Int4 beside = (across > 0) & (across * across > radius * radius * to.length_squared);
    /* Likewise times the path's half length: how far to one side of its line each end of the wall is. */
    const Float4 start = to.start_y * half.x - to.start_x * half.y;
    const Float4 end = start + to.edge_y * half.x - to.edge_x * half.y;
    const float width = (radius + entry->radius) * half_length;
    const Int4 aside = ((start > width) & (end > width)) | ((start < -width) & (end < -width));
    const Int4 bits = in_reach & ~beside & ~aside & (Int4){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]) & ((1U << entry->wall_count) - 1);
}

#endif
