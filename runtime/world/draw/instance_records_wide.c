#include "base/simd/wide_records.h"
#include "crowd/background/segment_lanes.h"
#include "crowd/defs/model.h"
#include "crowd/store/flyers.h"
#include "world/draw/instance_records.h"

static const float STRIDE = 1024.0F / 768; /* m for a left and a right step; it divides STRIDE_WRAP */
static const float FAR_STEP = 0.7F;        /* m: about half a second's walk, by which the stride of the far moves on */

/* Clothes: muted, so that a crowd reads as one and its members still differ. */
static const uint32_t TINTS[] = {0xB5483A, 0xD9823B, 0xE0B94F, 0x7C9A4A, 0x3F7F6B, 0x4C93A8, 0x3D5F94, 0x2F3D5C,
                                 0x7A5A96, 0xC4708A, 0x8A5A3C, 0xC9B391, 0xE8E2D4, 0x8D949B, 0x4A4F57, 0x96303F};

enum { LEVEL_FAR = 2, TURN_TICKS = 10, LANES_AHEAD = 8 * LANES, CHUNKS_AHEAD = 3 };

typedef struct Drawn {
    Wide x, y, altitude, heading, bank, speed, radius, walked;
    Mask slot, generation, kind, tier;
} Drawn;

WIDE_INLINE int32_t kind_of(const Crowd *crowd, int32_t profile)
{
    return crowd->profiles.by_id.items[profile]->kind->number;
}

WIDE_INLINE uint32_t first_lanes(int32_t count) { return (1U << (uint32_t)min_int(count, LANES)) - 1; }

/* The motion of eight lanes. A body is drawn where the game has put it, which is no tick's doing. */
WIDE_INLINE Drawn draw_lanes(const Crowd *crowd, int32_t lane, float alpha)
{
    const Columns *c = &crowd->store.now;
    const Wide vx = wide_load(c->pose.vx + lane);
    const Wide vy = wide_load(c->pose.vy + lane);
    Drawn drawn = {
        .speed = wide_length(vx, vy),
        .heading = wide_wrap_angle(wide_load(c->pose.heading + lane) + wide_load(c->pose.turn + lane) * (alpha - 1)),
        .radius = wide_load(c->radius + lane),
        .slot = wide_load_int(c->slot + lane)};
    const Mask unmoved = ~wide_above(wide_load(c->response + lane), wide(0)) & wide_less(wide_int(0), drawn.slot);
    uint32_t bodies = 0;
    for (uint32_t bits = wide_bits(unmoved); bits; bits &= bits - 1)
        if (crowd->agents[c->slot[lane + __builtin_ctz(bits)]].body) bodies |= bits & (0U - bits);
    drawn.kind = wide_mask(bodies);
    const Wide lag = wide_only(~drawn.kind, wide((alpha - 1) * TICK_SECONDS));
    drawn.x = wide_load(c->pose.x + lane) + vx * lag;
    drawn.y = wide_load(c->pose.y + lane) + vy * lag;
    drawn.walked = wide_load(c->pose.stride + lane) + drawn.speed * lag;
    return drawn;
}

