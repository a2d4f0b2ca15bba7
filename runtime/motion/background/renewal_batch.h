/* The agents of one cell, or some chunks of them, as the columns that the passes of a renewal work on. */
#ifndef THRONG_BACKGROUND_RENEWAL_BATCH_H
#define THRONG_BACKGROUND_RENEWAL_BATCH_H

#include "base/simd/wide_records.h"
#include "motion/following/following_pass.h"

enum { RENEWAL_CHUNKS = 8, RENEWAL_BATCH = RENEWAL_CHUNKS * CHUNK_SIZE };

/* Values of `code` besides a field's own. */
enum {
    CODE_HOLDING = 256 /* it keeps its course, or stands */,
    CODE_OWN /* path following has given it a preferred velocity */
};

/* Indices into a batch. There is room past the last, so that a block of them can be added or read without a branch. */
typedef struct BatchList {
    int32_t count;
    uint8_t indices[RENEWAL_BATCH + LANES];
} BatchList;

typedef struct StreamSum {
    Vec2 direction;
    int32_t count;
} StreamSum;

enum { JAM_SQUARES = 64 };

/* These last over the batches of a cell, and are filled only where it has a jam. */
typedef struct JamTables {
    bool has_streams;
    uint32_t listed_cells; /* a bit for each of the nine around whose agents are in `taken` */
    StreamSum streams[SUBCELLS];
    uint64_t taken[JAM_SQUARES]; /* a bit for each small square of ground that somebody is on, or bound for */
} JamTables;

typedef struct RenewalBatch {
    _Alignas(Wide) float x[RENEWAL_BATCH];
    float y[RENEWAL_BATCH];
    float old_vx[RENEWAL_BATCH], old_vy[RENEWAL_BATCH], old_speed[RENEWAL_BATCH], old_heading[RENEWAL_BATCH];
    float old_seconds[RENEWAL_BATCH]; /* that were left of a segment which a change of cell has cut short */
    float stride[RENEWAL_BATCH], offset_error[RENEWAL_BATCH], radius[RENEWAL_BATCH];
    float pace[RENEWAL_BATCH];                                    /* its preferred speed */
    float direction_x[RENEWAL_BATCH], direction_y[RENEWAL_BATCH]; /* a unit vector */
    float vx[RENEWAL_BATCH], vy[RENEWAL_BATCH];                   /* of the new segment */
    float facing[RENEWAL_BATCH];                                  /* should it stand */
    float slowing[RENEWAL_BATCH];                                 /* the share of its pace that the crowd allows */
    int32_t slot[RENEWAL_BATCH], field[RENEWAL_BATCH];            /* as in BackgroundAgent */
    int32_t subcell[RENEWAL_BATCH];                               /* in the cell, or the nearest */
    int32_t code[RENEWAL_BATCH];
    int32_t surroundings[RENEWAL_BATCH];                                /* of its subcell; see renewal_wide.c */
    uint8_t outside[RENEWAL_BATCH / LANES], due[RENEWAL_BATCH / LANES]; /* bits: outside the cell, and up for review */
    uint8_t companions[RENEWAL_BATCH / LANES]; /* bits: CODE_HOLDING, but on a course that its leader's gives it */

    int32_t count;
    const FollowingPass *pass;
    const Crowd *crowd;
    const FlowMap *maps;
    const WallCache *wall_cache;
    int32_t cell;
    Box box; /* of the cell */
    int32_t rounds;
    float seconds;      /* that the new segments last */
    int32_t consulted;  /* records, over the batches of a cell */
    float least_cosine; /* between two headings that lead the same way */
    RenewedChunk *chunks;
    BatchList walled; /* whose step has to be checked */
    BatchList traced; /* whose way has to be traced */
    BatchList packed; /* who are in a packed subcell, or beside one */
    JamTables jam;
} RenewalBatch;

