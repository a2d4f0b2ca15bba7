/* The SSE2 back end: two registers to a Wide. Part of wide.h; wide_scalar.h says what each function does. */
#include <emmintrin.h>

#define WIDE_NAME(name) name##_sse2

typedef union Sse2Halves {
    Wide whole;
    __m128 half[2];
} Sse2Halves;

WIDE_INLINE __m128 low_half(Wide v) { return (Sse2Halves){v}.half[0]; }
WIDE_INLINE __m128 high_half(Wide v) { return (Sse2Halves){v}.half[1]; }
WIDE_INLINE Wide join_halves(__m128 low, __m128 high) { return (Sse2Halves){.half = {low, high}}.whole; }

#define ON_HALVES(operation, a, b)                                                                                     \
    join_halves(operation(low_half(a), low_half(b)), operation(high_half(a), high_half(b)))

WIDE_INLINE Mask wide_below(Wide a, Wide b) { return (Mask)ON_HALVES(_mm_cmplt_ps, a, b); }
WIDE_INLINE __m128 half_less(__m128 a, __m128 b) { return (__m128)_mm_cmplt_epi32((__m128i)a, (__m128i)b); }
WIDE_INLINE __m128 half_dot(__m128 a, __m128 b) { return (__m128)_mm_madd_epi16((__m128i)a, (__m128i)b); }
WIDE_INLINE __m128 half_equal(__m128 a, __m128 b) { return (__m128)_mm_cmpeq_epi32((__m128i)a, (__m128i)b); }
WIDE_INLINE Mask wide_equal(WideInt a, WideInt b) { return (Mask)ON_HALVES(half_equal, (Wide)a, (Wide)b); }
WIDE_INLINE Mask wide_less(WideInt a, WideInt b) { return (Mask)ON_HALVES(half_less, (Wide)a, (Wide)b); }
WIDE_INLINE WideInt wide_min_int(WideInt a, WideInt b) { return b ^ (wide_less(a, b) & (a ^ b)); }
WIDE_INLINE WideInt wide_packed16_dot(WideInt a, WideInt b) { return (Mask)ON_HALVES(half_dot, (Wide)a, (Wide)b); }
WIDE_INLINE Wide wide_pick(Mask m, Wide yes, Wide no) { return (Wide)((m & (Mask)yes) | (~m & (Mask)no)); }
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return ON_HALVES(_mm_min_ps, a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return ON_HALVES(_mm_max_ps, a, b); }
WIDE_INLINE Wide wide_sqrt(Wide v) { return join_halves(_mm_sqrt_ps(low_half(v)), _mm_sqrt_ps(high_half(v))); }

WIDE_INLINE uint32_t wide_bits(Mask m)
{
    return (uint32_t)_mm_movemask_ps(low_half((Wide)m)) | (uint32_t)_mm_movemask_ps(high_half((Wide)m)) << 4U;
}

WIDE_INLINE WideInt wide_look_up(const void *table, WideInt index)
{
    typedef int32_t Word __attribute__((may_alias));
    const Word *words = table;
    return (Mask){words[index[0]], words[index[1]], words[index[2]], words[index[3]],
                  words[index[4]], words[index[5]], words[index[6]], words[index[7]]};
}

WIDE_INLINE WideInt wide_load_bytes(const uint8_t *const bytes[WIDE_BLOCKS])
{
    const __m128i zero = _mm_setzero_si128();
    const __m128i words = _mm_unpacklo_epi8(_mm_loadl_epi64((const __m128i *)bytes[0]), zero);
    return (WideInt)join_halves((__m128)_mm_unpacklo_epi16(words, zero), (__m128)_mm_unpackhi_epi16(words, zero));
}

WIDE_INLINE Wide wide_join_quads(const float *const *rows, int from)
{
    return join_halves(_mm_loadu_ps(rows[0] + from), _mm_loadu_ps(rows[4] + from));
}

WIDE_INLINE void wide_transpose_quads(Wide v[4])
{
    const Wide ab_low = ON_HALVES(_mm_unpacklo_ps, v[0], v[1]);
    const Wide ab_high = ON_HALVES(_mm_unpackhi_ps, v[0], v[1]);
    const Wide cd_low = ON_HALVES(_mm_unpacklo_ps, v[2], v[3]);
    const Wide cd_high = ON_HALVES(_mm_unpackhi_ps, v[2], v[3]);
    v[0] = ON_HALVES(_mm_movelh_ps, ab_low, cd_low);
    v[1] = ON_HALVES(_mm_movehl_ps, cd_low, ab_low);
    v[2] = ON_HALVES(_mm_movelh_ps, ab_high, cd_high);
    v[3] = ON_HALVES(_mm_movehl_ps, cd_high, ab_high);
}
