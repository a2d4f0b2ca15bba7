/* Walls, and the square grids that they are sorted into. */
#ifndef THRONG_SHAPES_GEOMETRY_H
#define THRONG_SHAPES_GEOMETRY_H

#include "base/core/maths.h"

#define HALF_DIAGONAL 0.7072F /* of a unit square, rounded up */

/* All that is within `radius` of a segment. A straight wall has no radius, and a round one no length. */
typedef struct Wall {
    Vec2 a, b;
    float radius;
} Wall;

/* To the point, from the nearest point of the segment. Taking differences first keeps it exact far from the origin. */
static inline Vec2 segment_offset(Vec2 a, Vec2 b, Vec2 point)
{
    const Vec2 edge = vec_sub(b, a);
    const Vec2 offset = vec_sub(point, a);
    const float along = vec_dot(offset, edge);
    if (along <= 0) return offset;
    const float length_squared = vec_dot(edge, edge);
    if (along >= length_squared) return vec_sub(point, b);
    return vec_scale(vec_right(edge), vec_cross(edge, offset) / length_squared);
}

/* Negative inside a round wall. */
static inline float wall_distance(const Wall *wall, Vec2 point)
{
    return vec_length(segment_offset(wall->a, wall->b, point)) - wall->radius;
}

/* An end that lies on the other segment counts as being on its right, so a ray through a corner crosses one side. */
static inline bool segments_cross(Vec2 a, Vec2 b, Vec2 c, Vec2 d)
{
    const Vec2 first = vec_sub(b, a);
    const Vec2 second = vec_sub(d, c);
    return (vec_cross(first, vec_sub(c, a)) < 0) != (vec_cross(first, vec_sub(d, a)) < 0) &&
           (vec_cross(second, vec_sub(a, c)) < 0) != (vec_cross(second, vec_sub(b, c)) < 0);
}

/* How near the path comes to the wall. */
static inline float wall_path_distance(const Wall *wall, Vec2 from, Vec2 to)
{
    if (segments_cross(wall->a, wall->b, from, to)) return -wall->radius;
    const Vec2 offsets[] = {segment_offset(wall->a, wall->b, from), segment_offset(wall->a, wall->b, to),
                            segment_offset(from, to, wall->a), segment_offset(from, to, wall->b)};
    float least = INFINITY;
    for (int32_t i = 0; i < 4; i++) least = min_float(least, vec_dot(offsets[i], offsets[i]));
    return sqrtf(least) - wall->radius;
}

static inline Box wall_bounds(const Wall *wall)
{
    return box_grow(box_union((Box){wall->a, wall->a}, (Box){wall->b, wall->b}), wall->radius);
}

typedef struct CellGrid {
    Vec2 origin;
    float cell, cells_per_metre;
    int32_t width, height;
} CellGrid;

/* Inclusive, and empty when first > last. */
typedef struct CellSpan {
    int32_t first, last;
} CellSpan;

/* Covers the box, with a border of one cell all round. */
static inline CellGrid cell_grid_over(Box box, float cell)
{
    return (CellGrid){box_grow(box, cell).low, cell, 1 / cell, (int32_t)ceilf((box.high.x - box.low.x) / cell) + 2,
                      (int32_t)ceilf((box.high.y - box.low.y) / cell) + 2};
}

static inline int32_t cell_grid_size(const CellGrid *grid) { return grid->width * grid->height; }

static inline Vec2 cell_grid_center(const CellGrid *grid, int32_t column, int32_t row)
{
    return vec_along(grid->origin, vec((float)column + 0.5F, (float)row + 0.5F), grid->cell);
}

/* From -1 to `count`, which are both off the grid. */
static inline int32_t cell_grid_step(const CellGrid *grid, float offset, int32_t count)
{
    return (int32_t)(clamp_float(offset * grid->cells_per_metre, -1, (float)count) + 1) - 1;
}

static inline CellSpan cell_grid_columns(const CellGrid *grid, float low, float high)
{
    return (CellSpan){max_int(cell_grid_step(grid, low - grid->origin.x, grid->width), 0),
                      min_int(cell_grid_step(grid, high - grid->origin.x, grid->width), grid->width - 1)};
}

static inline CellSpan cell_grid_rows(const CellGrid *grid, float low, float high)
{
    return (CellSpan){max_int(cell_grid_step(grid, low - grid->origin.y, grid->height), 0),
                      min_int(cell_grid_step(grid, high - grid->origin.y, grid->height), grid->height - 1)};
}

/* The nearest cell, for a point off the grid. */
static inline int32_t cell_grid_at(const CellGrid *grid, Vec2 point)
{
    const Vec2 at = vec_scale(vec_sub(point, grid->origin), grid->cells_per_metre);
    return (int32_t)clamp_float(at.y, 0, (float)(grid->height - 1)) * grid->width +
           (int32_t)clamp_float(at.x, 0, (float)(grid->width - 1));
}

static inline CellSpan cell_grid_wall_rows(const CellGrid *grid, const Wall *wall)
{
    const Box box = wall_bounds(wall);
    return cell_grid_rows(grid, box.low.y, box.high.y);
}

static inline bool cell_grid_wall_is_slanted(const CellGrid *grid, const Wall *wall)
{
    return fabsf(wall->b.x - wall->a.x) > grid->cell && fabsf(wall->b.y - wall->a.y) > grid->cell;
}

/* The cells of one of those rows that the wall may touch. */
static inline CellSpan cell_grid_wall_columns(const CellGrid *grid, const Wall *wall, int32_t row)
{
    const Vec2 edge = vec_sub(wall->b, wall->a);
    float from = wall->a.x;
    float to = wall->b.x;
    if (cell_grid_wall_is_slanted(grid, wall)) {
        const float top = grid->origin.y + (float)row * grid->cell - wall->a.y;
        from = wall->a.x + edge.x * clamp_float((top - wall->radius) / edge.y, 0, 1);
        to = wall->a.x + edge.x * clamp_float((top + grid->cell + wall->radius) / edge.y, 0, 1);
    }
    return cell_grid_columns(grid, min_float(from, to) - wall->radius, max_float(from, to) + wall->radius);
}

#endif
