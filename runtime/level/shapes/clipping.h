/* Boolean operations on polygons, by a sweep that cuts the result into trapezoids. */
#ifndef THRONG_SHAPES_CLIPPING_H
#define THRONG_SHAPES_CLIPPING_H

#include "level/shapes/region.h"
#include "level/shapes/region_pieces.h"

/* Shapes for a new region. Points are given in metres, and `shift` is added to them. */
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
void shape_list_add_piece(ShapeList *list, const Piece *piece);
/* One of the interface's, in the scene's unit. */
void shape_list_add_shape(ShapeList *list, const ThrongShape *shape);
/* Frees the list. The region is NULL if it was empty. */
ThrongStatus shape_list_finish(ShapeList *list, Error *error, Region **out_region);

typedef struct ClipEdge {
    double x, top, bottom, slope; /* x is at the top */
    int32_t layer, winding;
    int32_t right;    /* of the trapezoid that it is the left side of, or -1 */
    double right_top; /* and where that began */
    bool goes_on;
} ClipEdge;

enum { CLIP_LAYERS = 4 };

/* Each layer is the union of what is added to it. All zeros but for the list is an empty one. */
typedef struct Clipper {
    ShapeList *out;
    uint32_t even_odd; /* a bit for each layer in which a polygon inside another is a hole */
    ARRAY(ClipEdge) edges;
} Clipper;

void clipper_add_polygon(Clipper *clipper, int32_t layer, const Vec2 *corners, int32_t count);
void clipper_add_box(Clipper *clipper, int32_t layer, Box box);
/* A disc becomes a polygon, and what has no area is left out. */
void clipper_add_piece(Clipper *clipper, int32_t layer, const Piece *piece);

/* Given a bit for each layer that covers a point, says whether the result does. It must not cover what none does. */
typedef bool ClipRule(uint32_t layers);
/* Adds the result to the list, and leaves the clipper empty. */
void clipper_run(Clipper *clipper, ClipRule *rule);

/* A convex quadrilateral, clockwise. */
typedef struct Quad {
    Vec2 corners[4];
} Quad;

/* From corners that go round either way. */
Quad quad_make(Vec2 a, Vec2 b, Vec2 c, Vec2 d);
Quad quad_shifted(Quad quad, Vec2 shift);
Box quad_bounds(const Quad *quad);
bool quad_is_convex(const Quad *quad);
/* How far the point lies inside the nearest side; negative outside. */
float quad_depth(const Quad *quad, Vec2 point);
/* The shares of the line between which it is deeper inside than `inset`. False if it never is. */
bool quad_clip_line(const Quad *quad, Vec2 from, Vec2 to, float inset, float out_shares[2]);

static inline Quad quad_of_box(Box box)
{
    return (Quad){{box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}}};
}

#endif
