/* Most only follow a field, or sleep. This aims them a block at a time, and hands the rest to aim.c. */
#include "base/simd/wide.h"
#include "crowd/columns/index_lists.h"
#include "crowd/defs/model.h"
#include "motion/following/path_following.h"

#include <stddef.h>

static const float RUNNING = 2.5F; /* m/s: anyone faster is aimed on every step */

/* The words that end a FlowMap. */
enum { ORIGIN_X = 3, ORIGIN_Y, SCALE, WIDTH, HEIGHT, MAP_WORDS };
#define MAP_WORDS_AT (offsetof(FlowMap, origin) - ORIGIN_X * sizeof(float))
_Static_assert(offsetof(FlowMap, height) == MAP_WORDS_AT + HEIGHT * sizeof(float), "FlowMap has changed");

static const uint8_t NO_HEADING = FLOW_HEADINGS;
static const FlowMap NO_MAP = {.codes = &NO_HEADING, .width = 1, .height = 1};

WIDE_INLINE Mask cell_along(Wide offset, Wide scale, Wide count)
{
    const Mask cell = __builtin_convertvector(wide_clamp(offset * scale, 0, 1e9F), Mask);
    return wide_min_int(cell, (Mask)count - 1);
}

/* Finds and prefetches what flow_code would read. */
WIDE_INLINE void find_codes(const Columns *c, const FlowMap *maps, int32_t block, const uint8_t **codes)
{
    const FlowMap *own[LANES];
    const float *words[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        own[lane] = c->mode[block + lane] >= 0 ? maps + c->mode[block + lane] : &NO_MAP;
        words[lane] = (const float *)((const char *)own[lane] + MAP_WORDS_AT);
    }
    Wide map[MAP_WORDS];
    wide_transpose(words, map);
    const Mask column = cell_along(wide_load(c->pose.x + block) - map[ORIGIN_X], map[SCALE], map[WIDTH]);
    const Mask row = cell_along(wide_load(c->pose.y + block) - map[ORIGIN_Y], map[SCALE], map[HEIGHT]);
    const WideStored cells = row * (Mask)map[WIDTH] + column;
    for (int lane = 0; lane < LANES; lane++) {
        codes[lane] = own[lane]->codes + cells[lane];
        prefetch(codes[lane]);
    }
}

WIDE_INLINE Mask lanes_with_field(const Columns *c, int32_t block)
{
    return wide_less(wide_int(MODE_ORDER), wide_load_int(c->mode + block));
}

/* Counts naps down, and returns those who are at the end of one or have been shoved. */
WIDE_INLINE Mask wake_sleepers(const Columns *c, int32_t block, bool on_turn)
{
    const Mask mode = wide_load_int(c->mode + block);
    const Mask asleep = wide_less(mode, wide_int(MODE_ASLEEP + 1));
    if (!wide_any(asleep)) return asleep;
    const Mask sleeping = wide_less(mode, wide_int(MODE_ASLEEP));
    if (on_turn) wide_store_int(c->mode + block, mode - sleeping);
    const Wide motion = wide_abs(wide_load(c->pose.vx + block)) + wide_abs(wide_load(c->pose.vy + block));
    return asleep & (~sleeping | wide_above(motion, wide(0)));
}

/* A bit for each lane of a stretch. */
typedef struct Leftovers {
    uint64_t unaimed[FOLLOWING_BATCH / 64];  /* need a look at their record */
    uint64_t unheaded[FOLLOWING_BATCH / 64]; /* need a closer look at their field */
    uint64_t unranked[FOLLOWING_BATCH / 64]; /* are aimed, and may be in a narrow passage */
} Leftovers;

/* Returns those whose field has a heading for them. */
WIDE_INLINE Mask follow_headings(const FollowingPass *pass, const Columns *c, int32_t block, const uint8_t **codes,
                                 Mask plain)
{
    Wide x;
    Wide y;
    for (int lane = 0; lane < LANES; lane++) {
        const Vec2 heading = pass->headings[*codes[lane]];
        x[lane] = heading.x;
        y[lane] = heading.y;
    }
    const Mask headed = plain & wide_above(wide_abs(x) + wide_abs(y), wide(0));
    const Wide speed = wide_load(c->speed + block);
    wide_store_only(headed, c->preferred_vx + block, x * speed);
    wide_store_only(headed, c->preferred_vy + block, y * speed);
    return headed;
}

