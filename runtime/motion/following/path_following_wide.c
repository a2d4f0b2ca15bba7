/* Path following for agents that only follow a field, or sleep, a block at a time. The rest go to path_following.c. */
#include "base/simd/wide.h"
#include "crowd/columns/index_lists.h"
#include "crowd/defs/model.h"
#include "motion/following/path_following.h"

#include <stddef.h>

/* The words that end a FlowMap. */
enum { SPREAD = 2, ORIGIN_X, ORIGIN_Y, SCALE, WIDTH, HEIGHT, MAP_WORDS };
#define MAP_WORDS_AT (offsetof(FlowMap, origin) - ORIGIN_X * sizeof(float))
_Static_assert(offsetof(FlowMap, height) == MAP_WORDS_AT + HEIGHT * sizeof(float), "FlowMap has changed");

static const uint8_t NO_HEADING = FLOW_HEADINGS;
static const FlowMap NO_MAP = {.codes = &NO_HEADING, .leeways = &NO_LEEWAY, .width = 1, .height = 1};

WIDE_INLINE Mask cell_along(Wide offset, Wide scale, Wide count)
{
    const Mask cell = __builtin_convertvector(wide_clamp(offset * scale, 0, 1e9F), Mask);
    return wide_min_int(cell, (Mask)count - 1);
}

WIDE_INLINE WideInt square_of(WideInt cell) { return (WideInt)((WideBits)cell / LEEWAY_CELLS); }

/* Where a block reads its fields. */
typedef struct Reading {
    const uint8_t *codes[LANES];
    const Leeway *leeways[LANES];
    Wide center_x, center_y; /* of the leeway's square, from the walker */
    Wide spread;
} Reading;

/* Finds and prefetches what flow_code and flow_own_line would read. */
WIDE_INLINE void find_codes(const Columns *c, const FlowMap *maps, int32_t block, Reading *reading)
{
    const FlowMap *own[LANES];
    const float *words[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        own[lane] = c->mode[block + lane] >= 0 ? maps + c->mode[block + lane] : &NO_MAP;
        words[lane] = (const float *)((const char *)own[lane] + MAP_WORDS_AT);
    }
    Wide map[MAP_WORDS];
    wide_transpose(words, map);
    const Wide x = wide_load(c->pose.x + block) - map[ORIGIN_X];
    const Wide y = wide_load(c->pose.y + block) - map[ORIGIN_Y];
    const Mask column = cell_along(x, map[SCALE], map[WIDTH]);
    const Mask row = cell_along(y, map[SCALE], map[HEIGHT]);
    const WideStored squares = square_of(row) * (square_of((Mask)map[WIDTH] - 1) + 1) + square_of(column);
    const Wide side = (float)LEEWAY_CELLS / wide_max(map[SCALE], wide(1e-3F));
    reading->center_x = (__builtin_convertvector(square_of(column), Wide) + 0.5F) * side - x;
    reading->center_y = (__builtin_convertvector(square_of(row), Wide) + 0.5F) * side - y;
    reading->spread = map[SPREAD];
    const WideStored cells = row * (Mask)map[WIDTH] + column;
    for (int lane = 0; lane < LANES; lane++) {
        prefetch(reading->codes[lane] = own[lane]->codes + cells[lane]);
        prefetch(reading->leeways[lane] = own[lane]->leeways + squares[lane]);
    }
}

WIDE_INLINE Mask lanes_with_field(const Columns *c, int32_t block)
{
    return wide_less(wide_int(MODE_ORDER), wide_load_int(c->mode + block));
}

/* Counts sleep down, and returns those whose sleep is over or who have been shoved. */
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

/* What is left to do for a batch, with a bit for each agent. */
typedef struct Remaining {
    uint64_t undecided[FOLLOWING_BATCH / 64];  /* need a look at their record */
    uint64_t no_heading[FOLLOWING_BATCH / 64]; /* need a closer look at their field */
    uint64_t near_walls[FOLLOWING_BATCH / 64]; /* have their preferred velocity, and may be in a narrow passage */
} Remaining;

WIDE_INLINE Wide leeway_lanes(WideBits leeway, uint32_t byte)
{
    return __builtin_convertvector((WideInt)(leeway << (24 - 8 * byte)) >> 24, Wide) * LEEWAY_UNIT;
}

