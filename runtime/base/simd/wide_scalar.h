/* The back end in plain C, which defines what the others must do. Part of wide.h. */
#define WIDE_NAME(name) name##_scalar

WIDE_INLINE Mask wide_below(Wide a, Wide b) { return a < b; }
WIDE_INLINE Mask wide_equal(WideInt a, WideInt b) { return a == b; }
WIDE_INLINE Mask wide_less(WideInt a, WideInt b) { return a < b; }
WIDE_INLINE WideInt wide_min_int(WideInt a, WideInt b) { return ((a < b) & a) | (~(a < b) & b); }
WIDE_INLINE Wide wide_pick(Mask m, Wide yes, Wide no) { return (Wide)((m & (Mask)yes) | (~m & (Mask)no)); }

/* Both give the second on a tie, which matters for signed zeros. */
WIDE_INLINE Wide wide_min(Wide a, Wide b) { return wide_pick(a < b, a, b); }
WIDE_INLINE Wide wide_max(Wide a, Wide b) { return wide_pick(a > b, a, b); }

WIDE_INLINE Wide wide_sqrt(Wide v)
{
    for (int lane = 0; lane < LANES; lane++) v[lane] = sqrtf(v[lane]);
    return v;
}

/* Bit n is the sign of lane n. */
WIDE_INLINE uint32_t wide_bits(Mask m)
{
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) bits |= (uint32_t)m[lane] >> 31U << lane;
    return bits;
}

/* The dot product of the two 16-bit numbers packed in each lane, wrapping. */
WIDE_INLINE WideInt wide_packed16_dot(WideInt a, WideInt b)
{
    const Mask low = ((Mask)((WideBits)a << 16U) >> 16) * ((Mask)((WideBits)b << 16U) >> 16);
    return (Mask)((WideBits)low + (WideBits)((a >> 16) * (b >> 16)));
}

/* Lane n is table[index[n]], of sixteen. */
WIDE_INLINE WideInt wide_look_up(const void *table, WideInt index)
{
    int32_t words[2 * LANES];
    memcpy(words, table, sizeof words);
    for (int lane = 0; lane < LANES; lane++) index[lane] = words[index[lane]];
    return index;
}

/* Each block from its own eight bytes. */
WIDE_INLINE WideInt wide_load_bytes(const uint8_t *const bytes[WIDE_BLOCKS])
{
    const uint8_t *own = bytes[0];
    return (WideInt){own[0], own[1], own[2], own[3], own[4], own[5], own[6], own[7]};
}

/* A quad is four lanes. This fills each from the row that has the number of its first lane. */
WIDE_INLINE Wide wide_join_quads(const float *const *rows, int from)
{
    const float *low = rows[0] + from;
    const float *high = rows[4] + from;
    return (Wide){low[0], low[1], low[2], low[3], high[0], high[1], high[2], high[3]};
}

/* Transposes the first quads of the four, and likewise the others. */
WIDE_INLINE void wide_transpose_quads(Wide v[4])
{
    const Wide a = v[0];
    const Wide b = v[1];
    const Wide c = v[2];
    const Wide d = v[3];
    for (int k = 0; k < 4; k++) v[k] = (Wide){a[k], b[k], c[k], d[k], a[k + 4], b[k + 4], c[k + 4], d[k + 4]};
}
