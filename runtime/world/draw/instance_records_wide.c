#include "base/simd/wide_records.h"
#include "crowd/background/segment_lanes.h"
#include "crowd/columns/gait_lanes.h"
#include "crowd/defs/model.h"
#include "crowd/store/flyers.h"
#include "world/draw/instance_records.h"
#include "world/draw/shown_activity.h"

static const float STRIDE = 1024.0F / 768; /* m for a left and a right step; it divides STRIDE_WRAP */
static const float FAR_STEP = 0.7F; /* m: the stride of a far agent advances in steps of this, half a second's walk */

/* Clothes: muted, so that a crowd reads as one and its members still differ. */
static const uint32_t TINTS[] = {0xB5483A, 0xD9823B, 0xE0B94F, 0x7C9A4A, 0x3F7F6B, 0x4C93A8, 0x3D5F94, 0x2F3D5C,
                                 0x7A5A96, 0xC4708A, 0x8A5A3C, 0xC9B391, 0xE8E2D4, 0x8D949B, 0x4A4F57, 0x96303F};

enum { LEVEL_FAR = 2, INDICES_AHEAD = 8 * LANES, CHUNKS_AHEAD = 3 };

typedef struct DrawnLanes {
    Wide x, y, altitude, heading, bank, speed, radius, walked;
    Mask slot, generation, profile, kind, tier, gait;
} DrawnLanes;

WIDE_INLINE int32_t kind_of(const Crowd *crowd, int32_t profile)
{
    return crowd->profiles.by_id.items[profile]->kind->number;
}

WIDE_INLINE uint32_t first_lanes(int32_t count) { return (1U << (uint32_t)min_int(count, LANES)) - 1; }

/* The motion of eight agents in the columns. A body is not interpolated: it is drawn where the game has put it. */
WIDE_INLINE DrawnLanes draw_columns(const Crowd *crowd, int32_t index, float alpha)
{
    const Columns *c = &crowd->store.now;
    const Wide vx = wide_load(c->pose.vx + index);
    const Wide vy = wide_load(c->pose.vy + index);
    DrawnLanes drawn = {
        .speed = wide_length(vx, vy),
        .heading = wide_wrap_angle(wide_load(c->pose.heading + index) + wide_load(c->pose.turn + index) * (alpha - 1)),
        .radius = wide_load(c->radius + index),
        .slot = wide_load_int(c->slot + index)};
    const Mask unmoved = ~wide_above(wide_load(c->response + index), wide(0)) & wide_less(wide_int(0), drawn.slot);
    uint32_t bodies = 0;
    for (uint32_t bits = wide_bits(unmoved); bits; bits &= bits - 1)
        if (crowd->agents[c->slot[index + __builtin_ctz(bits)]].body) bodies |= bits & (0U - bits);
    drawn.kind = wide_mask(bodies);
    const Wide lag = wide_only(~drawn.kind, wide((alpha - 1) * TICK_SECONDS));
    drawn.x = wide_load(c->pose.x + index) + vx * lag;
    drawn.y = wide_load(c->pose.y + index) + vy * lag;
    drawn.walked = wide_load(c->pose.stride + index) + drawn.speed * lag;
    drawn.gait = gait_after(wide_load(c->pose.stride + index), vx * vx + vy * vy);
    return drawn;
}

WIDE_INLINE DrawnLanes draw_segments(const Crowd *crowd, const BackgroundSegment *first, int32_t count, float alpha)
{
    Wide words[LANES];
    wide_load_records(first->words, count, words);
    const Wide vx = words[WORD(BackgroundSegment, velocity.x)];
    const Wide vy = words[WORD(BackgroundSegment, velocity.y)];
    const WideBits timing = (WideBits)words[WORD(BackgroundSegment, timing)];
    const Wide ticks = segment_ages(timing, (uint32_t)crowd->tick) + (alpha - 1);
    const Wide seconds = wide_min(ticks, segment_lengths(&crowd->background, timing)) * TICK_SECONDS;
    const Wide speed = wide_length(vx, vy);
    return (DrawnLanes){.x = words[WORD(BackgroundSegment, origin.x)] + vx * seconds,
                        .y = words[WORD(BackgroundSegment, origin.y)] + vy * seconds,
                        .heading =
                            wide_wrap_angle(segment_headings(words[WORD(BackgroundSegment, heading)], timing, ticks)),
                        .speed = speed,
                        .walked = words[WORD(BackgroundSegment, stride)] + speed * seconds,
                        .gait = gait_after(words[WORD(BackgroundSegment, stride)], speed * speed),
                        .tier = wide_int(THRONG_TIER_BACKGROUND)};
}

