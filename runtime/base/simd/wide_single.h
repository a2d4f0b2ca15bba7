/* What the back ends of one block at a time have in common. Part of wide.h. */

WIDE_INLINE Mask wide_mask(uint32_t bits)
{
    return wide_less((WideInt){0}, (WideInt){1, 2, 4, 8, 16, 32, 64, 128} & (int32_t)bits);
}

/* Exactly zero outside the mask. */
WIDE_INLINE Wide wide_only(Mask m, Wide v) { return (Wide)(m & (Mask)v); }

/* Each block from its own place in a column. */
WIDE_INLINE Wide wide_load_blocks(const float *column, const int32_t firsts[WIDE_BLOCKS])
{
    return wide_load(column + firsts[0]);
}

/* One block after the other, so their places may be the same. */
WIDE_INLINE void wide_add_to_blocks(float *column, const int32_t firsts[WIDE_BLOCKS], Wide v)
{
    wide_store(column + firsts[0], wide_load(column + firsts[0]) + v);
}

/* Each lane picks one of the sixteen values from its block's place in a column on. */
WIDE_INLINE Wide wide_look_up_blocks(const float *column, const int32_t firsts[WIDE_BLOCKS], WideInt picks)
{
    return (Wide)wide_look_up(column + firsts[0], picks);
}

/* Fills each block with one value. */
WIDE_INLINE WideInt wide_by_block(const int32_t values[WIDE_BLOCKS]) { return wide_int(values[0]); }
