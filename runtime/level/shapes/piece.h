/* What regions are made of. One corner makes a disc or a point, two a thin line, and more a polygon. */
#ifndef THRONG_SHAPES_PIECE_H
#define THRONG_SHAPES_PIECE_H

#include "level/shapes/geometry.h"
#include "level/shapes/region.h"

typedef struct Piece {
    const Vec2 *corners;
    int32_t corner_count;
    float radius;
    float area; /* m² */
    Box bounds;
    bool fills_bounds;
} Piece;

const Piece *region_pieces(const Region *region, int32_t *out_count);

/* The corners are borrowed. Many need their tree built too: see piece_tree.h. */
Piece piece_make(const Vec2 *corners, int32_t corner_count, float radius);

static inline int32_t piece_wall_count(const Piece *piece)
{
    return piece->corner_count == 2 ? 1 : piece->corner_count;
}

/* From that corner to the next. */
static inline Wall piece_wall(const Piece *piece, int32_t corner)
{
    return (Wall){piece->corners[corner], piece->corners[corner + 1 < piece->corner_count ? corner + 1 : 0],
                  piece->radius};
}

float piece_perimeter(const Piece *piece);
bool piece_contains(const Piece *piece, Vec2 point);
/* The point itself when it lies inside. */
Vec2 piece_nearest(const Piece *piece, Vec2 point);
/* How near the path comes to the outline, from either side. */
float piece_outline_distance(const Piece *piece, Vec2 from, Vec2 to);
Vec2 piece_random_point(const Piece *piece, Random *random);

/* Calls `paint` for each run of cells in the row whose centres lie inside. `scratch` is a row of zeros, and stays one.
 * Returns the work done, in the units of work.h. */
typedef void RunPainter(void *context, int32_t first_cell, int32_t count);
int32_t piece_fill_row(const Piece *piece, const CellGrid *grid, int32_t row, uint8_t *scratch, RunPainter *paint,
                       void *context);

#endif
