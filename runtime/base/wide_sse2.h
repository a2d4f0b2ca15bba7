/* The SSE2 back end: two registers to a Wide. Part of wide.h; wide_scalar.h says what each function does. */
#include <emmintrin.h>

#define WIDE_NAME(name) name##_sse2

typedef union Halves {
    Wide whole;
    __m128 half[2];
} Halves;

WIDE_INLINE __m128 low_half(Wide v) { return (Halves){v}.half[0]; }
WIDE_INLINE __m128 high_half(Wide v) { return (Halves){v}.half[1]; }
WIDE_INLINE Wide join_halves(__m128 low, __m128 high) { return (Halves){.half = {low, high}}.whole; }

#define ON_HALVES(operation, a, b)                                                                                     \
    join_halves(operation(low_half(a), low_half(b)), operation(high_half(a), high_half(b)))

WIDE_INLINE Mask wide_below(Wide a, Wide b) { return (Mask)ON_HALVES(_mm_cmplt_ps, a, b); }
WIDE_INLINE __m128 half_less(__m128 a, __m128 b) { return (__m128)_mm_cmplt_epi32((__m128i)a, (__m128i)b); }
WIDE_INLINE __m128 half_dot(__m128 a, __m128 b) { return (__m128)_mm_madd_epi16((__m128i)a, (__m128i)b); }
WIDE_INLINE __m128 half_equal(__m128 a, __m128 b) { return (__m128)_mm_cmpeq_epi32((__m128i)a, (__m128i)b); }
WIDE_INLINE Mask wide_none(Mask v) { return (Mask)ON_HALVES(half_equal, (Wide)v, (Wide){0}); }
WIDE_INLINE Mask wide_less(Mask a, Mask b) { return (Mask)ON_HALVES(half_less, (Wide)a, (Wide)b); }
WIDE_INLINE Mask wide_least(Mask a, Mask b) { return b ^ (wide_less(a, b) & (a ^ b)); }
WIDE_INLINE Mask wide_couple_dot(Mask a, Mask b) { return (Mask)ON_HALVES(half_dot, (Wide)a, (Wide)b); }
WIDE_INLINE Wide wide_pick(Mask m, Wide yes, Wide no) { return (Wide)((m & (Mask)yes) | (~m & (Mask)no)); }
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return ON_HALVES(_mm_min_ps, a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return ON_HALVES(_mm_max_ps, a, b); }
WIDE_INLINE Wide wide_sqrt(Wide v) { return join_halves(_mm_sqrt_ps(low_half(v)), _mm_sqrt_ps(high_half(v))); }

WIDE_INLINE uint32_t wide_bits(Mask m)
{
    return (uint32_t)_mm_movemask_ps(low_half((Wide)m)) | (uint32_t)_mm_movemask_ps(high_half((Wide)m)) << 4U;
}

WIDE_INLINE Mask wide_look_up(const void *table, Mask index)
{
    typedef int32_t Word __attribute__((may_alias));
    const Word *words = table;
    return (Mask){words[index[0]], words[index[1]], words[index[2]], words[index[3]],
                  words[index[4]], words[index[5]], words[index[6]], words[index[7]]};
}

WIDE_INLINE void wide_transpose(const float *const rows[LANES], Wide out[LANES])
{
    for (int k = 0; k < LANES; k += 4) {
        __m128 quads[LANES];
        for (int n = 0; n < LANES; n++) quads[n] = _mm_loadu_ps(rows[n] + k);
        _MM_TRANSPOSE4_PS(quads[0], quads[1], quads[2], quads[3]);
        _MM_TRANSPOSE4_PS(quads[4], quads[5], quads[6], quads[7]);
        for (int n = 0; n < 4; n++) out[k + n] = join_halves(quads[n], quads[4 + n]);
    }
}
