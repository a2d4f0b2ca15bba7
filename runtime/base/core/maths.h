/* Vectors, boxes and trigonometry that give the same bits on every processor. Of libm the simulation may use only
 * what IEEE 754 rounds exactly: sqrtf, fabsf, floorf and ceilf. */
#ifndef THRONG_CORE_MATHS_H
#define THRONG_CORE_MATHS_H

#include "throng.h"

#include <math.h>

#define PI 3.14159265F
#define TICK_SECONDS (1.0F / THRONG_TICKS_PER_SECOND)

typedef struct Vec2 {
    float x, y;
} Vec2;

typedef struct Box {
    Vec2 low, high;
} Box;

static inline float min_float(float a, float b) { return a < b ? a : b; }
static inline float max_float(float a, float b) { return a > b ? a : b; }
static inline float clamp_float(float v, float low, float high) { return min_float(max_float(v, low), high); }
static inline int32_t min_int(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t max_int(int32_t a, int32_t b) { return a > b ? a : b; }
static inline int32_t clamp_int(int32_t v, int32_t low, int32_t high) { return min_int(max_int(v, low), high); }

static inline Vec2 vec(float x, float y) { return (Vec2){x, y}; }
static inline Vec2 vec_add(Vec2 a, Vec2 b) { return vec(a.x + b.x, a.y + b.y); }
static inline Vec2 vec_sub(Vec2 a, Vec2 b) { return vec(a.x - b.x, a.y - b.y); }
static inline Vec2 vec_scale(Vec2 a, float s) { return vec(a.x * s, a.y * s); }
static inline Vec2 vec_along(Vec2 from, Vec2 step, float s) { return vec_add(from, vec_scale(step, s)); }
static inline Vec2 vec_lerp(Vec2 a, Vec2 b, float t) { return vec_along(a, vec_sub(b, a), t); }
static inline float vec_dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
/* Positive when b points to the right of a, as y runs down. */
static inline float vec_cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
static inline Vec2 vec_right(Vec2 a) { return vec(-a.y, a.x); }
static inline float vec_length(Vec2 a) { return sqrtf(vec_dot(a, a)); }
static inline float vec_distance(Vec2 a, Vec2 b) { return vec_length(vec_sub(a, b)); }
static inline bool vec_is_zero(Vec2 a) { return a.x == 0 && a.y == 0; }

/* By the angle of a unit vector. So x and y of `a` also mean forward and right of that heading. */
static inline Vec2 vec_turn(Vec2 a, Vec2 turn) { return vec_along(vec_scale(turn, a.x), vec_right(turn), a.y); }

static inline float vec_distance_squared(Vec2 a, Vec2 b)
{
    const Vec2 offset = vec_sub(a, b);
    return vec_dot(offset, offset);
}

/* Zero stays zero. */
static inline Vec2 vec_unit(Vec2 a)
{
    const float length = vec_length(a);
    return length > 1e-12F ? vec_scale(a, 1 / length) : vec(0, 0);
}

static inline Vec2 vec_limit(Vec2 a, float most)
{
    const float length = vec_length(a);
    return length > most ? vec_scale(a, most / length) : a;
}

static inline Box box_grow(Box box, float margin)
{
    return (Box){{box.low.x - margin, box.low.y - margin}, {box.high.x + margin, box.high.y + margin}};
}

static inline Box box_around(Vec2 center, float reach) { return box_grow((Box){center, center}, reach); }
static inline Vec2 box_center(Box box) { return vec_lerp(box.low, box.high, 0.5F); }

static inline Box box_union(Box a, Box b)
{
    return (Box){{min_float(a.low.x, b.low.x), min_float(a.low.y, b.low.y)},
                 {max_float(a.high.x, b.high.x), max_float(a.high.y, b.high.y)}};
}

static inline Box box_shifted(Box box, Vec2 shift) { return (Box){vec_add(box.low, shift), vec_add(box.high, shift)}; }
static inline bool box_equal(Box a, Box b)
{
    return a.low.x == b.low.x && a.low.y == b.low.y && a.high.x == b.high.x && a.high.y == b.high.y;
}

static inline bool box_is_empty(Box box) { return box.low.x > box.high.x || box.low.y > box.high.y; }

/* Empty when they do not meet. */
static inline Box box_common(Box a, Box b)
{
    return (Box){{max_float(a.low.x, b.low.x), max_float(a.low.y, b.low.y)},
                 {min_float(a.high.x, b.high.x), min_float(a.high.y, b.high.y)}};
}

static inline Vec2 box_clamp(Box box, Vec2 p)
{
    return vec(clamp_float(p.x, box.low.x, box.high.x), clamp_float(p.y, box.low.y, box.high.y));
}

static inline bool box_contains(Box box, Vec2 p)
{
    return p.x >= box.low.x && p.x <= box.high.x && p.y >= box.low.y && p.y <= box.high.y;
}

static inline bool box_overlaps(Box a, Box b)
{
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}

/* Into -pi to pi. */
static inline float angle_wrap(float angle) { return angle - 2 * PI * floorf(angle * (0.5F / PI) + 0.5F); }

/* atan(t) for t from 0 to 1, within 2e-5; a macro so that wide floats can share it. */
#define ARCTANGENT(t, t2)                                                                                              \
    ((t) * (0.999866F + (t2) * (-0.3302995F + (t2) * (0.180141F + (t2) * (-0.085133F + (t2)*0.0208351F)))))

/* Cosine and sine, within 1e-6. */
Vec2 vec_from_angle(float angle);

/* 0 for the zero vector. */
float vec_angle(Vec2 a);

/* The whole number of ticks nearest to that time, capped at about a year. */
static inline int32_t ticks_from_seconds(double seconds)
{
    const double ticks = seconds * THRONG_TICKS_PER_SECOND + 0.5;
    return ticks < 1e9 ? (int32_t)ticks : 1000000000;
}

#endif
