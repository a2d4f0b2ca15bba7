/* The back end in plain C, which defines what the others must do. Part of wide.h. */
#define WIDE_NAME(name) name##_scalar

WIDE_INLINE Mask wide_below(Wide a, Wide b) { return a < b; }
WIDE_INLINE Mask wide_none(Mask v) { return v == 0; }
WIDE_INLINE Mask wide_less(Mask a, Mask b) { return a < b; }
WIDE_INLINE Mask wide_least(Mask a, Mask b) { return ((a < b) & a) | (~(a < b) & b); }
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

/* The dot product of two couples, wrapping. */
WIDE_INLINE Mask wide_couple_dot(Mask a, Mask b)
{
    const Mask low = ((Mask)((WideBits)a << 16U) >> 16) * ((Mask)((WideBits)b << 16U) >> 16);
    return (Mask)((WideBits)low + (WideBits)((a >> 16) * (b >> 16)));
}

/* Lane n is table[index[n]], of sixteen. */
WIDE_INLINE Mask wide_look_up(const void *table, Mask index)
{
    int32_t words[2 * LANES];
    memcpy(words, table, sizeof words);
    for (int lane = 0; lane < LANES; lane++) index[lane] = words[index[lane]];
    return index;
}

/* Reads eight floats from each row: out[k][n] is rows[n][k]. */
WIDE_INLINE void wide_transpose(const float *const rows[LANES], Wide out[LANES])
{
    for (int k = 0; k < LANES; k++)
        out[k] = (Wide){rows[0][k], rows[1][k], rows[2][k], rows[3][k], rows[4][k], rows[5][k], rows[6][k], rows[7][k]};
}