WIDE_INLINE bool keeps_preferred(const FollowingPass *pass)
{
    return pass->may_keep_preferred && pass->crowd->tick / STEER_TICKS % 2 == 1;
}

/* A bit for each lane whose wish is out of date. */
WIDE_INLINE uint32_t lanes_to_renew(const FollowingPass *pass, const Columns *c, int32_t index, int32_t block,
                                    bool keeps)
{
    const uint32_t due = due_lanes(&pass->schedule, index, block);
    if (!keeps) return due;
    return due & (pass->crowd->grid.hero_lanes[block / LANES] |
                  wide_bits(wide_above(wide_load(c->speed + block), wide(RUNNING))));
}

WIDE_INLINE Mask may_change_rank(const Columns *c, int32_t block)
{
    const Wide rank = wide_load(c->rank + block);
    return wide_below(wide_load(c->clearance + block), wide_load(c->radius + block) + PASSING_MARGIN) |
           wide_below(wide_min(wide_load(c->stall + block), rank), wide(0)) | wide_above(rank, wide(1));
}

WIDE_INLINE Leftovers follow_batch(const FollowingPass *pass, const Columns *c, int32_t index, int32_t first,
                                   int32_t count)
{
    const bool on_turn = row_has_turn(&pass->schedule, index);
    const FlowMap *maps = fields_maps(pass->fields);
    const uint8_t *codes[FOLLOWING_BATCH];
    const bool keeps = keeps_preferred(pass);
    uint8_t renewed[FOLLOWING_BATCH / LANES];
    bool has_codes[FOLLOWING_BATCH / LANES];
    for (int32_t at = 0; at < count; at += LANES) {
        renewed[at / LANES] = (uint8_t)lanes_to_renew(pass, c, index, first + at, keeps);
        has_codes[at / LANES] = wide_bits(lanes_with_field(c, first + at)) & renewed[at / LANES];
        if (has_codes[at / LANES]) find_codes(c, maps, first + at, codes + at);
    }

    Leftovers left = {0};
    for (int32_t at = 0; at < count; at += LANES) {
        const int32_t block = first + at;
        const uint32_t due = due_lanes(&pass->schedule, index, block);
        const WideInt mode = wide_load_int(c->mode + block);
        const Mask guided = lanes_with_field(c, block);
        const Mask steady = guided | wide_equal(mode, wide_int(MODE_STEADY));
        Mask unaimed = wide_equal(mode, wide_int(MODE_ORDER)) | wake_sleepers(c, block, on_turn);
        if (wide_bits(steady) & due) {
            const Mask plain = wide_mask(due) & steady & wide_below(wide_load(c->stall + block), wide(STALL_NOTICED));
            const Mask renews = wide_mask(renewed[at / LANES]);
            Mask aimed = plain & ~renews;
            const Mask reads = plain & guided & renews;
            if (has_codes[at / LANES]) aimed |= follow_headings(pass, c, block, codes + at, reads);
            left.unheaded[at / 64] |= (uint64_t)wide_bits(reads & ~aimed) << (uint32_t)at % 64;
            unaimed |= steady & ~aimed & ~reads;
            if (on_turn)
                left.unranked[at / 64] |= (uint64_t)wide_bits(aimed & may_change_rank(c, block)) << (uint32_t)at % 64;
        }
        left.unaimed[at / 64] |= (uint64_t)(wide_bits(unaimed) & due) << (uint32_t)at % 64;
    }
    return left;
}