WIDE_INLINE Drawn draw_segments(const Crowd *crowd, const BackgroundSegment *first, int32_t count, float alpha)
{
    Wide words[LANES];
    wide_load_records(first->words, count, words);
    const Wide vx = words[WORD(BackgroundSegment, velocity.x)];
    const Wide vy = words[WORD(BackgroundSegment, velocity.y)];
    const WideBits timing = (WideBits)words[WORD(BackgroundSegment, timing)];
    const int32_t length = crowd->background.segment_ticks;
    const Wide ticks = segment_ages(timing, (uint32_t)crowd->tick) + (alpha - 1);
    const Wide seconds = wide_min(ticks, segment_lengths(&crowd->background, timing)) * TICK_SECONDS;
    const Wide turn = (wide_bit_field(timing, 0, TURN_BITS) - (float)TURN_STEPS) * (PI / TURN_STEPS);
    const Wide turn_left = wide_clamp(1 - ticks * (1 / (float)min_int(length, TURN_TICKS)), 0, 1);
    const Wide speed = wide_length(vx, vy);
    return (Drawn){.x = words[WORD(BackgroundSegment, origin.x)] + vx * seconds,
                   .y = words[WORD(BackgroundSegment, origin.y)] + vy * seconds,
                   .heading = wide_wrap_angle(words[WORD(BackgroundSegment, heading)] - turn * turn_left),
                   .speed = speed,
                   .walked = words[WORD(BackgroundSegment, stride)] + speed * seconds,
                   .tier = wide_int(THRONG_TIER_BACKGROUND)};
}

/* Into lane `n`. A wingbeat counts as a stride. */
WIDE_INLINE void draw_flyer(const Crowd *crowd, int32_t index, float alpha, Drawn *drawn, int32_t n)
{
    const Flyer *flyer = &crowd->flyers.items[index];
    const FlightPose *pose = &crowd->flyers.poses[index];
    const float lag = crowd->tiers.frozen[THRONG_TIER_MID] ? 0 : (alpha - 1) * TICK_SECONDS;
    drawn->x[n] = pose->position.x + pose->velocity.x * lag;
    drawn->y[n] = pose->position.y + pose->velocity.y * lag;
    drawn->altitude[n] = max_float(pose->altitude + pose->climb * lag, LEAST_ALTITUDE);
    drawn->heading[n] = angle_wrap(vec_angle(pose->facing) + pose->turn * lag);
    drawn->bank[n] = flight_bank(pose);
    drawn->speed[n] = pose->speed;
    drawn->radius[n] = flyer->radius;
    drawn->walked[n] = (pose->beat + flyer->beat_rate * lag) * STRIDE;
    drawn->slot[n] = flyer->slot;
    drawn->generation[n] = (int32_t)crowd->generations[flyer->slot];
    drawn->kind[n] = kind_of(crowd, flyer->profile);
    drawn->tier[n] = THRONG_TIER_MID;
}

Likeness WIDE_NAME(portray_one)(const Crowd *crowd, int32_t slot, float alpha)
{
    const int32_t entry = crowd->entries[slot];
    const int32_t n = entry >= 0 ? entry % LANES : 0;
    Drawn drawn = {0};
    if (entry >= 0) drawn = draw_lanes(crowd, entry - n, alpha);
    else if (entry_is_flyer(entry)) draw_flyer(crowd, flyer_index(crowd, slot), alpha, &drawn, n);
    else drawn = draw_segments(crowd, segment_at(&crowd->background, entry), 1, alpha);
    return (Likeness){{drawn.x[n], drawn.y[n]}, drawn.heading[n]};
}

WIDE_INLINE uint32_t lanes_in_view(const Box *view, const Drawn *drawn)
{
    const Wide r = drawn->radius;
    return wide_bits(~(wide_below(drawn->x, view->low.x - r) | wide_above(drawn->x, view->high.x + r) |
                       wide_below(drawn->y, view->low.y - r) | wide_above(drawn->y, view->high.y + r)));
}

/* Without a focus, everybody is near. */
WIDE_INLINE Mask levels_of_detail(const Sitting *sitting, const Drawn *drawn)
{
    const Tiers *tiers = &sitting->crowd->tiers;
    Wide least = wide(sitting->focus_bits ? INFINITY : 0);
    for (uint64_t bits = sitting->focus_bits; bits; bits &= bits - 1) {
        const Wide dx = drawn->x - tiers->foci[__builtin_ctzll(bits)].x;
        const Wide dy = drawn->y - tiers->foci[__builtin_ctzll(bits)].y;
        least = wide_min(least, dx * dx + dy * dy);
    }
    Mask level = wide_int(COUNT_OF(LEVEL_REACHES));
    for (int32_t i = 0; i < COUNT_OF(LEVEL_REACHES); i++)
        level += wide_below(least, wide(LEVEL_REACHES[i] * LEVEL_REACHES[i]));
    return level;
}

