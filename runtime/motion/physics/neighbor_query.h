/* Finds who each walker of a batch can see. Part of avoid_wide.c.
 *
 * The batch's candidates are copied into a buffer. Few of a block's are ahead of any one lane, so a cheap scan marks
 * each lane's own neighbours, which are then handed out one to a lane at a time, in the order of the columns. */
#ifndef THRONG_PHYSICS_NEIGHBOR_QUERY_H
#define THRONG_PHYSICS_NEIGHBOR_QUERY_H

#include "crowd/columns/batch.h"

enum {
    BUFFER_CAPACITY = 512,
    BUFFER_SPANS = 8,
    MARK_WORDS = 4,
    WORD_GROUPS = 32 / LANES,
    MARK_GROUPS = MARK_WORDS * WORD_GROUPS,
    MARK_CAPACITY = MARK_GROUPS * LANES
};

/* The words of a candidate's record. */
enum { RECORD_X, RECORD_Y, RECORD_VX, RECORD_VY, RECORD_PREFERRED_VX, RECORD_PREFERRED_VY, RECORD_RADIUS, RECORD_RANK };

/* The part of a sweep's window that is in the buffer. */
typedef struct CandidateSpan {
    const IndexRun *candidates; /* by block of the batch */
    IndexRun indices;
    int32_t shift; /* from an index in the columns to one in the buffer */
} CandidateSpan;

/* The records of WIDE_LANES candidates. Each lies in two quads (four floats), at the same place in both arrays. */
typedef struct CandidateRecords {
    Wide motions[4], intents[4];
} CandidateRecords;

/* A batch's candidates. */
typedef struct CandidateBuffer {
    CandidateRecords records[BUFFER_CAPACITY / WIDE_LANES + 1]; /* the last are padding */
    _Alignas(Wide) int32_t positions[BUFFER_CAPACITY + LANES];  /* packed */
    int32_t offsets[BUFFER_CAPACITY + LANES];                   /* bytes into the records */
    CandidateSpan spans[BUFFER_SPANS];
    int32_t span_count, used;
    float lead; /* s: they are taken to be where they will be then */
} CandidateBuffer;

/* What each lane can see: a half disc ahead of it, in packed coordinates. */
typedef struct PackedView {
    WideInt position, backward, squared_reach;
} PackedView;

/* For each lane, a bit for every candidate of some groups of eight that it can see. */
typedef struct NeighborMarks {
    WideBits seen[MARK_WORDS];
    int32_t offsets[WIDE_BLOCKS][MARK_CAPACITY + 1]; /* of each bit's record, in bytes; then of the padding */
    int32_t groups;
} NeighborMarks;

WIDE_INLINE void marks_clear(NeighborMarks *marks)
{
    for (int i = 0; i < MARK_WORDS; i++) marks->seen[i] = (WideBits){0};
    marks->groups = 0;
}

WIDE_INLINE void buffer_init(CandidateBuffer *buffer, NeighborMarks *marks)
{
    CandidateRecords *padding = &buffer->records[BUFFER_CAPACITY / WIDE_LANES];
    padding->motions[0] = wide_only(wide_less(wide_lane_numbers(), wide_int(RECORD_VX)), wide(-PADDING_POSITION));
    padding->intents[0] = wide(0);
    buffer->span_count = buffer->used = 0;
    for (int i = 0; i < WIDE_BLOCKS; i++)
        marks->offsets[i][MARK_CAPACITY] = BUFFER_CAPACITY / WIDE_LANES * sizeof(CandidateRecords);
    marks_clear(marks);
}

WIDE_INLINE bool buffer_is_full(const CandidateBuffer *buffer)
{
    return buffer->used == BUFFER_CAPACITY || buffer->span_count == BUFFER_SPANS;
}

WIDE_INLINE void turn_into_quads(Wide out[4], Wide a, Wide b, Wide c, Wide d)
{
    Wide quads[] = {a, b, c, d};
    wide_transpose_quads(quads);
    for (int i = 0; i < 4; i++) out[i] = quads[i];
}

/* Where turn_into_quads leaves each lane's quad, in bytes. */
WIDE_INLINE WideInt quad_offsets(void)
{
    const WideInt lane = wide_lane_numbers() + wide_by_block((const int32_t[]){0, LANES});
    return (lane & 3) * (int32_t)sizeof(Wide) + (lane & ~3) * (int32_t)sizeof(float);
}

/* Copies as many of the indices as fit, and returns the first that is left. */
WIDE_INLINE int32_t buffer_append(CandidateBuffer *buffer, const Columns *c, const IndexRun *candidates,
                                  IndexRun indices)
{
    const int32_t shift = buffer->used - indices.first;
    indices.end = min_int(indices.end, BUFFER_CAPACITY - shift);
    buffer->spans[buffer->span_count++] = (CandidateSpan){candidates, indices, shift};
    CandidateRecords *records = buffer->records + buffer->used / WIDE_LANES;
    WideInt offsets = quad_offsets() + buffer->used * (int32_t)(sizeof(CandidateRecords) / WIDE_LANES);
    const float lead = buffer->lead;
    ptrdiff_t index = indices.first;
    for (; index < indices.end; index += WIDE_LANES, records++, offsets += (int32_t)sizeof(CandidateRecords)) {
        const Wide vx = wide_load(c->pose.vx + index);
        const Wide vy = wide_load(c->pose.vy + index);
        const Wide x = wide_load(c->pose.x + index) + vx * lead;
        const Wide y = wide_load(c->pose.y + index) + vy * lead;
        turn_into_quads(records->motions, x, y, vx, vy);
        turn_into_quads(records->intents, wide_load(c->preferred_vx + index), wide_load(c->preferred_vy + index),
                        wide_load(c->radius + index), wide_load(c->rank + index));
        wide_store_int(buffer->positions + shift + index, packed_position(x, y));
        wide_store_int(buffer->offsets + shift + index, offsets);
    }
    buffer->used = (int32_t)index + shift;
    return indices.end;
}