/* The stretch from that lane, or else the first of the next row to have this turn. */
WIDE_INLINE void prefetch_stretch(const FollowingPass *pass, const Columns *c, int32_t index, int32_t first)
{
    const Crowd *crowd = pass->crowd;
    const GridRow *row = &crowd->grid.rows.items[index];
    if (!row_has_turn(&pass->schedule, index)) return;
    if (first >= row_end(row)) {
        if (index + crowd->tiers.mid_ticks >= crowd->grid.row_count) return;
        row += crowd->tiers.mid_ticks;
        first = row->first;
    }
    if (row->idle_ticks == ROW_ASLEEP) return;
    const int32_t lanes = min_int(row_end(row) - first, FOLLOWING_BATCH);
    const void *always[] = {c->mode, c->stall, c->rank, c->clearance, c->radius, c->speed};
    const void *to_read[] = {c->pose.x, c->pose.y, c->preferred_vx, c->preferred_vy};
    columns_prefetch(always, COUNT_OF(always), first, lanes);
    if (!keeps_preferred(pass)) columns_prefetch(to_read, COUNT_OF(to_read), first, lanes);
}

/* Each record says where the next is, so they come in a round at a time. */
WIDE_INLINE void prefetch_orders(const FollowingPass *pass, const Columns *c, const int32_t *lanes, int32_t count)
{
    const Crowd *crowd = pass->crowd;
    for (int32_t i = 0; i < count; i++) prefetch_bytes(&crowd->agents[c->slot[lanes[i]]], sizeof(Agent));
    const Agent *routed[FOLLOWING_BATCH];
    int32_t routed_count = 0;
    for (int32_t i = 0; i < count; i++) {
        const Agent *agent = routed[routed_count] = &crowd->agents[c->slot[lanes[i]]];
        if (c->mode[lanes[i]] >= 0) fields_prefetch(pass->fields, c->mode[lanes[i]], column_position(c, lanes[i]));
        else if (agent->order.target) prefetch_bytes(agent->order.target, sizeof(Target));
        routed_count += agent->order.follower != 0;
    }
    followers_prefetch(pass->followers, routed, routed_count);
}

/* Hands each on, to have its rank reviewed or else its record read. */
WIDE_INLINE void look_at_fields(const FollowingPass *pass, const Columns *c, Leftovers *left, int32_t first,
                                int32_t count, bool on_turn)
{
    int32_t lanes[FOLLOWING_BATCH];
    const int32_t listed = list_indices(left->unheaded, first, count, lanes);
    for (int32_t i = 0; i < listed; i++) fields_prefetch(pass->fields, c->mode[lanes[i]], column_position(c, lanes[i]));
    prefetch_walls(pass->crowd->level, c, lanes, listed);
    for (int32_t i = 0; i < listed; i++) {
        const uint32_t at = (uint32_t)(lanes[i] - first);
        if (!decide_by_field(pass, lanes[i])) left->unaimed[at / 64] |= 1ULL << at % 64;
        else left->unranked[at / 64] |= (uint64_t)on_turn << at % 64;
    }
}

void WIDE_NAME(follow_row)(const FollowingPass *pass, int32_t index)
{
    const Crowd *crowd = pass->crowd;
    const Columns c = crowd->store.now;
    const GridRow *row = &crowd->grid.rows.items[index];
    const bool on_turn = row_has_turn(&pass->schedule, index);
    int32_t result_count = 0;
    for (int32_t first = row->first, end = row_end(row); first < end; first += FOLLOWING_BATCH) {
        const int32_t count = min_int(end - first, FOLLOWING_BATCH);
        Leftovers left = follow_batch(pass, &c, index, first, count);
        look_at_fields(pass, &c, &left, first, count, on_turn);
        int32_t lanes[FOLLOWING_BATCH];
        const int32_t unaimed = list_indices(left.unaimed, first, count, lanes);
        prefetch_orders(pass, &c, lanes, unaimed);
        prefetch_walls(crowd->level, &c, lanes, unaimed);
        prefetch_stretch(pass, &c, index, first + FOLLOWING_BATCH);
        review_ranks(crowd, lanes + unaimed, list_indices(left.unranked, first, count, lanes + unaimed));
        for (int32_t i = 0; i < unaimed; i++)
            if (decide_at_index(pass, lanes[i], on_turn))
                crowd->with_results.items[row->first + result_count++] = crowd_id(crowd, c.slot[lanes[i]]);
    }
    crowd->row_result_counts.items[index] = result_count;
}
