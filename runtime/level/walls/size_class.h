/* Bodies of nearly one size share their fields and tiles, so both agree on which gaps are open to them. */
#ifndef THRONG_WALLS_SIZE_CLASS_H
#define THRONG_WALLS_SIZE_CLASS_H

#include "base/core/maths.h"

/* The radius of the size class that holds the body: never smaller, and up to 1 m never 3 cm larger. */
static inline float size_class_radius(float radius)
{
    /* Steps of 3 cm through 0.25 and 1 put every multiple of 5 cm within 2 cm of its class. */
    const float step = radius <= 1 ? 0.03F : 0.05F;
    return 1 + step * ceilf((radius - 1) / step - 0.005F);
}

#endif
