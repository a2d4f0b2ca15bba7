/* Stands in for runtime/base/simd/wide_paired.h, in plain C and under the scalar back end's name. */
#define WIDE_NAME(name) name##_scalar

#define MODEL static __attribute__((noinline, unused))
#define EACH_LANE_OF_PAIR(lane) for (int lane = 0; lane < WIDE_LANES; lane++)

MODEL Mask mask_of(WideInt truths)
{
    uint32_t bits = 0;
    EACH_LANE_OF_PAIR(lane) bits |= (truths[lane] ? 1U : 0U) << (uint32_t)lane;
    return (Mask)bits;
}

MODEL Mask wide_below(Wide a, Wide b) { return mask_of(a < b); }
MODEL Mask wide_less(WideInt a, WideInt b) { return mask_of(a < b); }
MODEL Mask wide_equal(WideInt a, WideInt b) { return mask_of(a == b); }
MODEL Mask wide_mask(uint32_t bits) { return (Mask)bits; }
MODEL uint32_t wide_bits(Mask m) { return m; }

MODEL Wide wide_pick(Mask m, Wide yes, Wide no)
{
    WideInt picked = (WideInt)no;
    EACH_LANE_OF_PAIR(lane) picked[lane] = m >> lane & 1 ? ((WideInt)yes)[lane] : picked[lane];
    return (Wide)picked;
}

MODEL Wide wide_only(Mask m, Wide v) { return wide_pick(m, v, (Wide){0}); }
MODEL Wide wide_min(Wide a, Wide b) { return wide_pick(wide_below(a, b), a, b); }
MODEL Wide wide_max(Wide a, Wide b) { return wide_pick(wide_below(b, a), a, b); }
MODEL WideInt wide_min_int(WideInt a, WideInt b) { return (WideInt)wide_pick(wide_less(a, b), (Wide)a, (Wide)b); }

MODEL Wide wide_sqrt(Wide v)
{
    EACH_LANE_OF_PAIR(lane) v[lane] = sqrtf(v[lane]);
    return v;
}

MODEL WideInt wide_packed16_dot(WideInt a, WideInt b)
{
    const WideInt low = ((WideInt)((WideBits)a << 16U) >> 16) * ((WideInt)((WideBits)b << 16U) >> 16);
    return (WideInt)((WideBits)low + (WideBits)((a >> 16) * (b >> 16)));
}

MODEL Wide wide_join_quads(const float *const *rows, int from)
{
    Wide v = {0};
    EACH_LANE_OF_PAIR(lane) v[lane] = rows[lane / 4 * 4][from + lane % 4];
    return v;
}

MODEL void wide_transpose_quads(Wide v[4])
{
    const Wide old[] = {v[0], v[1], v[2], v[3]};
    for (int k = 0; k < 4; k++) EACH_LANE_OF_PAIR(lane) v[k][lane] = old[lane % 4][lane / 4 * 4 + k];
}

MODEL Wide wide_load_blocks(const float *column, const int32_t firsts[WIDE_BLOCKS])
{
    Wide v = {0};
    EACH_LANE_OF_PAIR(lane) v[lane] = column[firsts[lane / LANES] + lane % LANES];
    return v;
}

MODEL void wide_add_to_blocks(float *column, const int32_t firsts[WIDE_BLOCKS], Wide v)
{
    EACH_LANE_OF_PAIR(lane) column[firsts[lane / LANES] + lane % LANES] += v[lane];
}

MODEL Wide wide_look_up_blocks(const float *column, const int32_t firsts[WIDE_BLOCKS], WideInt picks)
{
    Wide v = {0};
    EACH_LANE_OF_PAIR(lane) v[lane] = column[firsts[lane / LANES] + picks[lane]];
    return v;
}

MODEL WideInt wide_load_bytes(const uint8_t *const bytes[WIDE_BLOCKS])
{
    WideInt v = {0};
    EACH_LANE_OF_PAIR(lane) v[lane] = bytes[lane / LANES][lane % LANES];
    return v;
}

MODEL WideInt wide_by_block(const int32_t values[WIDE_BLOCKS])
{
    WideInt v = {0};
    EACH_LANE_OF_PAIR(lane) v[lane] = values[lane / LANES];
    return v;
}
