/* The AVX2 and AVX-512 back ends. Part of wide.h; wide_scalar.h says what each function does. */
#include <immintrin.h>

#if defined(WIDE_AVX512)
#define WIDE_NAME(name) name##_avx512

WIDE_INLINE Wide wide_pick(Mask m, Wide yes, Wide no) { return (Wide)((m & (Mask)yes) | (~m & (Mask)no)); }

WIDE_INLINE WideInt wide_look_up(const void *table, WideInt index)
{
    const __m256i *halves = table;
    return (Mask)_mm256_permutex2var_epi32(_mm256_loadu_si256(halves), (__m256i)index, _mm256_loadu_si256(halves + 1));
}
#else
#define WIDE_NAME(name) name##_avx2

WIDE_INLINE Wide wide_pick(Mask m, Wide yes, Wide no) { return _mm256_blendv_ps(no, yes, (Wide)m); }

WIDE_INLINE WideInt wide_look_up(const void *table, WideInt index)
{
    const __m256i *halves = table;
    const Wide low = (Wide)_mm256_permutevar8x32_epi32(_mm256_loadu_si256(halves), (__m256i)index);
    const Wide high = (Wide)_mm256_permutevar8x32_epi32(_mm256_loadu_si256(halves + 1), (__m256i)index);
    return (Mask)_mm256_blendv_ps(low, high, (Wide)((WideBits)index << 28U));
}
#endif

WIDE_INLINE Mask wide_below(Wide a, Wide b) { return a < b; }
WIDE_INLINE Mask wide_equal(WideInt a, WideInt b) { return a == b; }
WIDE_INLINE Mask wide_less(WideInt a, WideInt b) { return a < b; }
WIDE_INLINE WideInt wide_min_int(WideInt a, WideInt b) { return (Mask)_mm256_min_epi32((__m256i)a, (__m256i)b); }
WIDE_INLINE WideInt wide_packed16_dot(WideInt a, WideInt b) { return (Mask)_mm256_madd_epi16((__m256i)a, (__m256i)b); }
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return _mm256_min_ps(a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return _mm256_max_ps(a, b); }
WIDE_INLINE Wide wide_sqrt(Wide v) { return _mm256_sqrt_ps(v); }
WIDE_INLINE uint32_t wide_bits(Mask m) { return (uint32_t)_mm256_movemask_ps((Wide)m); }

WIDE_INLINE WideInt wide_load_bytes(const uint8_t *const bytes[WIDE_BLOCKS])
{
    return (WideInt)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)bytes[0]));
}

WIDE_INLINE Wide wide_join_quads(const float *const *rows, int from)
{
    return _mm256_loadu2_m128(rows[4] + from, rows[0] + from);
}

WIDE_INLINE void wide_transpose_quads(Wide v[4])
{
    const Wide ab_low = _mm256_unpacklo_ps(v[0], v[1]);
    const Wide ab_high = _mm256_unpackhi_ps(v[0], v[1]);
    const Wide cd_low = _mm256_unpacklo_ps(v[2], v[3]);
    const Wide cd_high = _mm256_unpackhi_ps(v[2], v[3]);
    v[0] = _mm256_shuffle_ps(ab_low, cd_low, 0x44);
    v[1] = _mm256_shuffle_ps(ab_low, cd_low, 0xEE);
    v[2] = _mm256_shuffle_ps(ab_high, cd_high, 0x44);
    v[3] = _mm256_shuffle_ps(ab_high, cd_high, 0xEE);
}
