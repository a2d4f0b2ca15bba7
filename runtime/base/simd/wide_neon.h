/* The NEON back end: two registers to a Wide. Part of wide.h; wide_scalar.h says what each function does. */
#include <arm_neon.h>

#define WIDE_NAME(name) name##_neon

typedef union NeonHalves {
    Wide whole;
    float32x4_t half[2];
} NeonHalves;

WIDE_INLINE float32x4_t low_half(Wide v) { return (NeonHalves){v}.half[0]; }
WIDE_INLINE float32x4_t high_half(Wide v) { return (NeonHalves){v}.half[1]; }
WIDE_INLINE Wide join_halves(float32x4_t low, float32x4_t high) { return (NeonHalves){.half = {low, high}}.whole; }

#define ON_HALVES(operation, Half, a, b)                                                                               \
    join_halves((float32x4_t)operation((Half)low_half((Wide)(a)), (Half)low_half((Wide)(b))),                          \
                (float32x4_t)operation((Half)high_half((Wide)(a)), (Half)high_half((Wide)(b))))

WIDE_INLINE int32x4_t half_dot(int16x8_t a, int16x8_t b)
{
    return vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}

WIDE_INLINE Mask wide_below(Wide a, Wide b) { return (Mask)ON_HALVES(vcltq_f32, float32x4_t, a, b); }
WIDE_INLINE Mask wide_equal(WideInt a, WideInt b) { return (Mask)ON_HALVES(vceqq_s32, int32x4_t, a, b); }
WIDE_INLINE Mask wide_less(WideInt a, WideInt b) { return (Mask)ON_HALVES(vcltq_s32, int32x4_t, a, b); }
WIDE_INLINE WideInt wide_min_int(WideInt a, WideInt b) { return (Mask)ON_HALVES(vminq_s32, int32x4_t, a, b); }
WIDE_INLINE WideInt wide_packed16_dot(WideInt a, WideInt b) { return (Mask)ON_HALVES(half_dot, int16x8_t, a, b); }
WIDE_INLINE Wide wide_pick(Mask m, Wide yes, Wide no) { return (Wide)((m & (Mask)yes) | (~m & (Mask)no)); }
/* NEON's own minimum and maximum order the signed zeros, which x86's do not. */
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return wide_pick(wide_below(a, b), a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return wide_pick(wide_below(b, a), a, b); }
WIDE_INLINE Wide wide_sqrt(Wide v) { return join_halves(vsqrtq_f32(low_half(v)), vsqrtq_f32(high_half(v))); }

WIDE_INLINE uint32_t wide_bits(Mask m)
{
    const Wide bits = (Wide)((m >> 31) & (Mask){1, 2, 4, 8, 16, 32, 64, 128});
    return vaddvq_u32((uint32x4_t)low_half(bits) | (uint32x4_t)high_half(bits));
}

WIDE_INLINE WideInt wide_look_up(const void *table, WideInt index)
{
    const uint8x16x4_t bytes = vld1q_u8_x4(table);
    const Wide places = (Wide)(index * 0x04040404 + 0x03020100);
    return (Mask)join_halves((float32x4_t)vqtbl4q_u8(bytes, (uint8x16_t)low_half(places)),
                             (float32x4_t)vqtbl4q_u8(bytes, (uint8x16_t)high_half(places)));
}

WIDE_INLINE WideInt wide_load_bytes(const uint8_t *const bytes[WIDE_BLOCKS])
{
    const uint16x8_t words = vmovl_u8(vld1_u8(bytes[0]));
    return (WideInt)join_halves((float32x4_t)vmovl_u16(vget_low_u16(words)), (float32x4_t)vmovl_high_u16(words));
}

WIDE_INLINE Wide wide_join_quads(const float *const *rows, int from)
{
    return join_halves(vld1q_f32(rows[0] + from), vld1q_f32(rows[4] + from));
}

WIDE_INLINE void wide_transpose_quads(Wide v[4])
{
    const Wide ac_low = ON_HALVES(vzip1q_f32, float32x4_t, v[0], v[2]);
    const Wide ac_high = ON_HALVES(vzip2q_f32, float32x4_t, v[0], v[2]);
    const Wide bd_low = ON_HALVES(vzip1q_f32, float32x4_t, v[1], v[3]);
    const Wide bd_high = ON_HALVES(vzip2q_f32, float32x4_t, v[1], v[3]);
    v[0] = ON_HALVES(vzip1q_f32, float32x4_t, ac_low, bd_low);
    v[1] = ON_HALVES(vzip2q_f32, float32x4_t, ac_low, bd_low);
    v[2] = ON_HALVES(vzip1q_f32, float32x4_t, ac_high, bd_high);
    v[3] = ON_HALVES(vzip2q_f32, float32x4_t, ac_high, bd_high);
}
