#include "crowd/floors/across_seams.h"

float floors_distance(const Floors *floors, Vec2 a, Vec2 b)
{
    if (floors_on_one_surface(floors, a, b)) return vec_distance(a, b);
    const Location from = floors_locate(floors, a);
    const Location to = floors_locate(floors, b);
    return vec_distance(from.real, to.real) + fabsf(from.z - to.z);
}

/* Where the shortest way between two points, in the seam's coordinates, touches it. */
static Vec2 point_over(const Seam *seam, Vec2 from, Vec2 to)
{
    const float before = fabsf(vec_dot(vec_sub(from, seam->a), seam->onward));
    const float beyond = fabsf(vec_dot(vec_sub(to, seam->a), seam->onward));
    const Vec2 point = vec_lerp(from, to, before > 0 ? before / (before + beyond) : 0);
    const Vec2 along = vec_sub(seam->b, seam->a);
    /* Its ends lie in walls. */
    return vec_along(seam->a, along,
                     clamp_float(vec_dot(vec_sub(point, seam->a), along) / vec_dot(along, along), 0.05F, 0.95F));
}

SeamWay floors_seam_way(const Floors *floors, Vec2 from, Vec2 to)
{
    SeamWay best = {.length = INFINITY};
    if (!floors) return best;
    const Surface *own = floors_surface(floors, floors_surface_at(floors, from));
    const int32_t other = floors_surface_at(floors, to);
    for (int32_t i = own->first_seam; i < own->first_seam + own->seam_count; i++) {
        const Seam *seam = &floors->seams.items[i];
        if (seam->other != other) continue;
        const Vec2 end = vec_sub(to, seam->shift);
        const Vec2 over = point_over(seam, from, end);
        const float length = vec_distance(from, over) + vec_distance(over, end);
        if (length < best.length) best = (SeamWay){seam, over, length};
    }
    return best;
}

Vec2 floors_carry_over(const Floors *floors, Vec2 viewer, Vec2 point)
{
    if (floors_on_one_surface(floors, viewer, point)) return point;
    const Surface *own = floors_surface(floors, floors_surface_at(floors, viewer));
    const int32_t other = floors_surface_at(floors, point);
    for (int32_t i = own->first_seam; i < own->first_seam + own->seam_count; i++) {
        const Seam *seam = &floors->seams.items[i];
        const Vec2 here = vec_sub(point, seam->shift);
        if (seam->other == other &&
            (quad_depth(&seam->apron, here) >= 0 || quad_depth(&floors->seams.items[seam->twin].apron, point) >= 0))
            return here;
    }
    return point;
}