typedef void RenewalPass(RenewalBatch *batch);
/* Measures the street that each is in, and sets `offset_error` toward an offset of its own. */
RenewalPass WIDE_NAME(renewal_find_offsets);
/* Turns the `direction` of those who would cut a corner, so that each passes it at a distance of its own. */
RenewalPass WIDE_NAME(renewal_round_corners);
/* Slides those in `walled` along their walls, and adds to `traced` those for whom that is not enough. */
RenewalPass WIDE_NAME(renewal_keep_off_walls);
/* Holds those in `packed` behind the crowd ahead of them, and sums their streams. */
RenewalPass WIDE_NAME(renewal_follow_streams);
/* Marks the `crossers`, and slows those who come up behind a backlog. It overwrites `slowing`. */
RenewalPass WIDE_NAME(renewal_approach_bottlenecks);

WIDE_INLINE BackgroundAgent *batch_agent(const RenewalBatch *batch, int32_t index)
{
    return background_agents_of(&batch->crowd->background, batch->chunks[index / CHUNK_SIZE].chunk) +
           index % CHUNK_SIZE;
}

WIDE_INLINE Vec2 batch_position(const RenewalBatch *batch, int32_t index)
{
    return vec(batch->x[index], batch->y[index]);
}

WIDE_INLINE Wide batch_gather(const float *column, const uint8_t *indices)
{
    return (Wide){column[indices[0]], column[indices[1]], column[indices[2]], column[indices[3]],
                  column[indices[4]], column[indices[5]], column[indices[6]], column[indices[7]]};
}

/* A bit for each lane of that block that holds somebody. */
WIDE_INLINE uint32_t batch_lanes(const RenewalBatch *batch, int32_t first)
{
    return (1U << (uint32_t)min_int(batch->count - first, LANES)) - 1;
}

WIDE_INLINE bool bit_at(const uint8_t *bits, int32_t index)
{
    return (uint32_t)bits[(uint32_t)index / LANES] >> (uint32_t)index % LANES & 1U;
}

WIDE_INLINE void list_add(BatchList *list, int32_t index) { list->indices[list->count++] = (uint8_t)index; }

/* Adds the indices of a block that have their bit set. */
WIDE_INLINE void list_add_block(BatchList *list, int32_t first, uint32_t bits)
{
    /* For each value of four bits, the numbers of those that are set, a byte each; and how many there are. */
    static const uint8_t SET[16][4] = {{0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
                                       {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t COUNTS[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    int32_t count = list->count;
    for (uint32_t half = 0; half < LANES; half += 4) {
        uint32_t indices;
        memcpy(&indices, SET[bits >> half & 15U], sizeof indices);
        indices += ((uint32_t)first + half) * 0x01010101U;
        memcpy(&list->indices[count], &indices, sizeof indices);
        count += COUNTS[bits >> half & 15U];
    }
    list->count = count;
}

/* Where the rough code of each point lies in its field, as flow_cell finds it. Without a field it is CODE_PENDING. */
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
    Vec2 directions[LANES];
    for (int32_t n = 0; n < LANES; n++) directions[n] = pass->headings[*codes[n]];
    *out_x = (Wide){directions[0].x, directions[1].x, directions[2].x, directions[3].x,
                    directions[4].x, directions[5].x, directions[6].x, directions[7].x};
    *out_y = (Wide){directions[0].y, directions[1].y, directions[2].y, directions[3].y,
                    directions[4].y, directions[5].y, directions[6].y, directions[7].y};
}

static inline bool code_is_a_side(int32_t code) { return code >= CODE_SIDE && code < CODE_PASSAGE; }

/* Where one heading will not do for the whole cell, but somebody who is on course can carry on. */
static inline bool code_is_rough(int32_t code) { return code_is_a_side(code) || code == CODE_BLOCKED; }

/* Whether a field's code leads on the way that somebody is going. */
static inline bool code_agrees(const RenewalBatch *batch, int32_t code, Vec2 direction)
{
    static const float LEAST_SIDE_COSINE = 0.25F;
    const FollowingPass *pass = batch->pass;
    if (code < FLOW_HEADINGS) return vec_dot(pass->headings[code], direction) > batch->least_cosine;
    const int32_t side = code - CODE_SIDE;
    return code_is_a_side(code) && vec_dot(pass->headings[side * (FLOW_HEADINGS / 4)], direction) > LEAST_SIDE_COSINE;
}

#endif
