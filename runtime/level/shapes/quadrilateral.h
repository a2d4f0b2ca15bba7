/* Convex quadrilaterals, such as the footprint of a flight of stairs. */
#ifndef THRONG_SHAPES_QUADRILATERAL_H
#define THRONG_SHAPES_QUADRILATERAL_H

#include "base/core/maths.h"

/* Clockwise. */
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