/* As a loop, since GCC passes a vector of eight doubles through memory piece by piece. */
WIDE_INLINE Wide units_out(const Units *units, double origin, Wide metres)
{
    const double meter = units->meter;
    float numbers[LANES];
    wide_store(numbers, metres);
#pragma GCC unroll 1
    for (int32_t n = 0; n < LANES; n++) numbers[n] = (float)(origin + (double)numbers[n] * meter);
    return wide_load(numbers);
}

/* Four bytes in the order that memory has them. */
WIDE_INLINE WideBits pack_bytes(WideBits first, WideBits second, WideBits third, WideBits fourth)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return first << 24U | second << 16U | third << 8U | fourth;
#else
    return first | second << 8U | third << 16U | fourth << 24U;
#endif
}

WIDE_INLINE void add_records(Sitting *sitting, const Drawn *drawn, uint32_t lanes)
{
    const Crowd *crowd = sitting->crowd;
    const Units *units = &sitting->units;
    const float meter = (float)units->meter;
    const WideBits look = wide_hash((WideBits)drawn->slot + (WideBits)drawn->generation * 0x6A09E667U +
                                    (uint32_t)hash_mix(crowd->seed, 0));
    const Mask level = levels_of_detail(sitting, drawn);
    const Mask smooth = wide_less(level, wide_int(LEVEL_FAR)) | wide_above(drawn->altitude, wide(0));
    const Wide stepped = FAR_STEP * wide_from_int(wide_to_int(drawn->walked * (1 / FAR_STEP)));
    const Wide strides =
        wide_pick(smooth, drawn->walked, stepped) * (1 / STRIDE) + 8 + wide_bit_field(look, 20, 12) * 0x1p-12F;
    const Wide motion[LANES] = {units_out(units, units->origin_x, drawn->x),
                                units_out(units, units->origin_y, drawn->y),
                                drawn->altitude * meter,
                                drawn->heading,
                                drawn->bank,
                                drawn->speed * meter,
                                drawn->radius * meter,
                                strides - wide_from_int(wide_to_int(strides))};
    const Wide looks[LANES] = {
        (Wide)wide_look_up(TINTS, (Mask)(look >> 16U & 15U)), (Wide)drawn->kind,
        (Wide)pack_bytes(look & 255U, look >> 8U & 255U, (WideBits)level, (WideBits)drawn->tier)};
    double ids[LANES];
#pragma GCC unroll 1
    for (int32_t n = 0; n < LANES; n++) ids[n] = (double)drawn->generation[n] * (1 << SLOT_BITS) + drawn->slot[n];
    Wide motions[LANES];
    Wide outfits[LANES];
    wide_make_records(motion, motions);
    wide_make_records(looks, outfits);
    ThrongInstance *record = sitting->records + sitting->count;
    for (size_t at = 0; at < LANES * sizeof *record; at += 64)
        prefetch_to_write((const char *)(record + 6 * LANES) + at);
    for (; lanes; lanes &= lanes - 1, record++) {
        const int32_t n = __builtin_ctz(lanes);
        record->id = ids[n];
        memcpy((char *)record + offsetof(ThrongInstance, x), &motions[n], sizeof(Wide));
        memcpy((char *)record + offsetof(ThrongInstance, tint), &outfits[n],
               sizeof *record - offsetof(ThrongInstance, tint));
    }
    sitting->count = (int32_t)(record - sitting->records);
}

_Static_assert(offsetof(ThrongInstance, tint) == offsetof(ThrongInstance, x) + sizeof(Wide) &&
                   offsetof(ThrongInstance, variant) == offsetof(ThrongInstance, tint) + 2 * sizeof(int32_t),
               "add_records writes the members in runs");

