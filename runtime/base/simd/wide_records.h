/* For kernels over records of eight words, and over the integers in them. */
#ifndef THRONG_SIMD_WIDE_RECORDS_H
#define THRONG_SIMD_WIDE_RECORDS_H

#include "base/simd/wide.h"

#include <stddef.h>

/* Which of a record's columns holds that member. */
#define WORD(Type, member) (offsetof(Type, member) / sizeof(float))

/* Turns records that lie in a row into columns. With fewer than eight, the lanes past the last repeat it. */
WIDE_INLINE void wide_load_records(const float *first, int32_t count, Wide out[LANES])
{
    const float *rows[LANES];
    if (count >= LANES) {
        for (int32_t n = 0; n < LANES; n++) rows[n] = first + (ptrdiff_t)n * LANES;
        wide_transpose(rows, out);
    } else {
        for (int32_t n = 0; n < LANES; n++) rows[n] = first + (ptrdiff_t)min_int(n, count - 1) * LANES;
        wide_transpose(rows, out);
    }
}

/* Turns columns back into records. */
WIDE_INLINE void wide_make_records(const Wide columns[LANES], Wide out[LANES])
{
    const float *rows[LANES];
    for (int32_t k = 0; k < LANES; k++) rows[k] = (const float *)&columns[k];
    wide_transpose(rows, out);
}

WIDE_INLINE Wide wide_from_int(Mask v) { return __builtin_convertvector(v, Wide); }
/* Rounds toward zero. */
WIDE_INLINE Mask wide_to_int(Wide v) { return __builtin_convertvector(v, Mask); }

WIDE_INLINE Wide wide_bit_field(WideBits word, uint32_t first, uint32_t count)
{
    return wide_from_int((Mask)(word >> first & ((1U << count) - 1)));
}

WIDE_INLINE WideBits wide_hash(WideBits key)
{
    WideBits bits = key * 0x9E3779B1U;
    bits = (bits ^ bits >> 15U) * 0x85EBCA77U;
    bits = (bits ^ bits >> 13U) * 0xC2B2AE3DU;
    return bits ^ bits >> 16U;
}

/* From 0 up to, but not including, 1. */
WIDE_INLINE Wide wide_random(WideBits key) { return wide_bit_field(wide_hash(key), 8, 24) * 0x1p-24F; }

#endif
