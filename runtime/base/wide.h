/* Eight floats at a time. A file named *_wide.c is compiled once per back end, and each of them has eight lanes and
 * does the same IEEE operations in the same order, so all give the same bits. Arithmetic uses the C operators. */
#ifndef THRONG_BASE_WIDE_H
#define THRONG_BASE_WIDE_H

#include "base/backend.h"
#include "base/maths.h"

#include <string.h>

typedef float Wide __attribute__((vector_size(32)));
typedef int32_t Mask __attribute__((vector_size(32))); /* each lane all ones or all zeros, or else a whole number */
typedef uint16_t WideHalves __attribute__((vector_size(32)));
typedef uint32_t WideBits __attribute__((vector_size(32)));

#define WIDE_INLINE static inline __attribute__((always_inline))

#if defined(WIDE_AVX2) || defined(WIDE_AVX512)
#include "base/wide_avx.h"
#elif defined(WIDE_NEON)
#include "base/wide_neon.h"
#elif defined(WIDE_SSE2)
#include "base/wide_sse2.h"
#else
#include "base/wide_scalar.h"
#endif

WIDE_INLINE Wide wide(float v) { return (Wide){v, v, v, v, v, v, v, v}; }

WIDE_INLINE Wide wide_load(const float *from)
{
    Wide v;
    memcpy(&v, from, sizeof v);
    return v;
}

WIDE_INLINE Mask wide_load_whole(const int32_t *from)
{
    Mask v;
    memcpy(&v, from, sizeof v);
    return v;
}

WIDE_INLINE Mask wide_whole(int32_t v) { return (Mask){v, v, v, v, v, v, v, v}; }
WIDE_INLINE void wide_store_whole(int32_t *to, Mask v) { memcpy(to, &v, sizeof v); }
WIDE_INLINE void wide_store(float *to, Wide v) { memcpy(to, &v, sizeof v); }
WIDE_INLINE Mask wide_above(Wide a, Wide b) { return wide_below(b, a); }
WIDE_INLINE bool wide_any(Mask m) { return wide_bits(m) != 0; }
WIDE_INLINE Mask wide_mask(uint32_t bits)
{
    return wide_less(wide_whole(0), (Mask){1, 2, 4, 8, 16, 32, 64, 128} & (int32_t)bits);
}
WIDE_INLINE void wide_store_only(Mask m, float *to, Wide v) { wide_store(to, wide_pick(m, v, wide_load(to))); }
/* Exactly zero outside the mask. */
WIDE_INLINE Wide wide_only(Mask m, Wide v) { return (Wide)(m & (Mask)v); }
WIDE_INLINE Wide wide_abs(Wide v) { return (Wide)((Mask)v & INT32_MAX); }
WIDE_INLINE Wide wide_positive(Wide v) { return wide_max(v, wide(0)); }
WIDE_INLINE Wide wide_clamp(Wide v, float low, float high) { return wide_min(wide_max(v, wide(low)), wide(high)); }
WIDE_INLINE Wide wide_length(Wide x, Wide y) { return wide_sqrt(x * x + y * y); }

WIDE_INLINE float wide_most(Wide v)
{
    float most = v[0];
    for (int lane = 1; lane < LANES; lane++) most = max_float(most, v[lane]);
    return most;
}

/* A couple is two signed 16-bit numbers in one lane. These keep the low 16 bits, so a difference may wrap. */
WIDE_INLINE Mask wide_couple(Wide low, Wide high)
{
    const WideBits first = (WideBits) __builtin_convertvector(low, Mask);
    return (Mask)((first & UINT16_MAX) | (WideBits) __builtin_convertvector(high, Mask) << 16U);
}

WIDE_INLINE Mask wide_couple_sub(Mask a, Mask b) { return (Mask)((WideHalves)a - (WideHalves)b); }

/* For an angle within one turn of -pi to pi. */
WIDE_INLINE Wide wide_wrap_angle(Wide angle)
{
    const Wide turn = wide(2 * PI);
    return angle - wide_only(wide_above(angle, wide(PI)), turn) + wide_only(wide_below(angle, wide(-PI)), turn);
}

WIDE_INLINE Wide wide_angle(Wide x, Wide y)
{
    const Wide ax = wide_abs(x);
    const Wide ay = wide_abs(y);
    const Wide t = wide_min(ax, ay) / wide_max(wide_max(ax, ay), wide(1e-30F));
    Wide angle = ARCTANGENT(t, t * t);
    angle = wide_pick(wide_above(ay, ax), PI / 2 - angle, angle);
    angle = wide_pick(wide_below(x, wide(0)), PI - angle, angle);
    return wide_pick(wide_below(y, wide(0)), -angle, angle);
}

#endif
