/* What regions are made of. One corner makes a disc or a point, two a thin line, and more a polygon. */
#ifndef THRONG_SHAPES_PIECE_H
#define THRONG_SHAPES_PIECE_H

#include "base/core/random.h"
#include "level/shapes/geometry.h"

typedef struct Piece {
    const Vec2 *corners;
    int32_t corner_count;
    float radius;
    float area; /* m² */
    Box bounds;
    bool fills_bounds;
} Piece;

/* The corners are borrowed. Many need their tree built too. */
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
typedef void PieceRunPainter(void *context, int32_t first_cell, int32_t count);
int32_t piece_fill_row(const Piece *piece, const CellGrid *grid, int32_t row, uint8_t *scratch, PieceRunPainter *paint,
                       void *context);

/* ---- The wall tree ---- */

/* A polygon of many corners is followed in memory by a tree of boxes over runs of its walls, so
 * that a query skips most of them. */

enum { MOST_CORNERS_WITHOUT_TREE = 32 };

/* The space that the tree takes, in corners. */
int32_t piece_tree_size(int32_t corner_count);
/* `corners` are the piece's own. */
void piece_tree_build(const Piece *piece, Vec2 *corners);

/* A box that holds the walls nearest to the path. */
Box piece_tree_near_box(const Piece *piece, Vec2 from, Vec2 to);

/* The first wall from `wall` on that may touch the box, or the count of walls. */
int32_t piece_tree_skip(const Piece *piece, Box box, int32_t wall);

static inline int32_t piece_next_wall(const Piece *piece, Box box, int32_t wall)
{
    return piece->corner_count > MOST_CORNERS_WITHOUT_TREE ? piece_tree_skip(piece, box, wall) : wall;
}

/* In order, all that touch the box and some others. */
#define EACH_WALL_NEAR(i, piece, box)                                                                                  \
    for (int32_t i = piece_next_wall(piece, box, 0); (i) < piece_wall_count(piece);                                    \
         (i) = piece_next_wall(piece, box, (i) + 1))

#endif
