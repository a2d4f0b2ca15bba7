/* The AVX-512 back end for kernels that can take two blocks side by side. Part of wide.h; wide_scalar.h says what each
 * function does. */
#include <immintrin.h>

#define WIDE_NAME(name) name##_avx512

WIDE_INLINE Mask wide_below(Wide a, Wide b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
WIDE_INLINE Mask wide_less(WideInt a, WideInt b) { return _mm512_cmplt_epi32_mask((__m512i)a, (__m512i)b); }
WIDE_INLINE Mask wide_equal(WideInt a, WideInt b) { return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b); }
WIDE_INLINE Mask wide_mask(uint32_t bits) { return (Mask)bits; }
WIDE_INLINE uint32_t wide_bits(Mask m) { return m; }
WIDE_INLINE Wide wide_only(Mask m, Wide v) { return _mm512_maskz_mov_ps(m, v); }
WIDE_INLINE Wide wide_pick(Mask m, Wide yes, Wide no) { return _mm512_mask_mov_ps(no, m, yes); }
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return _mm512_min_ps(a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return _mm512_max_ps(a, b); }
WIDE_INLINE Wide wide_sqrt(Wide v) { return _mm512_sqrt_ps(v); }
WIDE_INLINE WideInt wide_min_int(WideInt a, WideInt b) { return (WideInt)_mm512_min_epi32((__m512i)a, (__m512i)b); }
WIDE_INLINE WideInt wide_packed16_dot(WideInt a, WideInt b)
{
    return (WideInt)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

WIDE_INLINE Wide wide_join_quads(const float *const *rows, int from)
{
    Wide v = _mm512_castps128_ps512(_mm_loadu_ps(rows[0] + from));
    v = _mm512_insertf32x4(v, _mm_loadu_ps(rows[4] + from), 1);
    v = _mm512_insertf32x4(v, _mm_loadu_ps(rows[8] + from), 2);
    return _mm512_insertf32x4(v, _mm_loadu_ps(rows[12] + from), 3);
}

WIDE_INLINE void wide_transpose_quads(Wide v[4])
{
    const Wide ab_low = _mm512_unpacklo_ps(v[0], v[1]);
    const Wide ab_high = _mm512_unpackhi_ps(v[0], v[1]);
    const Wide cd_low = _mm512_unpacklo_ps(v[2], v[3]);
    const Wide cd_high = _mm512_unpackhi_ps(v[2], v[3]);
    v[0] = _mm512_shuffle_ps(ab_low, cd_low, 0x44);
    v[1] = _mm512_shuffle_ps(ab_low, cd_low, 0xEE);
    v[2] = _mm512_shuffle_ps(ab_high, cd_high, 0x44);
    v[3] = _mm512_shuffle_ps(ab_high, cd_high, 0xEE);
}

WIDE_INLINE Wide wide_load_blocks(const float *column, const int32_t firsts[WIDE_BLOCKS])
{
    const Wide first = _mm512_castps256_ps512(_mm256_loadu_ps(column + firsts[0]));
    return _mm512_insertf32x8(first, _mm256_loadu_ps(column + firsts[1]), 1);
}

WIDE_INLINE void wide_add_to_blocks(float *column, const int32_t firsts[WIDE_BLOCKS], Wide v)
{
    _mm256_storeu_ps(column + firsts[0], _mm256_loadu_ps(column + firsts[0]) + _mm512_castps512_ps256(v));
    _mm256_storeu_ps(column + firsts[1], _mm256_loadu_ps(column + firsts[1]) + _mm512_extractf32x8_ps(v, 1));
}

WIDE_INLINE Wide wide_look_up_blocks(const float *column, const int32_t firsts[WIDE_BLOCKS], WideInt picks)
{
    const WideInt second = {0, 0, 0, 0, 0, 0, 0, 0, 16, 16, 16, 16, 16, 16, 16, 16};
    return _mm512_permutex2var_ps(wide_load(column + firsts[0]), (__m512i)(picks | second),
                                  wide_load(column + firsts[1]));
}

WIDE_INLINE WideInt wide_load_bytes(const uint8_t *const bytes[WIDE_BLOCKS])
{
    return (WideInt)_mm512_cvtepu8_epi32(
        _mm_unpacklo_epi64(_mm_loadl_epi64((const __m128i *)bytes[0]), _mm_loadl_epi64((const __m128i *)bytes[1])));
}

WIDE_INLINE WideInt wide_by_block(const int32_t values[WIDE_BLOCKS])
{
    return (WideInt)_mm512_mask_set1_epi32(_mm512_set1_epi32(values[0]), 0xFF00, values[1]);
}