WIDE_INLINE PackedView packed_view(Mask looks, Wide x, Wide y, Wide direction_x, Wide direction_y, Wide reach)
{
    return (PackedView){packed_position(x, y),
                        wide_int_only(looks, wide_pack16(direction_x * -8192, direction_y * -8192)),
                        packed_squared_reach(reach)};
}

/* Where each block's candidates of the span are in the buffer. Returns the number of groups of eight; a block with
 * fewer gets empty ones. */
WIDE_INLINE int32_t span_runs(const CandidateSpan *span, int32_t block, IndexRun out[WIDE_BLOCKS])
{
    int32_t most = 0;
    for (int i = 0; i < WIDE_BLOCKS; i++) {
        const IndexRun own = span->candidates[block + i];
        out[i].first = clamp_int(own.first, span->indices.first, span->indices.end) + span->shift;
        out[i].end = max_int(min_int(own.end, span->indices.end) + span->shift, out[i].first);
        most = max_int(most, out[i].end - out[i].first);
    }
    return (int32_t)((uint32_t)(most + LANES - 1) / LANES);
}

typedef int32_t RecordOffsets __attribute__((vector_size(LANES * sizeof(int32_t)), aligned(4), may_alias));

/* Scans the first eight of each block's run, and shortens the run by them. */
WIDE_INLINE void mark_group(NeighborMarks *marks, const CandidateBuffer *buffer, const PackedView *view,
                            IndexRun runs[WIDE_BLOCKS])
{
    WideBits seen = {0};
    for (ptrdiff_t n = 0; n < LANES; n++) {
        int32_t positions[WIDE_BLOCKS];
        for (int i = 0; i < WIDE_BLOCKS; i++) positions[i] = (buffer->positions + runs[i].first)[n];
        const WideInt offset = wide_packed16_sub(wide_by_block(positions), view->position);
        const WideBits near = (WideBits)wide_packed16_dot(offset, offset) - (WideBits)view->squared_reach;
        seen = seen >> 1U | (near & (WideBits)wide_packed16_dot(offset, view->backward) & 1U << 31U);
    }
    const size_t group = (size_t)marks->groups++;
    int32_t counted[WIDE_BLOCKS];
    for (int i = 0; i < WIDE_BLOCKS; i++) {
        *(RecordOffsets *)(marks->offsets[i] + group * LANES) =
            *(const RecordOffsets *)(buffer->offsets + runs[i].first);
        counted[i] = (int32_t)lanes_before(runs[i].first, runs[i].end);
        runs[i].first = min_int(runs[i].first + LANES, runs[i].end);
    }
    marks->seen[group / WORD_GROUPS] |= (seen >> 24U & (WideBits)wide_by_block(counted))
                                        << (group % WORD_GROUPS * LANES);
}

WIDE_INLINE bool has_any_mark(const WideBits *words, int count)
{
    WideBits all = words[0];
    for (int i = 1; i < count; i++) all |= words[i];
    return wide_any_bit((WideInt)all);
}

/* Takes each lane's first bit out of the words, and returns its number, or MARK_CAPACITY if it has none. */
WIDE_INLINE WideInt take_first(WideBits *words, int count)
{
    Mask none_yet = wide_is_zero((WideInt)words[0]);
    WideBits word = words[0];
    WideInt number = {0};
    words[0] &= words[0] - 1;
    for (int i = 1; i < count; i++) {
        const WideBits next = words[i];
        word = (WideBits)wide_pick(none_yet, (Wide)next, (Wide)word);
        number = (WideInt)wide_pick(none_yet, (Wide)wide_int(32 * i), (Wide)number);
        words[i] = (WideBits)wide_pick(none_yet, (Wide)(next & (next - 1)), (Wide)next);
        none_yet &= wide_is_zero((WideInt)next);
    }
    const WideBits exponent = (WideBits) __builtin_convertvector((WideInt)(word & -word), Wide) >> 23U;
    return wide_min_int((WideInt)((exponent - 127) & 255U) + number, wide_int(MARK_CAPACITY));
}

/* Takes the first bits again and again, at most so often. Returns how often. */
WIDE_INLINE int take_marks(WideBits *words, int count, uint32_t out_numbers[][WIDE_LANES], int most)
{
    int taken = 0;
    do wide_store_int((int32_t *)out_numbers[taken++], take_first(words, count));
    while (has_any_mark(words, count) && taken < most);
    return taken;
}

/* The records of the candidates that have those numbers, as columns. */
WIDE_INLINE void gather_marked(const CandidateBuffer *buffer, const NeighborMarks *marks,
                               const uint32_t numbers[WIDE_LANES], Wide out[LANES])
{
    const float *records[WIDE_LANES];
    for (int lane = 0; lane < WIDE_LANES; lane++)
        records[lane] = (const float *)((const char *)buffer->records + marks->offsets[lane / LANES][numbers[lane]]);
    wide_gather_quads(records, 0, out + RECORD_X);
    wide_gather_quads(records, offsetof(CandidateRecords, intents) / sizeof(float), out + RECORD_PREFERRED_VX);
}

#endif