#define EACH_LANE(value)                                                                                               \
    {                                                                                                                  \
        value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)                                 \
    }

static uint32_t heroes_among(const Crowd *crowd, int32_t first, uint32_t lanes)
{
    if (crowd->tiers.counts[THRONG_TIER_HERO] == 0) return 0;
    if (!crowd->grid.stale && first < crowd->grid.sorted) return crowd->grid.hero_lanes[first / LANES];
    uint32_t heroes = 0;
    for (; lanes; lanes &= lanes - 1)
        if (crowd->agents[crowd->store.now.slot[first + __builtin_ctz(lanes)]].tier == THRONG_TIER_HERO)
            heroes |= lanes & (0U - lanes);
    return heroes;
}

WIDE_INLINE Mask kinds_of(const Crowd *crowd, WideInt profiles)
{
    const WideStored each = profiles;
#define KIND(n) kind_of(crowd, each[n])
    return (Mask)EACH_LANE(KIND);
}

WIDE_INLINE void prefetch_lanes(const Crowd *crowd, int32_t lane)
{
    const Columns *c = &crowd->store.now;
    const void *drawn[] = {c->pose.x,      c->pose.y, c->pose.vx,  c->pose.vy, c->pose.heading, c->pose.turn,
                           c->pose.stride, c->radius, c->response, c->profile, c->generation,   c->slot};
    if (lane % PAIR_LANES == 0 && lane < crowd->store.used) columns_prefetch(drawn, COUNT_OF(drawn), lane, PAIR_LANES);
}

static void portray_lanes(Sitting *sitting, int32_t first, int32_t end)
{
    const Crowd *crowd = sitting->crowd;
    const Columns *c = &crowd->store.now;
    if (!sitting->records) sitting->count += end - first;
    for (int32_t lane = first; sitting->records && lane < end; lane += LANES) {
        prefetch_lanes(crowd, lane + LANES_AHEAD);
        Drawn drawn = draw_lanes(crowd, lane, sitting->alpha);
        const uint32_t lanes = lanes_in_view(&sitting->view, &drawn) & first_lanes(end - lane) &
                               wide_bits(wide_less(wide_int(0), drawn.slot));
        if (!lanes) continue;
        const Mask shown = wide_mask(lanes);
        const int32_t some_profile = c->profile[lane + __builtin_ctz(lanes)];
        drawn.generation = wide_load_int(c->generation + lane);
        drawn.kind |= kinds_of(crowd, (wide_load_int(c->profile + lane) & shown) | (some_profile & ~shown));
        drawn.tier =
            THRONG_TIER_MID + (wide_mask(heroes_among(crowd, lane, lanes)) & (THRONG_TIER_HERO - THRONG_TIER_MID));
        add_records(sitting, &drawn, lanes);
    }
}

static void portray_columns(Sitting *sitting, Box near)
{
    const Grid *grid = &sitting->crowd->grid;
    for (int32_t index = grid_row_of(grid, near.low.y); grid->sorted > 0 && index <= grid_row_of(grid, near.high.y);
         index++) {
        const GridRow *row = &grid->rows.items[index];
        if (row->count > 0)
            portray_lanes(sitting, grid_seek(grid, row, near.low.x) / LANES * LANES, grid_seek(grid, row, near.high.x));
    }
    portray_lanes(sitting, grid->sorted, sitting->crowd->store.used);
}

