/* From the interface's shapes to pieces. */
#ifndef THRONG_SHAPES_SHAPES_H
#define THRONG_SHAPES_SHAPES_H

#include "base/core/error.h"
#include "base/core/units.h"
#include "level/shapes/piece.h"

/* Pieces, and the corners that they point into. */
typedef struct PieceList {
    Piece *pieces;
    Vec2 *corners;
    int64_t piece_count, corner_count;
} PieceList;

/* Checks the shape's numbers, and adds the most room that it can need to the counts in `sizes`. Messages here begin
 * with what follows the shape's own key, as in ".radius: ...". */
ThrongStatus shape_measure(const ThrongShape *shape, const Units *units, Error *error, PieceList *sizes);

/* Checks a measured shape's outline, and appends its pieces. */
ThrongStatus shape_add_pieces(const ThrongShape *shape, const Units *units, Error *error, PieceList *list);

static inline bool shape_has_points(const ThrongShape *shape)
{
    return shape->type == THRONG_SHAPE_POLYGON || shape->type == THRONG_SHAPE_LINE;
}

/* Copies the corners. */
void piece_list_add(PieceList *list, const Vec2 *corners, int32_t count, float radius);

#endif
