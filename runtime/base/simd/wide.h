/* A block of eight floats at a time. A file named *_wide.c is compiled once per back end, and each of them does the
 * same IEEE operations in the same order, so all give the same bits. Arithmetic uses the C operators. A kernel that
 * defines WIDE_PAIRED before its includes gets two blocks side by side where registers hold them. It counts in
 * WIDE_LANES, never uses a Mask as a number, and keeps each block's results free of the other's. */
#ifndef THRONG_SIMD_WIDE_H
#define THRONG_SIMD_WIDE_H

#include "base/core/maths.h"
#include "base/simd/backend.h"

#include <string.h>

#if defined(WIDE_AVX512) && defined(WIDE_PAIRED)
#define WIDE_BLOCKS 2
typedef uint16_t Mask;
#else
#define WIDE_BLOCKS 1
typedef int32_t Mask __attribute__((vector_size(32))); /* each lane all ones or all zeros */
#endif

enum { WIDE_LANES = WIDE_BLOCKS * LANES };

typedef float Wide __attribute__((vector_size(32 * WIDE_BLOCKS)));
typedef int32_t WideInt __attribute__((vector_size(32 * WIDE_BLOCKS)));
typedef uint32_t WideBits __attribute__((vector_size(32 * WIDE_BLOCKS)));
typedef uint16_t WideHalves __attribute__((vector_size(32 * WIDE_BLOCKS)));

#define WIDE_INLINE static inline __attribute__((always_inline))

WIDE_INLINE Wide wide(float v) { return v - (Wide){0}; }
WIDE_INLINE WideInt wide_int(int32_t v) { return v + (WideInt){0}; }

/* At any address. Through memcpy, GCC sends some of them by way of the stack, in halves. */
typedef float UnalignedWide __attribute__((vector_size(32 * WIDE_BLOCKS), aligned(4), may_alias));
typedef int32_t UnalignedWideInt __attribute__((vector_size(32 * WIDE_BLOCKS), aligned(4), may_alias));

WIDE_INLINE Wide wide_load(const float *from) { return *(const UnalignedWide *)from; }
WIDE_INLINE WideInt wide_load_int(const int32_t *from) { return *(const UnalignedWideInt *)from; }
WIDE_INLINE void wide_store(float *to, Wide v) { *(UnalignedWide *)to = v; }
WIDE_INLINE void wide_store_int(int32_t *to, WideInt v) { *(UnalignedWideInt *)to = v; }

#if WIDE_BLOCKS == 2
#include "base/simd/wide_paired.h"
#elif defined(WIDE_AVX2) || defined(WIDE_AVX512)
#include "base/simd/wide_avx.h"
#elif defined(WIDE_NEON)
#include "base/simd/wide_neon.h"
#elif defined(WIDE_SSE2)
#include "base/simd/wide_sse2.h"
#else
#include "base/simd/wide_scalar.h"
#endif

#if WIDE_BLOCKS == 1
#include "base/simd/wide_single.h"
#endif

WIDE_INLINE Mask wide_above(Wide a, Wide b) { return wide_below(b, a); }
WIDE_INLINE Mask wide_is_zero(WideInt v) { return wide_equal(v, (WideInt){0}); }
WIDE_INLINE bool wide_any(Mask m) { return wide_bits(m) != 0; }
WIDE_INLINE bool wide_any_bit(WideInt v) { return wide_bits(wide_is_zero(v)) != (1U << (uint32_t)WIDE_LANES) - 1; }
WIDE_INLINE void wide_store_only(Mask m, float *to, Wide v) { wide_store(to, wide_pick(m, v, wide_load(to))); }
WIDE_INLINE WideInt wide_int_only(Mask m, WideInt v) { return (WideInt)wide_only(m, (Wide)v); }
WIDE_INLINE Wide wide_abs(Wide v) { return (Wide)((WideInt)v & INT32_MAX); }
WIDE_INLINE Wide wide_positive(Wide v) { return wide_max(v, wide(0)); }
WIDE_INLINE Wide wide_clamp(Wide v, float low, float high) { return wide_min(wide_max(v, wide(low)), wide(high)); }
WIDE_INLINE Wide wide_length(Wide x, Wide y) { return wide_sqrt(x * x + y * y); }

/* For taking lanes out one by one. They stay in memory, since a load beats an extraction or a gather. */
typedef volatile WideInt WideStored;

/* Each lane's number within its block. */
WIDE_INLINE WideInt wide_lane_numbers(void)
{
    static const int32_t PLACES[PAIR_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    return wide_load_int(PLACES);
}

/* Reads four floats from each row: out[k][n] is rows[n][from + k]. */
WIDE_INLINE void wide_gather_quads(const float *const rows[WIDE_LANES], int from, Wide out[4])
{
    for (int n = 0; n < 4; n++) out[n] = wide_join_quads(rows + n, from);
    wide_transpose_quads(out);
}

/* Reads eight floats from each row: out[k][n] is rows[n][k]. */
WIDE_INLINE void wide_transpose(const float *const rows[WIDE_LANES], Wide out[LANES])
{
    wide_gather_quads(rows, 0, out);
    wide_gather_quads(rows, 4, out + 4);
}

WIDE_INLINE float wide_reduce_max(Wide v)
{
    float most = v[0];
    for (int lane = 1; lane < WIDE_LANES; lane++) most = max_float(most, v[lane]);
    return most;
}

/* Packs two signed 16-bit numbers into each lane. These keep the low 16 bits, so a difference may wrap. */
WIDE_INLINE WideInt wide_pack16(Wide low, Wide high)
{
    const WideBits first = (WideBits) __builtin_convertvector(low, WideInt);
    return (WideInt)((first & UINT16_MAX) | (WideBits) __builtin_convertvector(high, WideInt) << 16U);
}

WIDE_INLINE WideInt wide_packed16_sub(WideInt a, WideInt b) { return (WideInt)((WideHalves)a - (WideHalves)b); }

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