static void portray_chunk(Sitting *sitting, int32_t chunk)
{
    const Crowd *crowd = sitting->crowd;
    const BackgroundSegment *segments = segments_of(&crowd->background, chunk);
    const int32_t count = crowd->background.chunks.items[chunk].count;
    for (int32_t i = 0; i < count; i += LANES) {
        Drawn drawn = draw_segments(crowd, segments + i, count - i, sitting->alpha);
        const BackgroundAgent *first = background_agents_of(&crowd->background, chunk) + i;
        const float *rows[LANES];
        for (int32_t n = 0; n < LANES; n++) rows[n] = first[count - i >= LANES ? n : min_int(n, count - i - 1)].words;
        Wide who[4];
        wide_gather_quads(rows, 0, who);
        drawn.radius = who[WORD(BackgroundAgent, radius)];
        const uint32_t lanes = lanes_in_view(&sitting->view, &drawn) & first_lanes(count - i);
        if (!lanes) continue;
        drawn.slot = (Mask)who[WORD(BackgroundAgent, slot)];
        drawn.generation = (Mask)who[WORD(BackgroundAgent, generation)];
        drawn.kind = kinds_of(crowd, (Mask)who[WORD(BackgroundAgent, profile)]);
        add_records(sitting, &drawn, lanes);
    }
}

/* Chunks that are being fetched while those before them are portrayed. */
typedef struct Waiting {
    int32_t chunks[CHUNKS_AHEAD];
    uint32_t count; /* that have come */
} Waiting;

static void take_turn(Sitting *sitting, Waiting *waiting, int32_t chunk)
{
    int32_t *place = &waiting->chunks[waiting->count % CHUNKS_AHEAD];
    if (waiting->count++ >= CHUNKS_AHEAD && *place != NO_CHUNK) portray_chunk(sitting, *place);
    *place = chunk;
}

static void portray_cells(Sitting *sitting, const BackgroundCell *first, const BackgroundCell *last, Waiting *waiting)
{
    const Background *background = &sitting->crowd->background;
    const BackgroundChunk *chunks = background->chunks.items;
    for (const BackgroundCell *cell = first; cell <= last; cell++) prefetch(&chunks[max_int(cell->chunk, 0)]);
    for (const BackgroundCell *cell = first; cell <= last; cell++)
        for (int32_t at = cell->chunk; at != NO_CHUNK; at = chunks[at].next) {
            prefetch(&chunks[max_int(chunks[at].next, 0)]);
            background_fetch(background, at);
            take_turn(sitting, waiting, at);
        }
}

static void portray_background(Sitting *sitting, Box near)
{
    const Background *background = &sitting->crowd->background;
    const CellRange range = background_cells_reaching(background, near);
    Waiting waiting = {0};
    for (int32_t row = range.rows.first; row <= range.rows.last; row++) {
        const BackgroundCell *cells = background->cells + (ptrdiff_t)row * background->columns;
        if (sitting->records) portray_cells(sitting, cells + range.columns.first, cells + range.columns.last, &waiting);
        else
            for (int32_t column = range.columns.first; column <= range.columns.last; column++)
                sitting->count += cells[column].count;
    }
    for (int32_t i = 0; i < CHUNKS_AHEAD; i++) take_turn(sitting, &waiting, NO_CHUNK);
}

static void portray_flyers(Sitting *sitting)
{
    const int32_t count = sitting->crowd->flyers.count;
    if (!sitting->records) sitting->count += count;
    for (int32_t first = 0; sitting->records && first < count; first += LANES) {
        Drawn drawn = {0};
        for (int32_t n = 0; n < min_int(count - first, LANES); n++)
            draw_flyer(sitting->crowd, first + n, sitting->alpha, &drawn, n);
        add_records(sitting, &drawn, lanes_in_view(&sitting->view, &drawn) & first_lanes(count - first));
    }
}

void WIDE_NAME(portray_all)(Sitting *sitting)
{
    const Crowd *crowd = sitting->crowd;
    const float fastest = max_float(crowd->grid.fastest, crowd->background.fastest);
    const Box near = box_grow(sitting->view, crowd_widest(crowd) + travel_between_sorts(fastest));
    portray_columns(sitting, box_grow(near, grid_displacement(&crowd->grid)));
    portray_background(sitting, near);
    portray_flyers(sitting);
}