/* As flow_own_line. */
WIDE_INLINE void take_own_lines(const Columns *c, int32_t block, const Reading *reading, uint32_t tick, Wide *x,
                                Wide *y)
{
    WideBits leeway;
    for (int lane = 0; lane < LANES; lane++) leeway[lane] = *reading->leeways[lane];
    const WideBits slot = (WideBits)wide_load_int(c->slot + block);
    const Wide phase = __builtin_convertvector((WideInt)(slot * MEANDER_HASH + tick * MEANDER_RATE), Wide);
    const Wide most = MEANDER * wide_min(reading->spread, wide(MEANDER_SPREAD));
    Wide sine = wide_only(~wide_is_zero((WideInt)(leeway & LEEWAY_OPEN)), (wide_abs(phase) * 0x1p-30F - 1) * most);
    Wide cosine = 1 - 0.5F * sine * sine;

    const Wide room = leeway_lanes(leeway, LEEWAY_ROOM_BYTE);
    const Mask by_corner = wide_above(wide_abs(room) * reading->spread, wide(0));
    if (wide_any(by_corner)) {
        const Wide corner_x = reading->center_x + leeway_lanes(leeway, 0);
        const Wide corner_y = reading->center_y + leeway_lanes(leeway, 1);
        const Mask on_right = wide_above(room, wide(0));
        const Wide side = wide_pick(on_right, wide(1), wide(-1));
        const Wide lane = __builtin_convertvector((WideInt)(slot * LANE_HASH >> 8U), Wide) * 0x1p-24F;
        const Wide least = wide_load(c->radius + block) + LEAST_BERTH;
        const Wide width = wide_min(wide_positive(ROOM_USED * wide_abs(room) - 2 * least), reading->spread);
        const Wide nearness = 1 / wide_max(wide_length(corner_x, corner_y), wide(1e-3F));
        const Wide berth =
            wide_min((least + width * wide_pick(on_right, lane, 1 - lane)) * nearness, wide(STEEPEST_BERTH));
        const Wide aside = side * (*x * corner_y - *y * corner_x) * nearness;
        const Mask rounds = by_corner & wide_above(*x * corner_x + *y * corner_y, wide(0)) &
                            wide_above(aside, wide(-BEHIND_CORNER)) & wide_below(aside, berth);
        *x = wide_pick(rounds, corner_x * nearness, *x);
        *y = wide_pick(rounds, corner_y * nearness, *y);
        sine = wide_pick(rounds, -side * berth, sine);
        cosine = wide_pick(rounds, wide_sqrt(1 - berth * berth), cosine);
    }
    const Wide turned_x = *x * cosine - *y * sine;
    *y = *y * cosine + *x * sine;
    *x = turned_x;
}

/* Returns those whose field has a heading for them. */
WIDE_INLINE Mask follow_headings(const FollowingPass *pass, const Columns *c, int32_t block, const Reading *reading,
                                 Mask plain)
{
    Wide x;
    Wide y;
    for (int lane = 0; lane < LANES; lane++) {
        const Vec2 heading = pass->headings[*reading->codes[lane]];
        x[lane] = heading.x;
        y[lane] = heading.y;
    }
    const Mask headed = plain & wide_above(wide_abs(x) + wide_abs(y), wide(0));
    take_own_lines(c, block, reading, (uint32_t)pass->crowd->tick, &x, &y);
    const Wide speed = wide_load(c->speed + block);
    wide_store_only(headed, c->preferred_vx + block, x * speed);
    wide_store_only(headed, c->preferred_vy + block, y * speed);
    return headed;
}

WIDE_INLINE bool keeps_preferred(const FollowingPass *pass, int32_t row)
{
    return pass->may_keep_preferred && row_turn_is_light(&pass->schedule, row);
}

/* A bit for each lane whose preferred velocity is out of date. */
WIDE_INLINE uint32_t lanes_to_renew(const FollowingPass *pass, const Columns *c, int32_t row, int32_t block, bool keeps)
{
    const uint32_t due = due_lanes(&pass->schedule, row, block);
    if (!keeps) return due;
    return due & (pass->crowd->grid.hero_lanes[block / LANES] |
                  wide_bits(wide_above(wide_load(c->speed + block), wide(FASTEST_KEPT))));
}

/* Whose turn it is to decide anew, among those who do on one step in `mask` + 1. */
WIDE_INLINE Mask lanes_on_turn(const Columns *c, int32_t block, int32_t step, WideInt mask)
{
    return wide_is_zero((wide_load_int(c->slot + block) + step) & mask);
}

