/* The strollers of one cell, or some chunks of them, as the columns that the passes of a renewal work on. */
#ifndef THRONG_BACKGROUND_RENEWAL_BATCH_H
#define THRONG_BACKGROUND_RENEWAL_BATCH_H

#include "base/simd/wide_records.h"
#include "motion/following/following_pass.h"

enum { BATCH_CHUNKS = 8, BATCH = BATCH_CHUNKS * CHUNK_SIZE };

/* Beside a field's codes. */
enum { CODE_HOLDING = 256 /* its course, or its place */, CODE_OWN /* its record has given it a wish */ };

/* Lanes of a batch. There is room past the last, so that a block of them can be added or read without a branch. */
typedef struct LaneList {
    int32_t count;
    uint8_t lanes[BATCH + LANES];
} LaneList;

typedef struct RenewalBatch {
    _Alignas(Wide) float x[BATCH];
    float y[BATCH];
    float old_vx[BATCH], old_vy[BATCH], old_speed[BATCH], old_heading[BATCH];
    float stride[BATCH], offset_error[BATCH], radius[BATCH];
    float pace[BATCH];                 /* that it wants, and then that the crowd allows */
    float way_x[BATCH], way_y[BATCH];  /* a unit vector */
    float vx[BATCH], vy[BATCH];        /* of the new segment */
    float facing[BATCH];               /* should it stand */
    float slowing[BATCH];              /* the share of its pace that the crowd allows */
    int32_t slot[BATCH], field[BATCH]; /* as in Stroller */
    int32_t plot[BATCH];               /* in the cell, or the nearest */
    int32_t code[BATCH];
    int32_t ground[BATCH];                             /* what its plot is like; see renewal_wide.c */
    uint8_t strays[BATCH / LANES], due[BATCH / LANES]; /* bits: outside the cell, and up for review */

    int32_t count;
    const FollowingPass *pass;
    const Crowd *crowd;
    const FlowMap *maps;
    const WallCache *wall_cache;
    int32_t cell;
    Box box; /* of the cell */
    bool long_segments;
    float seconds; /* that they last */
    RenewedChunk *chunks;
    LaneList walled; /* whose step has to be checked */
    LaneList traced; /* whose way has to be traced */
} RenewalBatch;

/* Measures the street that each is in, and sets the sidestep to a lane of its own. */
typedef void RenewalStage(RenewalBatch *batch);
RenewalStage WIDE_NAME(renewal_find_offsets);
/* Slides the walled along their walls, and hands on to the traced those for whom that is not enough. */
RenewalStage WIDE_NAME(renewal_keep_off_walls);

WIDE_INLINE BackgroundAgent *batch_agent(const RenewalBatch *batch, int32_t lane)
{
    return background_agents_of(&batch->crowd->background, batch->chunks[lane / CHUNK_SIZE].chunk) + lane % CHUNK_SIZE;
}

WIDE_INLINE Vec2 batch_position(const RenewalBatch *batch, int32_t lane) { return vec(batch->x[lane], batch->y[lane]); }

/* A bit for each lane of that block that holds somebody. */
WIDE_INLINE uint32_t batch_lanes(const RenewalBatch *batch, int32_t first)
{
    return (1U << (uint32_t)min_int(batch->count - first, LANES)) - 1;
}

WIDE_INLINE bool lane_bit(const uint8_t *bits, int32_t lane)
{
    return (uint32_t)bits[(uint32_t)lane / LANES] >> (uint32_t)lane % LANES & 1U;
}

WIDE_INLINE void list_add(LaneList *list, int32_t lane) { list->lanes[list->count++] = (uint8_t)lane; }

/* Adds the lanes of a block that have their bit set. */
WIDE_INLINE void list_add_block(LaneList *list, int32_t first, uint32_t bits)
{
    /* For each value of four bits, the numbers of those that are set, a byte each; and how many there are. */
    static const uint8_t SET[16][4] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                       {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    int32_t count = list->count;
    for (uint32_t half = 0; half < LANES; half += 4) {
        uint32_t lanes;
        memcpy(&lanes, SET[bits >> half & 15U], sizeof lanes);
        lanes += ((uint32_t)first + half) * 0x01010101U;
        memcpy(&list->lanes[count], &lanes, sizeof lanes);
        count += COUNTS[bits >> half & 15U];
    }
    list->count = count;
}

/* Where the rough code of each point lies in its own field, as flow_cell finds it. Without a field it is CODE_PENDING.
 */
WIDE_INLINE void find_codes(const FlowMap *all, const int32_t fields[LANES], Wide x, Wide y, const uint8_t *out[LANES])
{
    _Static_assert(WORD(FlowMap, cells_per_metre) == WORD(FlowMap, origin) + 2 &&
                       WORD(FlowMap, width) == WORD(FlowMap, origin) + 3 &&
                       WORD(FlowMap, height) == WORD(FlowMap, origin) + 4,
                   "five words of a map lie in a row");
    static const uint8_t NO_WAY = CODE_PENDING;
    static const FlowMap NO_MAP = {.rough = &NO_WAY, .width = 1, .height = 1};
    const float *rows[LANES];
    for (int32_t n = 0; n < LANES; n++) {
        const FlowMap *map =
            __builtin_expect_with_probability(fields[n] == NO_FIELD, 1, 0.5) ? &NO_MAP : all + fields[n];
        rows[n] = (const float *)map;
        out[n] = map->rough;
    }
    Wide first[4];
    Wide last[4];
    wide_gather_quads(rows, WORD(FlowMap, origin), first);
    wide_gather_quads(rows, WORD(FlowMap, origin) + 1, last);
    const WideInt width = (WideInt)first[3];
    const WideInt column = wide_min_int(wide_to_int(wide_positive((x - first[0]) * first[2])), width - 1);
    const WideInt row = wide_min_int(wide_to_int(wide_positive((y - first[1]) * first[2])), (WideInt)last[3] - 1);
    const WideStored cells = row * width + column;
    for (int32_t n = 0; n < LANES; n++) out[n] += cells[n];
}

/* Of eight codes; zero for one that is no heading. */
WIDE_INLINE void find_headings(const FollowingPass *pass, const uint8_t *const codes[LANES], Wide *out_x, Wide *out_y)
{
    Vec2 ways[LANES];
    for (int32_t n = 0; n < LANES; n++) ways[n] = pass->headings[*codes[n]];
    *out_x = (Wide){ways[0].x, ways[1].x, ways[2].x, ways[3].x, ways[4].x, ways[5].x, ways[6].x, ways[7].x};
    *out_y = (Wide){ways[0].y, ways[1].y, ways[2].y, ways[3].y, ways[4].y, ways[5].y, ways[6].y, ways[7].y};
}

#define LEAST_COSINE 0.7F /* between two headings that lead the same way */

static inline bool code_is_a_side(int32_t code) { return code >= CODE_SIDE && code < CODE_PASSAGE; }

/* Where one heading will not do for the whole cell, but somebody who is on course can carry on. */
static inline bool code_is_rough(int32_t code) { return code_is_a_side(code) || code == CODE_BLOCKED; }

/* Whether a field's code leads on the way that somebody is going. */
static inline bool code_agrees(const FollowingPass *pass, int32_t code, Vec2 way)
{
    static const float LEAST_SIDE_COSINE = 0.25F;
    if (code < FLOW_HEADINGS) return vec_dot(pass->headings[code], way) > LEAST_COSINE;
    const int32_t side = code - CODE_SIDE;
    return code_is_a_side(code) && vec_dot(pass->headings[side * (FLOW_HEADINGS / 4)], way) > LEAST_SIDE_COSINE;
}

#endif
