/* The walls close to a point, from one list in which each comes once, measured four at a time. */
#ifndef THRONG_WALLS_NEARBY_H
#define THRONG_WALLS_NEARBY_H

#include "level/walls/index.h"

typedef float Four __attribute__((vector_size(16)));
typedef int32_t FourBits __attribute__((vector_size(16)));

typedef struct Nearby {
    const IndexCell *cell;
    float reach; /* every wall that is nearer than this is in its list */
} Nearby;

static inline Nearby nearby_walls(const Index *index, Vec2 point)
{
    const CellGrid *grid = &index->grid;
    const Vec2 at = vec_scale(vec_sub(point, grid->origin), grid->cells_per_metre);
    const int32_t column = (int32_t)clamp_float(at.x, 0, (float)(grid->width - 1));
    const int32_t row = (int32_t)clamp_float(at.y, 0, (float)(grid->height - 1));
    const float off_center = max_float(fabsf(at.x - (float)column - 0.5F), fabsf(at.y - (float)row - 0.5F));
    const float reach = NEARBY_METRES + (0.5F - off_center) * grid->cell;
    return (Nearby){&index->cells[row * grid->width + column], off_center <= 0.5F ? reach : 0};
}

static inline Four four_from(const float *values)
{
    Four four;
    memcpy(&four, values, sizeof four);
    return four;
}

/* From a point to each wall of a quad. */
typedef struct QuadOffsets {
    Four start_x, start_y, edge_x, edge_y;
    Four length_squared, distance_squared; /* the second leaves out the radius */
} QuadOffsets;

static inline QuadOffsets quad_offsets(const Quad *quad, Vec2 point)
{
    const Four start_x = four_from(quad->x) - point.x;
    const Four start_y = four_from(quad->y) - point.y;
    const Four edge_x = four_from(quad->x + 1) - four_from(quad->x);
    const Four edge_y = four_from(quad->y + 1) - four_from(quad->y);
    const Four length_squared = edge_x * edge_x + edge_y * edge_y;
    const Four along = -(start_x * edge_x + start_y * edge_y) / (length_squared + 1e-20F);
    const Four one = {1, 1, 1, 1};
    const FourBits beyond = along > one;
    const Four share = (Four)(((FourBits)along & (along > 0) & ~beyond) | ((FourBits)one & beyond));
    const Four x = start_x + share * edge_x;
    const Four y = start_y + share * edge_y;
    return (QuadOffsets){start_x, start_y, edge_x, edge_y, length_squared, x * x + y * y};
}

static inline Wall quad_wall(const Entry *entry, int32_t lane)
{
    const Quad *quad = &entry->quad;
    return (Wall){{quad->x[lane], quad->y[lane]}, {quad->x[lane + 1], quad->y[lane + 1]}, entry->radius};
}

static inline Wall quad_nearest_wall(const Entry *entry, Vec2 point)
{
    /* Floats that are not negative sort as their bits do, and the last two can spare room for the lane. */
    const FourBits keys = ((FourBits)quad_offsets(&entry->quad, point).distance_squared & ~3) | (FourBits){0, 1, 2, 3};
    const int32_t lane = min_int(min_int(keys[0], keys[1]), min_int(keys[2], keys[3])) & 3;
    return quad_wall(entry, min_int(lane, entry->wall_count - 1));
}

/* A bit for each wall that a body might touch between `middle - half` and `middle + half`. */
static inline uint32_t quad_lanes_in_way(const Entry *entry, Vec2 middle, Vec2 half, float radius, float half_length)
{
    const float reach = half_length + radius + entry->radius;
    const QuadOffsets to = quad_offsets(&entry->quad, middle);
    const FourBits in_reach = to.distance_squared <= reach * reach;
    /* Times the wall's length: how far from its line the nearer end of the path is. */
    const Four across = (Four)((FourBits)(to.edge_x * to.start_y - to.edge_y * to.start_x) & INT32_MAX) -
                        (Four)((FourBits)(to.edge_x * half.y - to.edge_y * half.x) & INT32_MAX);
    const FourBits beside = (across > 0) & (across * across > radius * radius * to.length_squared);
    /* Likewise times the path's half length: how far to one side of its line each end of the wall is. */
    const Four start = to.start_y * half.x - to.start_x * half.y;
    const Four end = start + to.edge_y * half.x - to.edge_x * half.y;
    const float width = (radius + entry->radius) * half_length;
    const FourBits aside = ((start > width) & (end > width)) | ((start < -width) & (end < -width));
    const FourBits bits = in_reach & ~beside & ~aside & (FourBits){1, 2, 4, 8};
    return (uint32_t)(bits[0] | bits[1] | bits[2] | bits[3]) & ((1U << entry->wall_count) - 1);
}

#endif
