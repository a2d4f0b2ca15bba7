/* A polygon of many corners is followed in memory by a tree of boxes over runs of its walls, so that a query passes
 * over most of them. */
#ifndef THRONG_SHAPES_PIECE_TREE_H
#define THRONG_SHAPES_PIECE_TREE_H

#include "level/shapes/piece.h"

enum { MOST_CORNERS_WITHOUT_TREE = 32 };

/* The room that it takes, in corners. */
int32_t piece_tree_room(int32_t corner_count);
/* `corners` are the piece's own. */
void piece_tree_build(const Piece *piece, Vec2 *corners);

/* A box that holds the walls nearest to the path. */
Box piece_tree_vicinity(const Piece *piece, Vec2 from, Vec2 to);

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
