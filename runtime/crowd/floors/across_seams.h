/* How two points of the plane stand to each other when they may lie on different surfaces. Each function takes NULL,
 * for a flat level. */
#ifndef THRONG_FLOORS_ACROSS_SEAMS_H
#define THRONG_FLOORS_ACROSS_SEAMS_H

#include "crowd/floors/floors.h"

/* That of the slot which holds the point; on a flat level, one that holds everything. */
static inline Box floors_slot_box(const Floors *floors, Vec2 point)
{
    return floors ? floors_surface(floors, floors_surface_at(floors, point))->slot.box
                  : (Box){{-INFINITY, -INFINITY}, {INFINITY, INFINITY}};
}

#define LEAST_SLOT_MARGIN 4.0F /* m from anybody to the edge of their slot */

/* For a level that has floors: nobody of another surface is nearer to the point than this. */
static inline float floors_room_around(const Floors *floors, Vec2 point)
{
    const Box box = floors_slot_box(floors, point);
    return LEAST_SLOT_MARGIN + min_float(min_float(point.x - box.low.x, box.high.x - point.x),
                                         min_float(point.y - box.low.y, box.high.y - point.y));
}

/* From the coordinates of the point's surface to those of the viewer's. */
static inline Vec2 floors_shift_to(const Floors *floors, Vec2 viewer, Vec2 point)
{
    if (!floors) return vec(0, 0);
    return vec_sub(surface_shift(floors, floors_surface_at(floors, viewer)),
                   surface_shift(floors, floors_surface_at(floors, point)));
}

/* Where it lies as seen from above, in the viewer's coordinates. That may be outside the viewer's slot, so the result
 * gives a direction and a distance, and is no place to keep. */
static inline Vec2 floors_seen_from(const Floors *floors, Vec2 viewer, Vec2 point)
{
    return floors ? vec_add(point, floors_shift_to(floors, viewer, point)) : point;
}

/* Likewise, the region's point that is nearest to one in the viewer's coordinates. The region lies on one surface. */
static inline Vec2 region_nearest_seen_from(const Floors *floors, const Region *region, Vec2 viewer, Vec2 point)
{
    if (!floors) return region_nearest(region, point);
    const Vec2 shift = floors_shift_to(floors, viewer, box_center(region_bounds(region)));
    const Vec2 there = vec_sub(point, shift);
    return vec_add(point, vec_sub(region_nearest(region, there), there));
}

/* As seen from above; between two surfaces, plus the difference in height. */
float floors_distance(const Floors *floors, Vec2 a, Vec2 b);

/* The shortest way between points on two surfaces that goes over just one seam, whatever walls are in it. */
typedef struct SeamWay {
    const Seam *seam; /* on the side that it starts from; NULL if no seam joins the two */
    Vec2 over;        /* likewise */
    float length;     /* infinite without a seam */
} SeamWay;

SeamWay floors_seam_way(const Floors *floors, Vec2 from, Vec2 to);

/* The length of that, or on one surface their distance. */
static inline float floors_way_length(const Floors *floors, Vec2 from, Vec2 to)
{
    return floors_on_one_surface(floors, from, to) ? vec_distance(from, to) : floors_seam_way(floors, from, to).length;
}

/* Ground by a seam lies in two slots. Such a point is given in the viewer's, and any other as it is. */
Vec2 floors_carry_over(const Floors *floors, Vec2 viewer, Vec2 point);

#endif
