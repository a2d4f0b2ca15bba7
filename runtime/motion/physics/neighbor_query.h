/* Who each walker of a troop can see. Few candidates of a block are ahead of any one lane, so a cheap scan marks each
 * lane's own neighbours, and hands them out one to a lane at a time, in the order of the columns. Part of avoid_wide.c.
 */
#ifndef THRONG_PHYSICS_NEIGHBOR_QUERY_H
#define THRONG_PHYSICS_NEIGHBOR_QUERY_H

#include "crowd/columns/batch.h"
#include "crowd/columns/packed_positions.h"

enum { STAGED = 512, MOST_PANES = 8, GROUPS = 8, MARKED = GROUPS * LANES };

/* The words of a candidate's record. */
enum { X, Y, VX, VY, PREFERRED_VX, PREFERRED_VY, RADIUS, RANK };

/* Some of a window's lanes, on the stage. */
typedef struct Pane {
    const IndexRun *candidates; /* by block of the troop */
    IndexRun lanes;
    int32_t shift; /* from a lane to its place */
} Pane;

/* The records of WIDE_LANES candidates. Each lies in two quads, at the same place in both arrays. */
typedef struct Records {
    Wide motions[4], minds[4];
} Records;

/* A troop's candidates, by place. */
typedef struct Stage {
    Records records[STAGED / WIDE_LANES + 1];         /* the last are ghosts */
    _Alignas(Wide) int32_t positions[STAGED + LANES]; /* couples */
    int32_t offsets[STAGED + LANES];                  /* bytes into the records */
    Pane panes[MOST_PANES];
    int32_t pane_count, used;
} Stage;

/* The lanes as the scan needs them, in couples. */
typedef struct Eyes {
    WideInt position, backward, squared_reach;
} Eyes;

/* For each lane, a bit for every candidate of some groups of eight that it can see. */
typedef struct Marks {
    WideBits seen[2];
    int32_t offsets[WIDE_BLOCKS][MARKED + 1]; /* of each bit's record, in bytes; then of the ghost's */
    int32_t groups;
} Marks;

WIDE_INLINE void stage_open(Stage *stage, Marks *marks)
{
    Records *ghosts = &stage->records[STAGED / WIDE_LANES];
    ghosts->motions[0] = wide_only(wide_less(wide_lane_numbers(), wide_int(VX)), wide(-PADDING_POSITION));
    ghosts->minds[0] = wide(0);
    stage->pane_count = stage->used = 0;
    for (int i = 0; i < WIDE_BLOCKS; i++) marks->offsets[i][MARKED] = STAGED / WIDE_LANES * sizeof(Records);
    marks->seen[0] = marks->seen[1] = (WideBits){0};
    marks->groups = 0;
}

WIDE_INLINE bool stage_is_full(const Stage *stage) { return stage->used == STAGED || stage->pane_count == MOST_PANES; }

WIDE_INLINE void turn_into_quads(Wide out[4], Wide a, Wide b, Wide c, Wide d)
{
    Wide quads[] = {a, b, c, d};
    wide_transpose_quads(quads);
    for (int i = 0; i < 4; i++) out[i] = quads[i];
}

/* Where that leaves each lane's quad, in bytes. */
WIDE_INLINE WideInt quad_offsets(void)
{
    const WideInt lane = wide_lane_numbers() + wide_by_block((const int32_t[]){0, LANES});
    return (lane & 3) * (int32_t)sizeof(Wide) + (lane & ~3) * (int32_t)sizeof(float);
}

/* Takes as many of the lanes as it has room for, and returns the first that is left. */
WIDE_INLINE int32_t stage_take(Stage *stage, const Columns *c, const IndexRun *candidates, IndexRun lanes)
{
    const int32_t shift = stage->used - lanes.first;
    lanes.end = min_int(lanes.end, STAGED - shift);
    stage->panes[stage->pane_count++] = (Pane){candidates, lanes, shift};
    Records *records = stage->records + stage->used / WIDE_LANES;
    WideInt offsets = quad_offsets() + stage->used * (int32_t)(sizeof(Records) / WIDE_LANES);
    ptrdiff_t lane = lanes.first;
    for (; lane < lanes.end; lane += WIDE_LANES, records++, offsets += (int32_t)sizeof(Records)) {
        const Wide x = wide_load(c->pose.x + lane);
        const Wide y = wide_load(c->pose.y + lane);
        turn_into_quads(records->motions, x, y, wide_load(c->pose.vx + lane), wide_load(c->pose.vy + lane));
        turn_into_quads(records->minds, wide_load(c->preferred_vx + lane), wide_load(c->preferred_vy + lane),
                        wide_load(c->radius + lane), wide_load(c->rank + lane));
        wide_store_int(stage->positions + shift + lane, packed_position(x, y));
        wide_store_int(stage->offsets + shift + lane, offsets);
    }
    stage->used = (int32_t)lane + shift;
    return lanes.end;
}