/* A field to someone on the move is soon out of date, so its users have their records read now and then. */
WIDE_INLINE Mask chasers_on_turn(const FollowingPass *pass, const Columns *c, int32_t block, int32_t step, Mask guided)
{
    uint32_t chasers = 0;
    for (uint32_t lanes = wide_bits(guided & lanes_on_turn(c, block, step, wide_int(LONGEST_STEADY - 1))); lanes;
         lanes &= lanes - 1)
        chasers |= fields_is_brief(pass->fields, c->mode[block + __builtin_ctz(lanes)]) ? lanes & -lanes : 0;
    return wide_mask(chasers);
}

WIDE_INLINE Mask may_be_in_gap(const Columns *c, int32_t block)
{
    return wide_below(wide_load(c->clearance + block), wide_load(c->radius + block) + 0.5F * PASSING_MARGIN);
}

WIDE_INLINE Remaining follow_batch(const FollowingPass *pass, const Columns *c, int32_t row, int32_t first,
                                   int32_t count)
{
    const bool on_turn = row_has_turn(&pass->schedule, row);
    const FlowMap *maps = fields_maps(pass->fields);
    Reading readings[FOLLOWING_BATCH / LANES];
    const bool keeps = keeps_preferred(pass, row);
    uint8_t renewed[FOLLOWING_BATCH / LANES];
    bool has_codes[FOLLOWING_BATCH / LANES];
    for (int32_t at = 0; at < count; at += LANES) {
        renewed[at / LANES] = (uint8_t)lanes_to_renew(pass, c, row, first + at, keeps);
        has_codes[at / LANES] = wide_bits(lanes_with_field(c, first + at)) & renewed[at / LANES];
        if (has_codes[at / LANES]) find_codes(c, maps, first + at, &readings[at / LANES]);
    }

    Remaining left = {0};
    const int32_t step = steady_step(pass);
    const bool has_chasers = fields_any_is_brief(pass->fields);
    for (int32_t at = 0; at < count; at += LANES) {
        const int32_t block = first + at;
        const uint32_t due = due_lanes(&pass->schedule, row, block);
        const WideInt mode = wide_load_int(c->mode + block);
        const Mask guided = lanes_with_field(c, block);
        const Mask keeps_way = wide_less(mode, wide_int(MODE_STEADY)) & wide_less(wide_int(MODE_ASLEEP), mode);
        const Mask steady = guided | keeps_way;
        Mask undecided = wide_equal(mode, wide_int(MODE_ORDER)) | wake_sleepers(c, block, on_turn);
        if (wide_bits(steady) & due) {
            Mask plain = wide_mask(due) & steady & wide_below(wide_load(c->stall + block), wide(STALL_NOTICED));
            if (has_chasers) plain &= ~chasers_on_turn(pass, c, block, step, guided);
            const Mask renews = (guided & wide_mask(renewed[at / LANES])) |
                                (keeps_way & lanes_on_turn(c, block, step, MODE_STEADY - mode));
            Mask decided = plain & ~renews;
            const Mask reads = plain & guided & renews;
            if (has_codes[at / LANES]) decided |= follow_headings(pass, c, block, &readings[at / LANES], reads);
            left.no_heading[at / 64] |= (uint64_t)wide_bits(reads & ~decided) << (uint32_t)at % 64;
            undecided |= steady & ~decided & ~reads;
            if (on_turn)
                left.near_walls[at / 64] |=
                    (uint64_t)(wide_bits(decided & may_be_in_gap(c, block)) & renewed[at / LANES]) << (uint32_t)at % 64;
        }
        left.undecided[at / 64] |= (uint64_t)(wide_bits(undecided) & due) << (uint32_t)at % 64;
    }
    return left;
}

