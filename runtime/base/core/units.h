/* The interface speaks doubles in the scene's unit. Inside, everything is floats in metres from the level's centre. */
#ifndef THRONG_CORE_UNITS_H
#define THRONG_CORE_UNITS_H

#include "base/core/maths.h"

typedef struct Units {
    double origin_x, origin_y; /* in the scene's unit */
    double meter;
} Units;

static inline float units_length_in(const Units *units, double length) { return (float)(length / units->meter); }
static inline double units_length_out(const Units *units, float metres) { return metres * units->meter; }
static inline double units_x_out(const Units *units, float x) { return units->origin_x + x * units->meter; }
static inline double units_y_out(const Units *units, float y) { return units->origin_y + y * units->meter; }

static inline Vec2 units_point_in(const Units *units, double x, double y)
{
    return vec(units_length_in(units, x - units->origin_x), units_length_in(units, y - units->origin_y));
}

#endif
