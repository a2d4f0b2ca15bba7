#include "base/core/maths.h"

Vec2 vec_from_angle(float angle)
{
    /* Taylor series about the nearest quarter turn. */
    const float wrapped = angle_wrap(angle);
    const float quarters = floorf(wrapped * (2 / PI) + 0.5F);
    const float a = wrapped - quarters * (PI / 2);
    const float a2 = a * a;
    const float sine = a * (1 + a2 * (-1.0F / 6 + a2 * (1.0F / 120 - a2 / 5040)));
    const float cosine = 1 + a2 * (-0.5F + a2 * (1.0F / 24 + a2 * (-1.0F / 720 + a2 / 40320)));
    switch ((uint32_t)(int32_t)quarters & 3U) {
    case 0: return vec(cosine, sine);
    case 1: return vec(-sine, cosine);
    case 2: return vec(-cosine, -sine);
    default: return vec(sine, -cosine);
    }
}

float vec_angle(Vec2 a)
{
    const float x = fabsf(a.x);
    const float y = fabsf(a.y);
    const float t = min_float(x, y) / max_float(max_float(x, y), 1e-30F);
    float angle = ARCTANGENT(t, t * t);
    if (y > x) angle = PI / 2 - angle;
    if (a.x < 0) angle = PI - angle;
    return a.y < 0 ? -angle : angle;
}
