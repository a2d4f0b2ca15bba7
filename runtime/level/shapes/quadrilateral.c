#include "level/shapes/quadrilateral.h"

static const float LEAST_DEPTH = 1e-3F; /* m, of a corner from the sides across from it */

Quad quad_make(Vec2 a, Vec2 b, Vec2 c, Vec2 d)
{
    return vec_cross(vec_sub(c, a), vec_sub(d, b)) > 0 ? (Quad){{a, b, c, d}} : (Quad){{a, d, c, b}};
}

Quad quad_shifted(Quad quad, Vec2 shift)
{
    for (int32_t i = 0; i < 4; i++) quad.corners[i] = vec_add(quad.corners[i], shift);
    return quad;
}

Box quad_bounds(const Quad *quad)
{
    Box box = box_around(quad->corners[0], 0);
    for (int32_t i = 1; i < 4; i++) box = box_union(box, box_around(quad->corners[i], 0));
    return box;
}

static float side_depth(const Quad *quad, int32_t side, Vec2 point)
{
    const Vec2 from = quad->corners[side];
    return vec_cross(vec_unit(vec_sub(quad->corners[(side + 1) % 4], from)), vec_sub(point, from));
}

bool quad_is_convex(const Quad *quad)
{
    for (int32_t side = 0; side < 4; side++)
        if (side_depth(quad, side, quad->corners[(side + 2) % 4]) < LEAST_DEPTH) return false;
    return true;
}

float quad_depth(const Quad *quad, Vec2 point)
{
    float depth = INFINITY;
    for (int32_t side = 0; side < 4; side++) depth = min_float(depth, side_depth(quad, side, point));
    return depth;
}

bool quad_clip_line(const Quad *quad, Vec2 from, Vec2 to, float inset, float out_shares[2])
{
    out_shares[0] = 0;
    out_shares[1] = 1;
    for (int32_t side = 0; side < 4; side++) {
        const float first = side_depth(quad, side, from) - inset;
        const float second = side_depth(quad, side, to) - inset;
        if (first <= 0 && second <= 0) return false;
        if (first < 0) out_shares[0] = max_float(out_shares[0], first / (first - second));
        if (second < 0) out_shares[1] = min_float(out_shares[1], first / (first - second));
    }
    return out_shares[0] < out_shares[1];
}
