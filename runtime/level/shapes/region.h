/* A region is a union of shapes in level coordinates. It never changes, and is shared by reference count. */
#ifndef THRONG_SHAPES_REGION_H
#define THRONG_SHAPES_REGION_H

#include "base/core/error.h"
#include "base/core/memory.h"
#include "base/core/random.h"
#include "base/core/units.h"

typedef struct Region Region;

/* Checks the shapes and copies them. The message begins with the key, as in "shape[2].radius: ...". */
ThrongStatus region_create(Memory *memory, const Units *units, const ThrongShape *shapes, int32_t count, Error *error,
                           Region **out_region);

/* These return NULL when memory runs out. */
Region *region_create_point(Memory *memory, Vec2 point);
Region *region_create_union(Memory *memory, Region *const *parts, int32_t count);

/* How strongly ways to it avoid the crowd; 0 by default. Set it before the region is shared. A union takes the most. */
void region_set_crowd_weight(Region *region, float weight);
float region_crowd_weight(const Region *region);

Region *region_retain(Region *region);
/* NULL is fine. */
void region_release(Region *region);

/* The shapes as region_create was given them. */
const ThrongShape *region_shapes(const Region *region, int32_t *out_count);

/* Both depend on geometry and crowd weight. */
uint64_t region_hash(const Region *region);
bool region_equal(const Region *a, const Region *b);

Box region_bounds(const Region *region);
/* In m²; where shapes overlap, it counts twice. */
float region_area(const Region *region);
bool region_contains(const Region *region, Vec2 point);
/* The point itself when it lies inside. */
Vec2 region_nearest(const Region *region, Vec2 point);
/* Its point that is nearest to the middle of its bounds. */
static inline Vec2 region_middle(const Region *region)
{
    return region_nearest(region, box_center(region_bounds(region)));
}

/* Whether two of its points lie in pieces that a short chain of pieces joins, to judge by their bounds. */
bool region_joins(const Region *region, Vec2 a, Vec2 b);
/* Evenly over its area, or along it when it has none. */
Vec2 region_random_point(const Region *region, Random *random);

#endif