WIDE_INLINE Eyes eyes_of(Mask looks, Wide x, Wide y, Wide way_x, Wide way_y, Wide reach)
{
    return (Eyes){packed_position(x, y), wide_int_only(looks, wide_pack16(way_x * -8192, way_y * -8192)),
                  packed_squared_reach(reach)};
}

/* The places of each block's candidates in the pane. Returns the number of groups; a block with fewer gets empty ones.
 */
WIDE_INLINE int32_t pane_places(const Pane *pane, int32_t block, IndexRun out[WIDE_BLOCKS])
{
    int32_t most = 0;
    for (int i = 0; i < WIDE_BLOCKS; i++) {
        const IndexRun own = pane->candidates[block + i];
        out[i].first = clamp_int(own.first, pane->lanes.first, pane->lanes.end) + pane->shift;
        out[i].end = max_int(min_int(own.end, pane->lanes.end) + pane->shift, out[i].first);
        most = max_int(most, out[i].end - out[i].first);
    }
    return (int32_t)((uint32_t)(most + LANES - 1) / LANES);
}

typedef int32_t Offsets __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4), may_alias));

/* Scans the first eight of each block's places, and moves on. */
WIDE_INLINE void mark_group(Marks *marks, const Stage *stage, const Eyes *eyes, IndexRun places[WIDE_BLOCKS])
{
    WideBits seen = {0};
    for (ptrdiff_t n = 0; n < LANES; n++) {
        int32_t positions[WIDE_BLOCKS];
        for (int i = 0; i < WIDE_BLOCKS; i++) positions[i] = (stage->positions + places[i].first)[n];
        const WideInt offset = wide_packed16_sub(wide_by_block(positions), eyes->position);
        const WideBits near = (WideBits)wide_packed16_dot(offset, offset) - (WideBits)eyes->squared_reach;
        seen = seen >> 1U | (near & (WideBits)wide_packed16_dot(offset, eyes->backward) & 1U << 31U);
    }
    const size_t group = (size_t)marks->groups++;
    int32_t counted[WIDE_BLOCKS];
    for (int i = 0; i < WIDE_BLOCKS; i++) {
        *(Offsets *)(marks->offsets[i] + group * LANES) = *(const Offsets *)(stage->offsets + places[i].first);
        counted[i] = (int32_t)lanes_before(places[i].first, places[i].end);
        places[i].first = min_int(places[i].first + LANES, places[i].end);
    }
    marks->seen[group / 4] |= (seen >> 24U & (WideBits)wide_by_block(counted)) << (group % 4 * LANES);
}

/* Takes each lane's first bit out of the two words, and returns its number, or MARKED if it has none. */
WIDE_INLINE WideInt take_first(WideBits *low, WideBits *high)
{
    const Mask in_high = wide_is_zero((WideInt)*low);
    const WideBits word = (WideBits)wide_pick(in_high, (Wide)*high, (Wide)*low);
    const WideBits bit = word & -word;
    *low &= ~bit;
    *high ^= (WideBits)wide_int_only(in_high, (WideInt)bit);
    const WideBits exponent = (WideBits) __builtin_convertvector((WideInt)bit, Wide) >> 23U;
    return wide_min_int((WideInt)((exponent - 127) & 255U) + wide_int_only(in_high, wide_int(32)), wide_int(MARKED));
}

/* The records of the candidates that have those numbers, as columns. */
WIDE_INLINE void gather_marked(const Stage *stage, const Marks *marks, const uint32_t numbers[WIDE_LANES],
                               Wide out[LANES])
{
    const float *records[WIDE_LANES];
    for (int lane = 0; lane < WIDE_LANES; lane++)
        records[lane] = (const float *)((const char *)stage->records + marks->offsets[lane / LANES][numbers[lane]]);
    wide_gather_quads(records, 0, out + X);
    wide_gather_quads(records, offsetof(Records, minds) / sizeof(float), out + PREFERRED_VX);
}

#endif