/* Into lane `n`. A wingbeat counts as a stride. */
WIDE_INLINE void draw_flyer(const Crowd *crowd, int32_t index, float alpha, DrawnLanes *drawn, int32_t n)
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
    drawn->gait[n] = pose->speed > STOPS_WALKING ? GAIT_MOVES : 0;
    drawn->profile[n] = flyer->profile;
    drawn->kind[n] = kind_of(crowd, flyer->profile);
    drawn->tier[n] = THRONG_TIER_MID;
}

/* Returns the agent's lane. */
static int32_t draw_one(const Crowd *crowd, int32_t slot, float alpha, DrawnLanes *drawn)
{
    const int32_t entry = crowd->entries[slot];
    const int32_t n = entry >= 0 ? entry % LANES : 0;
    *drawn = (DrawnLanes){0};
    if (entry >= 0) *drawn = draw_columns(crowd, entry - n, alpha);
    else if (entry_is_flyer(entry)) draw_flyer(crowd, flyer_index(crowd, slot), alpha, drawn, n);
    else *drawn = draw_segments(crowd, segment_at(&crowd->background, entry), 1, alpha);
    return n;
}

DrawnPose WIDE_NAME(interpolate_pose)(const Crowd *crowd, int32_t slot, float alpha)
{
    DrawnLanes drawn;
    const int32_t n = draw_one(crowd, slot, alpha, &drawn);
    return (DrawnPose){{drawn.x[n], drawn.y[n]}, drawn.heading[n]};
}

static uint32_t looks_seed(const Crowd *crowd) { return (uint32_t)hash_mix(crowd->seed, 0); }

WIDE_INLINE WideBits hash_looks(uint32_t seed, Mask slot, Mask generation)
{
    return wide_hash((WideBits)slot + (WideBits)generation * 0x6A09E667U + seed);
}

WIDE_INLINE Mask drawn_tints(WideBits looks_hash) { return (Mask)wide_look_up(TINTS, (Mask)(looks_hash >> 16U & 15U)); }

WIDE_INLINE Mask gait_activities(Mask gait)
{
    return THRONG_ACTIVITY_STAND + (gait & GAIT_MOVES) + (Mask)((WideBits)gait >> 1U);
}

static uint32_t tint_of(const Traits *traits, uint32_t drawn)
{
    return traits_give(traits, THRONG_TRAIT_TINT) ? (uint32_t)traits->numbers[THRONG_TRAIT_TINT].low : drawn;
}

DrawnLook WIDE_NAME(look_of)(const Activities *activities, int32_t slot)
{
    const Crowd *crowd = activities->crowd;
    DrawnLanes drawn;
    const int32_t n = draw_one(crowd, slot, 1, &drawn);
    const Mask tints =
        drawn_tints(hash_looks(looks_seed(crowd), wide_int(slot), wide_int((int32_t)crowd->generations[slot])));
    return (DrawnLook){tint_of(&crowd->agents[slot].profile->traits, (uint32_t)tints[0]),
                       shown_activity(activities, slot, (ThrongActivity)gait_activities(drawn.gait)[n])};
}

/* What a plain crowd does without. `record` is the first of those lanes'. */
static __attribute__((noinline)) void add_details(const InstanceRequest *request, ThrongInstance *record,
                                                  uint32_t lanes, const int32_t *profiles)
{
    const Crowd *crowd = request->crowd;
    for (; lanes; lanes &= lanes - 1, record++) {
        const Traits *traits = &crowd->profiles.by_id.items[profiles[__builtin_ctz(lanes)]]->traits;
        record->tint = tint_of(traits, record->tint);
        if (traits_give(traits, THRONG_TRAIT_TINT)) record->flags |= THRONG_INSTANCE_TINTED;
        if (traits_give(traits, THRONG_TRAIT_ANIMATION))
            record->animation = (uint8_t)traits->numbers[THRONG_TRAIT_ANIMATION].low;
    }
}

