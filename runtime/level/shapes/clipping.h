/* Boolean operations on polygons, by a sweep that cuts the result into trapezoids. */
#ifndef THRONG_SHAPES_CLIPPING_H
#define THRONG_SHAPES_CLIPPING_H

#include "level/shapes/shape_list.h"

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

#endif
