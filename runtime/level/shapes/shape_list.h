/* Gathers shapes for a new region. */
#ifndef THRONG_SHAPES_SHAPE_LIST_H
#define THRONG_SHAPES_SHAPE_LIST_H

#include "level/shapes/region.h"
#include "level/shapes/region_pieces.h"

#define THINNEST_SHAPE 1e-3F /* m */

/* Points are given in metres, and `shift` is added to them. */
typedef struct ShapeList {
    Memory *memory;
    const Units *units;
    Vec2 shift;
    ARRAY(ThrongShape) shapes;
    ARRAY(double) coordinates;
    bool failed; /* memory has run out */
} ShapeList;

/* A line has no width. What is too small to be a shape is left out. */
void shape_list_add_line(ShapeList *list, Vec2 from, Vec2 to);
void shape_list_add_polygon(ShapeList *list, const Vec2 *corners, int32_t count);
void shape_list_add_piece(ShapeList *list, const Piece *piece);
/* One of the interface's, in the scene's unit. */
void shape_list_add_shape(ShapeList *list, const ThrongShape *shape);
/* Frees the list. The region is NULL if it was empty. */
ThrongStatus shape_list_finish(ShapeList *list, Error *error, Region **out_region);

#endif