WIDE_INLINE uint32_t lanes_in_view(const Box *view, const DrawnLanes *drawn)
{
    const Wide r = drawn->radius;
    return wide_bits(~(wide_below(drawn->x, view->low.x - r) | wide_above(drawn->x, view->high.x + r) |
                       wide_below(drawn->y, view->low.y - r) | wide_above(drawn->y, view->high.y + r)));
}

/* Without a focus, everybody has the highest level of detail. */
WIDE_INLINE Mask levels_of_detail(const InstanceRequest *request, const DrawnLanes *drawn)
{
    const Tiers *tiers = &request->crowd->tiers;
    Wide least = wide(request->focus_bits ? INFINITY : 0);
    for (uint64_t bits = request->focus_bits; bits; bits &= bits - 1) {
        const Wide dx = drawn->x - (tiers->foci[__builtin_ctzll(bits)].x + request->shift.x);
        const Wide dy = drawn->y - (tiers->foci[__builtin_ctzll(bits)].y + request->shift.y);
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

/* `motions` are by lane, and each of `appearances` has two lanes that lie four apart. */
WIDE_INLINE void put_record(ThrongInstance *record, int32_t n, const double *ids, const Wide *motions,
                            const Wide *appearances)
{
    enum { QUAD_BYTES = sizeof(Wide) / 2 };
    record->id = ids[n];
    wide_store(&record->x, motions[n]);
    memcpy(&record->tint, (const char *)&appearances[n % 4] + (ptrdiff_t)(n / 4) * QUAD_BYTES, QUAD_BYTES);
}

WIDE_INLINE void add_records(InstanceRequest *request, const DrawnLanes *drawn, uint32_t lanes)
{
    const Crowd *crowd = request->crowd;
    const Units *units = &request->units;
    const float meter = (float)units->meter;
    const WideBits looks_hash = hash_looks(request->looks_seed, drawn->slot, drawn->generation);
    const Mask level = levels_of_detail(request, drawn);
    const Mask smooth = wide_less(level, wide_int(LEVEL_FAR)) | wide_above(drawn->altitude, wide(0));
    const Wide stepped = FAR_STEP * wide_from_int(wide_to_int(drawn->walked * (1 / FAR_STEP)));
    const Wide strides =
        wide_pick(smooth, drawn->walked, stepped) * (1 / STRIDE) + 8 + wide_bit_field(looks_hash, 20, 12) * 0x1p-12F;
    const Wide motion[LANES] = {units_out(units, units->origin_x, drawn->x),
                                units_out(units, units->origin_y, drawn->y),
                                drawn->altitude * meter,
                                drawn->heading,
                                drawn->bank,
                                drawn->speed * meter,
                                drawn->radius * meter,
                                strides - wide_from_int(wide_to_int(strides))};
    Wide appearances[] = {
        (Wide)drawn_tints(looks_hash), (Wide)drawn->kind,
        (Wide)pack_bytes(looks_hash & 255U, looks_hash >> 8U & 255U, (WideBits)level, (WideBits)drawn->tier),
        (Wide)pack_bytes((WideBits)gait_activities(drawn->gait), (WideBits){0}, (WideBits){0}, (WideBits){0})};
    double ids[LANES];
#pragma GCC unroll 1
    for (int32_t n = 0; n < LANES; n++) ids[n] = (double)drawn->generation[n] * (1 << SLOT_BITS) + drawn->slot[n];
    Wide motions[LANES];
    wide_make_records(motion, motions);
    wide_transpose_quads(appearances);
    ThrongInstance *record = request->records + request->count;
    for (size_t at = 0; at < LANES * sizeof *record; at += 64)
        prefetch_to_write((const char *)(record + 6 * LANES) + at);
    if (lanes == first_lanes(LANES)) {
#pragma GCC unroll 8
        for (int32_t n = 0; n < LANES; n++) put_record(record + n, n, ids, motions, appearances);
        request->count += LANES;
    } else {
        for (uint32_t left = lanes; left; left &= left - 1)
            put_record(request->records + request->count++, __builtin_ctz(left), ids, motions, appearances);
    }
    if (crowd->profiles.styled) {
        int32_t profiles[LANES];
        wide_store_int(profiles, drawn->profile);
        add_details(request, record, lanes, profiles);
    }
}

_Static_assert(offsetof(ThrongInstance, tint) == offsetof(ThrongInstance, x) + sizeof(Wide) &&
                   offsetof(ThrongInstance, variant) == offsetof(ThrongInstance, tint) + 2 * sizeof(int32_t) &&
                   sizeof(ThrongInstance) == offsetof(ThrongInstance, tint) + sizeof(Wide) / 2,
               "add_records writes the members in runs");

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

static void list_kinds(InstanceRequest *request)
{
    const Profiles *profiles = &request->crowd->profiles;
    for (int32_t id = 0; id < min_int(profiles->by_id.count, COUNT_OF(request->kinds)); id++)
        if (profiles->by_id.items[id]->kind) request->kinds[id] = kind_of(request->crowd, id);
}

/* Only those lanes need have a profile. */
WIDE_INLINE Mask kinds_of(const InstanceRequest *request, WideInt profiles, uint32_t lanes)
{
    const int32_t last = COUNT_OF(request->kinds) - 1;
    if (!(wide_bits(wide_less(wide_int(last), profiles)) & lanes)) return wide_look_up(request->kinds, profiles & last);
    const WideStored each = (profiles & wide_mask(lanes)) | (profiles[__builtin_ctz(lanes)] & ~wide_mask(lanes));
#define KIND(n) kind_of(request->crowd, each[n])
    return (Mask){KIND(0), KIND(1), KIND(2), KIND(3), KIND(4), KIND(5), KIND(6), KIND(7)};
#undef KIND
}

WIDE_INLINE void prefetch_columns(const Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    const void *drawn[] = {c->pose.x,      c->pose.y, c->pose.vx,  c->pose.vy, c->pose.heading, c->pose.turn,
                           c->pose.stride, c->radius, c->response, c->profile, c->generation,   c->slot};
    if (index % PAIR_LANES == 0 && index < crowd->store.used)
        columns_prefetch(drawn, COUNT_OF(drawn), index, PAIR_LANES);
}

static void write_index_range(InstanceRequest *request, int32_t first, int32_t end)
{
    const Crowd *crowd = request->crowd;
    const Columns *c = &crowd->store.now;
    if (!request->records) request->count += end - first;
    for (int32_t index = first; request->records && index < end; index += LANES) {
        prefetch_columns(crowd, index + INDICES_AHEAD);
        DrawnLanes drawn = draw_columns(crowd, index, request->alpha);
        const uint32_t lanes = lanes_in_view(&request->view, &drawn) & first_lanes(end - index) &
                               wide_bits(wide_less(wide_int(0), drawn.slot));
        if (!lanes) continue;
        drawn.generation = wide_load_int(c->generation + index);
        drawn.profile = wide_load_int(c->profile + index);
        drawn.kind |= kinds_of(request, drawn.profile, lanes);
        drawn.tier =
            THRONG_TIER_MID + (wide_mask(heroes_among(crowd, index, lanes)) & (THRONG_TIER_HERO - THRONG_TIER_MID));
        add_records(request, &drawn, lanes);
    }
}

static CellSpan rows_of_bands(const InstanceRequest *request, CellSpan rows)
{
    const int32_t count = rows.last + 1 - rows.first;
    return (CellSpan){rows.first + count * request->first_band / VIEW_BANDS,
                      rows.first + count * request->end_band / VIEW_BANDS - 1};
}

static void write_columns(InstanceRequest *request, Box near)
{
    const Grid *grid = &request->crowd->grid;
    const CellSpan rows =
        rows_of_bands(request, (CellSpan){grid_row_of(grid, near.low.y), grid_row_of(grid, near.high.y)});
    for (int32_t r = rows.first; grid->sorted > 0 && r <= rows.last; r++) {
        const GridRow *row = &grid->rows.items[r];
        if (row->count == 0) continue;
        const float *xs = grid->sorted_x;
        write_index_range(request,
                          xs[row->first] >= near.low.x ? row->first : grid_seek(grid, row, near.low.x) / LANES * LANES,
                          xs[row_end(row) - 1] < near.high.x ? row_end(row) : grid_seek(grid, row, near.high.x));
    }
    if (request->end_band == VIEW_BANDS) write_index_range(request, grid->sorted, request->crowd->store.used);
}

static void write_chunk(InstanceRequest *request, int32_t chunk)
{
    const Crowd *crowd = request->crowd;
    const BackgroundSegment *segments = segments_of(&crowd->background, chunk);
    const int32_t count = crowd->background.chunks.items[chunk].count;
    for (int32_t i = 0; i < count; i += LANES) {
        DrawnLanes drawn = draw_segments(crowd, segments + i, count - i, request->alpha);
        const BackgroundAgent *first = background_agents_of(&crowd->background, chunk) + i;
        const float *rows[LANES];
        for (int32_t n = 0; n < LANES; n++) rows[n] = first[count - i >= LANES ? n : min_int(n, count - i - 1)].words;
        Wide words[4];
        wide_gather_quads(rows, 0, words);
        drawn.radius = words[WORD(BackgroundAgent, radius)];
        const uint32_t lanes = lanes_in_view(&request->view, &drawn) & first_lanes(count - i);
        if (!lanes) continue;
        drawn.slot = (Mask)words[WORD(BackgroundAgent, slot)];
        drawn.generation = (Mask)words[WORD(BackgroundAgent, generation)];
        drawn.profile = (Mask)words[WORD(BackgroundAgent, profile)];
        drawn.kind = kinds_of(request, drawn.profile, lanes);
        add_records(request, &drawn, lanes);
    }
}

/* Chunks that are being fetched while those before them are written. */
typedef struct ChunkQueue {
    int32_t chunks[CHUNKS_AHEAD];
    uint32_t count; /* queued so far */
} ChunkQueue;

static void queue_chunk(InstanceRequest *request, ChunkQueue *queue, int32_t chunk)
{
    int32_t *place = &queue->chunks[queue->count % CHUNKS_AHEAD];
    if (queue->count++ >= CHUNKS_AHEAD && *place != NO_CHUNK) write_chunk(request, *place);
    *place = chunk;
}

static void write_cells(InstanceRequest *request, const BackgroundCell *first, const BackgroundCell *last,
                        ChunkQueue *queue)
{
    const Background *background = &request->crowd->background;
    const BackgroundChunk *chunks = background->chunks.items;
    for (const BackgroundCell *cell = first; cell <= last; cell++) prefetch(&chunks[max_int(cell->chunk, 0)]);
    for (const BackgroundCell *cell = first; cell <= last; cell++)
        for (int32_t at = cell->chunk; at != NO_CHUNK; at = chunks[at].next) {
            prefetch(&chunks[max_int(chunks[at].next, 0)]);
            background_fetch(background, at);
            queue_chunk(request, queue, at);
        }
}

static void write_background(InstanceRequest *request, Box near)
{
    const Background *background = &request->crowd->background;
    const CellRange range = background_cells_reaching(background, near);
    ChunkQueue queue = {0};
    const CellSpan rows = rows_of_bands(request, range.rows);
    for (int32_t row = rows.first; row <= rows.last; row++) {
        const BackgroundCell *cells = background->cells + (ptrdiff_t)row * background->columns;
        if (request->records) write_cells(request, cells + range.columns.first, cells + range.columns.last, &queue);
        else
            for (int32_t column = range.columns.first; column <= range.columns.last; column++)
                request->count += cells[column].count;
    }
    for (int32_t i = 0; i < CHUNKS_AHEAD; i++) queue_chunk(request, &queue, NO_CHUNK);
}

static void write_flyers(InstanceRequest *request)
{
    const int32_t count = request->crowd->flyers.count;
    if (!request->records) request->count += count;
    for (int32_t first = 0; request->records && first < count; first += LANES) {
        DrawnLanes drawn = {0};
        for (int32_t n = 0; n < min_int(count - first, LANES); n++)
            draw_flyer(request->crowd, first + n, request->alpha, &drawn, n);
        const int32_t before = request->count;
        add_records(request, &drawn, lanes_in_view(&request->view, &drawn) & first_lanes(count - first));
        for (int32_t i = before; i < request->count; i++) request->records[i].flags |= THRONG_INSTANCE_FLYING;
    }
}

void WIDE_NAME(write_instances)(InstanceRequest *request)
{
    const Crowd *crowd = request->crowd;
    const float fastest = max_float(crowd->grid.fastest, crowd->background.fastest);
    const Box near = box_grow(request->view, crowd_widest(crowd) + travel_between_sorts(fastest));
    const int32_t first = request->count;
    request->looks_seed = looks_seed(crowd);
    if (request->records) list_kinds(request);
    write_columns(request, box_grow(near, grid_displacement(&crowd->grid)));
    write_background(request, near);
    if (request->end_band == VIEW_BANDS) write_flyers(request);
    if (request->records) show_activities(request->activities, request->records + first, request->count - first);
}