/* The batch from that index, or else the first of the next row to have this turn. */
WIDE_INLINE void prefetch_batch(const FollowingPass *pass, const Columns *c, int32_t row, int32_t first)
{
    const Crowd *crowd = pass->crowd;
    const GridRow *grid_row = &crowd->grid.rows.items[row];
    if (!row_has_turn(&pass->schedule, row)) return;
    if (first >= row_end(grid_row)) {
        if (row + crowd->tiers.mid_ticks >= crowd->grid.row_count) return;
        grid_row += crowd->tiers.mid_ticks;
        first = grid_row->first;
    }
    if (grid_row->idle_ticks == ROW_ASLEEP) return;
    const int32_t count = min_int(row_end(grid_row) - first, FOLLOWING_BATCH);
    const void *always[] = {c->mode, c->stall, c->clearance, c->radius, c->speed};
    const void *to_read[] = {c->pose.x, c->pose.y, c->preferred_vx, c->preferred_vy};
    columns_prefetch(always, COUNT_OF(always), first, count);
    if (!keeps_preferred(pass, (int32_t)(grid_row - crowd->grid.rows.items)))
        columns_prefetch(to_read, COUNT_OF(to_read), first, count);
}

/* Each record says where the next is, so they are prefetched one level at a time. */
WIDE_INLINE void prefetch_orders(const FollowingPass *pass, const Columns *c, const int32_t *indices, int32_t count)
{
    const Crowd *crowd = pass->crowd;
    for (int32_t i = 0; i < count; i++) prefetch_bytes(&crowd->agents[c->slot[indices[i]]], sizeof(Agent));
    const Agent *routed[FOLLOWING_BATCH];
    int32_t routed_count = 0;
    for (int32_t i = 0; i < count; i++) {
        const Agent *agent = routed[routed_count] = &crowd->agents[c->slot[indices[i]]];
        if (c->mode[indices[i]] >= 0)
            fields_prefetch(pass->fields, c->mode[indices[i]], column_position(c, indices[i]));
        else if (agent->order.target) prefetch_bytes(agent->order.target, sizeof(Target));
        routed_count += agent->order.follower != 0;
    }
    followers_prefetch(pass->followers, routed, routed_count);
}

/* Hands each on, to look for a gap round it or else have its record read. */
WIDE_INLINE void look_at_fields(const FollowingPass *pass, const Columns *c, Remaining *left, int32_t first,
                                int32_t count, bool on_turn)
{
    int32_t indices[FOLLOWING_BATCH];
    const int32_t listed = list_indices(left->no_heading, first, count, indices);
    for (int32_t i = 0; i < listed; i++)
        fields_prefetch(pass->fields, c->mode[indices[i]], column_position(c, indices[i]));
    prefetch_walls(pass->crowd->level, c, indices, listed);
    for (int32_t i = 0; i < listed; i++) {
        const uint32_t at = (uint32_t)(indices[i] - first);
        if (!decide_by_field(pass, indices[i])) left->undecided[at / 64] |= 1ULL << at % 64;
        else left->near_walls[at / 64] |= (uint64_t)on_turn << at % 64;
    }
}

void WIDE_NAME(follow_row)(const FollowingPass *pass, int32_t row)
{
    const Crowd *crowd = pass->crowd;
    const Columns c = crowd->store.now;
    const GridRow *grid_row = &crowd->grid.rows.items[row];
    const bool on_turn = row_has_turn(&pass->schedule, row);
    int32_t result_count = 0;
    for (int32_t first = grid_row->first, end = row_end(grid_row); first < end; first += FOLLOWING_BATCH) {
        const int32_t count = min_int(end - first, FOLLOWING_BATCH);
        Remaining left = follow_batch(pass, &c, row, first, count);
        look_at_fields(pass, &c, &left, first, count, on_turn);
        int32_t indices[FOLLOWING_BATCH];
        const int32_t undecided = list_indices(left.undecided, first, count, indices);
        prefetch_orders(pass, &c, indices, undecided);
        prefetch_walls(crowd->level, &c, indices, undecided);
        prefetch_batch(pass, &c, row, first + FOLLOWING_BATCH);
        int32_t *in_gaps = indices + undecided;
        const int32_t noticed = gaps_notice(crowd, in_gaps, list_indices(left.near_walls, first, count, in_gaps));
        for (int32_t i = 0; i < noticed; i++) {
            crowd->agents[c.slot[in_gaps[i]]].result = RESULT_IN_GAP;
            crowd->with_results.items[grid_row->first + result_count++] = crowd_id(crowd, c.slot[in_gaps[i]]);
        }
        for (int32_t i = 0; i < undecided; i++)
            if (decide_at_index(pass, indices[i], on_turn))
                crowd->with_results.items[grid_row->first + result_count++] = crowd_id(crowd, c.slot[indices[i]]);
    }
    crowd->row_result_counts.items[row] = result_count;
}
