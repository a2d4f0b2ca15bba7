/* The renewal of a cell's segments. Most agents need only their field's heading, the density around them and now and
 * then a cached wall, which are worked out eight at a time; the rest are left to renewal_step.h. */
#include "crowd/background/segment_lanes.h"
#include "crowd/columns/gait_lanes.h"
#include "crowd/defs/model.h"
#include "motion/background/companions.h"
#include "motion/background/metering.h"
#include "motion/background/renewal.h"
#include "motion/background/renewal_batch.h"
#include "motion/background/renewal_step.h"

static const float LEAST_PACE = 0.5F;  /* of their speed: so that crowds which cross or meet cannot lock */
static const float SLOWING = 0.37F;    /* on the square of the density: fitted to the pace of the mid tier */
static const float SPREADING = 0.35F;  /* sideways share of the pace per person and m² of difference left to right */
static const float MOST_DRIFT = 0.3F;  /* sideways share of the pace */
static const float SWAY = 0.12F;       /* likewise, of a slow sway that keeps two from sharing a line for long */
static const float STEADINESS = 0.3F;  /* share of the last velocity that is kept */
static const float OFFSET_RATE = 0.4F; /* share of the way to its offset that a second covers */
static const float WALL_ROUNDING = 0.01F; /* m */
static const float UNDER_WAY = 0.3F;      /* share of its speed at which somebody has a course to carry on with */
/* A step may go on past a turn of up to this cosine. That loses little, unless it misses a door. */
static const float OPEN_COSINE = 0.1F, NARROW_COSINE = 0.7F;

enum {
    SWAY_BITS = 7 /* of the ticks that a sway lasts */,
    OFFSET_TICKS = 90 /* between two measurements of the street */
};

/* A subcell's surroundings pack the count of agents in it and in its four neighbours, weighted 4 to 1 each; by how many
 * those to the east outnumber those to the west, and south against north, both plus SLOPE_BIAS; whether any of the five
 * is packed; and whether a wall is near. */
enum {
    TOTAL_BITS = 11,
    SLOPE_BITS = 9,
    SLOPE_BIAS = 256,
    PACKED_BIT = 30,
    WALLED_BIT = 31,
    TOTAL_WEIGHT = 8,
    OWN_WEIGHT = 4
};

/* About that of a stream that a narrow door can just carry. In lighter traffic nobody would have to wait. A wider
 * gap than a door carries all who can walk up to it, until they are packed. */
enum { BUSY_TOTAL = 16, BUSY_TOTAL_WITHOUT_DOORS = 56, BUSY_TURNS = 8 };
/* A cell is calm if no more than one in so many has had their record read. */
enum { CALM_SHARE = 12 };

typedef struct SubcellTable {
    _Alignas(Wide) int32_t surroundings[SUBCELLS]; /* as of the last renewal, so that one pass both reads and counts */
    int32_t counts[SUBCELLS];
} SubcellTable;

WIDE_INLINE WideBits load_counts(const uint8_t *row)
{
    return (WideBits){row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7]};
}

/* Returns whether the total of any subcell with somebody in it reaches `busy_total`. */
static bool read_subcells(SubcellTable *subcells, const RenewalBatch *batch, uint32_t busy_total)
{
    static const uint8_t NOBODY[SUBCELLS];
    const Background *background = &batch->crowd->background;
    const int32_t row = batch->cell / background->columns;
    const int32_t column = batch->cell % background->columns;
    const ptrdiff_t stride = (ptrdiff_t)background->columns * SUBCELLS;
    const uint8_t *own = background->crowding + (size_t)batch->cell * SUBCELLS;
    const uint8_t *west = column > 0 ? own - SUBCELLS : NOBODY;
    const uint8_t *east = column + 1 < background->columns ? own + SUBCELLS : NOBODY;
    const uint8_t *north = row > 0 ? own - stride : NOBODY;
    const uint8_t *south = row + 1 < background->rows ? own + stride : NOBODY;
    const uint32_t roomy = (uint32_t)background_packed_count(background) - 1;
    WideBits busy = {0};
    WideBits above = load_counts(north + SUBCELLS - SUBCELLS_PER_SIDE);
    WideBits here = load_counts(own);
    for (int32_t first = 0; first < SUBCELLS; first += SUBCELLS_PER_SIDE) {
        const int32_t next = first + SUBCELLS_PER_SIDE;
        const WideBits below = load_counts(next < SUBCELLS ? own + next : south);
        const WideBits left = {west[next - 1], here[0], here[1], here[2], here[3], here[4], here[5], here[6]};
        const WideBits right = {here[1], here[2], here[3], here[4], here[5], here[6], here[7], east[first]};
        const WideBits walled =
            (WideBits)wide_mask((uint32_t)(batch->wall_cache->walled_subcells[batch->rounds / 2] >> (uint32_t)first));
        const WideBits packed =
            ((roomy - here) | (roomy - left) | (roomy - right) | (roomy - above) | (roomy - below)) >> 31U;
        const WideBits total = OWN_WEIGHT * here + left + right + above + below;
        busy |= (busy_total - 1 - total) & (0 - here);
        wide_store_int(subcells->surroundings + first,
                       (Mask)(total | (right - left + SLOPE_BIAS) << TOTAL_BITS |
                              (below - above + SLOPE_BIAS) << (TOTAL_BITS + SLOPE_BITS) | packed << PACKED_BIT |
                              walled << WALLED_BIT));
        wide_store_int(subcells->counts + first,
                       (Mask)load_counts(background->mid + (size_t)batch->cell * SUBCELLS + first));
        above = here;
        here = below;
    }
    return wide_any((Mask)busy >> 31);
}

/* Starts each new segment where the old one has got to. */
static void load(RenewalBatch *batch)
{
    const Background background = batch->crowd->background; /* a copy, as a store might otherwise change any of it */
    const uint32_t tick = (uint32_t)batch->crowd->tick;
    const int32_t cell_row = batch->cell / background.columns;
    const Vec2 corner = vec_scale(vec((float)(batch->cell % background.columns), (float)cell_row), SUBCELLS_PER_SIDE);
    for (int32_t i = 0, count = batch->count; i < count; i += LANES) {
        const int32_t chunk = batch->chunks[i / CHUNK_SIZE].chunk;
        Wide old[LANES];
        wide_load_records(segments_of(&background, chunk)[i % CHUNK_SIZE].words, count - i, old);
        const Wide vx = old[WORD(BackgroundSegment, velocity.x)];
        const Wide vy = old[WORD(BackgroundSegment, velocity.y)];
        const WideBits timing = (WideBits)old[WORD(BackgroundSegment, timing)];
        const Wide ages = segment_ages(timing, tick);
        const Wide seconds = wide_min(ages, segment_lengths(&background, timing)) * TICK_SECONDS;
        const Wide x = old[WORD(BackgroundSegment, origin.x)] + vx * seconds;
        const Wide y = old[WORD(BackgroundSegment, origin.y)] + vy * seconds;
        const Wide speed = wide_length(vx, vy);
        const Wide stride = old[WORD(BackgroundSegment, stride)] + speed * seconds;
        wide_store(batch->x + i, x);
        wide_store(batch->y + i, y);
        wide_store(batch->old_vx + i, vx);
        wide_store(batch->old_vy + i, vy);
        wide_store(batch->old_speed + i, speed);
        wide_store(batch->old_seconds + i, segment_lengths(&background, timing) * TICK_SECONDS - seconds);
        const Wide wrap = wide_only(wide_above(stride, wide(STRIDE_WRAP)), wide(STRIDE_WRAP));
        wide_store(batch->stride + i,
                   stride_with_gait(stride - wrap, gait_after(old[WORD(BackgroundSegment, stride)], speed * speed)));
        wide_store(batch->old_heading + i, segment_headings(old[WORD(BackgroundSegment, heading)], timing, ages));
        wide_store(batch->facing + i, old[WORD(BackgroundSegment, heading)]);
        wide_store(batch->offset_error + i, old[WORD(BackgroundSegment, offset_error)]);

        const Wide column = (x - background.origin.x) * background.subcells_per_metre - corner.x;
        const Wide row = (y - background.origin.y) * background.subcells_per_metre - corner.y;
        const Mask inside =
            ~wide_below(wide_min(column, row), wide(0)) & wide_below(wide_max(column, row), wide(SUBCELLS_PER_SIDE));
        batch->outside[i / LANES] = (uint8_t)(wide_bits(~inside) & batch_lanes(batch, i));
        wide_store_int(batch->subcell + i, wide_to_int(wide_clamp(row, 0, SUBCELLS_PER_SIDE - 1)) * SUBCELLS_PER_SIDE +
                                               wide_to_int(wide_clamp(column, 0, SUBCELLS_PER_SIDE - 1)));

        Wide agents[LANES];
        wide_load_records(background_agents_of(&background, chunk)[i % CHUNK_SIZE].words, count - i, agents);
        wide_store_int(batch->slot + i, (Mask)agents[WORD(BackgroundAgent, slot)]);
        wide_store_int(batch->field + i, (Mask)agents[WORD(BackgroundAgent, field)]);
        wide_store(batch->radius + i, agents[WORD(BackgroundAgent, radius)]);
        wide_store(batch->pace + i, agents[WORD(BackgroundAgent, speed)]);
        const Mask not_yet = (Mask)(tick - (WideBits)agents[WORD(BackgroundAgent, review)]) >> 31;
        batch->due[i / LANES] = (uint8_t)wide_bits(~not_yet);
        const Mask alone = wide_is_zero((WideInt)agents[WORD(BackgroundAgent, leader)]);
        batch->companions[i / LANES] = (uint8_t)(wide_bits(~alone & not_yet) & batch_lanes(batch, i));
    }
}

/* The chunks that come next are fetched a little at a time meanwhile. */
typedef struct ChunkPrefetch {
    const RenewedChunk *next, *end;
} ChunkPrefetch;

static void fetch_ahead(const Background *background, ChunkPrefetch *ahead)
{
    if (ahead->next < ahead->end) background_fetch(background, ahead->next++->chunk);
}

static void look_up(RenewalBatch *restrict batch, SubcellTable *restrict subcells)
{
    const int32_t count = batch->count;
    const uint8_t *codes[RENEWAL_BATCH];
    /* A loop of their own, so that the fields' cache misses overlap. */
    for (int32_t i = 0; i < count; i += LANES) {
        find_codes(batch->maps, batch->field + i, wide_load(batch->x + i), wide_load(batch->y + i), codes + i);
        for (int32_t n = i; n < i + LANES; n++) {
            prefetch(codes[n]);
            batch->surroundings[n] = subcells->surroundings[batch->subcell[n]];
            subcells->counts[batch->subcell[n]] += n < count;
        }
    }
    for (int32_t i = 0; i < count; i += LANES) {
        const uint8_t *const *own = codes + i;
        const WideInt code = {*own[0], *own[1], *own[2], *own[3], *own[4], *own[5], *own[6], *own[7]};
        const Mask holds =
            wide_equal(wide_load_int(batch->field + i), wide_int(NO_FIELD)) | ~wide_mask(batch_lanes(batch, i));
        wide_store_int(batch->code + i, (code & ~holds) | (CODE_HOLDING & holds));
        Wide direction_x;
        Wide direction_y;
        find_headings(batch->pass, own, &direction_x, &direction_y);
        wide_store(batch->direction_x + i, direction_x);
        wide_store(batch->direction_y + i, direction_y);
    }
}

static Renewal renewal_of(const RenewalBatch *batch, int32_t i)
{
    return (Renewal){batch_agent(batch, i), batch_position(batch, i), vec(batch->old_vx[i], batch->old_vy[i]),
                     batch->seconds, 0};
}

/* Metres that it may go any way without touching a wall. The wall cache spares a query of the level. */
static float cached_clearance(const RenewalBatch *batch, int32_t i)
{
    const WallCache *wall_cache = batch->wall_cache;
    if (wall_cache->cluttered) return 0;
    const Vec2 at = batch_position(batch, i);
    const Box listed = box_grow(batch->box, WALL_CACHE_MARGIN);
    float clearance = min_float(min_float(at.x - listed.low.x, listed.high.x - at.x),
                                min_float(at.y - listed.low.y, listed.high.y - at.y));
    for (const CachedWall *edge = wall_cache->edges; edge < wall_cache->edges + wall_cache->wall_count; edge++) {
        const float along = clamp_float(vec_dot(vec_sub(at, edge->from), edge->span) * edge->inverse_square, 0, 1);
        clearance = min_float(clearance, vec_distance(at, vec_along(edge->from, edge->span, along)) - edge->radius);
    }
    return clearance - batch->radius[i] - WALL_ROUNDING;
}

/* Returns the metres for which its way goes straight, if that is known. */
static float consult(RenewalBatch *batch, int32_t i)
{
    const Renewal renewal = renewal_of(batch, i);
    const Decision decision = renewal_consult(batch->pass, &renewal);
    batch->consulted++;
    if (decision.result) batch->chunks[i / CHUNK_SIZE].result |= 1U << (uint32_t)i % CHUNK_SIZE;
    const Vec2 direction = vec_unit(decision.preferred);
    batch->field[i] = renewal.background_agent->field;
    batch->code[i] = decision.plain ? flow_rough_code(&batch->maps[batch->field[i]], renewal.position) : CODE_OWN;
    batch->direction_x[i] = direction.x;
    batch->direction_y[i] = direction.y;
    batch->pace[i] = vec_length(decision.preferred);
    if (batch->pace[i] > 0) batch->facing[i] = vec_angle(direction);
    return decision.straight;
}

static void set_course(RenewalBatch *batch, int32_t i, Vec2 velocity)
{
    batch->old_vx[i] = velocity.x;
    batch->old_vy[i] = velocity.y;
    batch->old_speed[i] = batch->pace[i] = vec_length(velocity);
}

static bool can_carry_on(const RenewalBatch *batch, int32_t i)
{
    if (!code_is_rough(batch->code[i]) || batch->old_speed[i] <= UNDER_WAY * batch->pace[i]) return false;
    const Vec2 course = vec_scale(vec(batch->old_vx[i], batch->old_vy[i]), 1 / batch->old_speed[i]);
    return batch->code[i] == CODE_BLOCKED || code_agrees(batch, batch->code[i], course);
}

static void follow_leaders(RenewalBatch *batch)
{
    const Crowd *crowd = batch->crowd;
    for (int32_t block = 0; block * LANES < batch->count; block++)
        for (uint32_t bits = batch->companions[block]; bits; bits &= bits - 1)
            prefetch(&crowd->entries[min_int(id_slot(batch_agent(batch, block * LANES + __builtin_ctz(bits))->leader),
                                             crowd->slot_count - 1)]);
    for (int32_t block = 0; block * LANES < batch->count; block++)
        for (uint32_t bits = batch->companions[block]; bits; bits &= bits - 1) {
            const int32_t i = block * LANES + __builtin_ctz(bits);
            Vec2 velocity;
            if (companion_velocity(batch->crowd, batch_agent(batch, i), batch_position(batch, i), &velocity))
                set_course(batch, i, velocity);
            else batch->due[block] |= bits & (0U - bits);
        }
}

static void consult_records(RenewalBatch *batch)
{
    BatchList unsure;
    unsure.count = 0;
    for (int32_t i = 0; i < batch->count; i += LANES) {
        const Wide code = wide_from_int(wide_load_int(batch->code + i));
        const Mask odd = wide_above(code, wide(FLOW_HEADINGS - 1)) & wide_below(code, wide(CODE_HOLDING));
        /* Whoever walks by a wall there may be coming to a gate, whatever its field says. */
        if (batch->wall_cache->has_shut_gate)
            batch->due[i / LANES] |= (uint8_t)wide_bits(wide_less(wide_load_int(batch->surroundings + i), wide_int(0)) &
                                                        wide_below(code, wide(CODE_HOLDING)));
        list_add_block(&unsure, i, (wide_bits(odd) | batch->due[i / LANES]) & batch_lanes(batch, i));
    }
    int32_t kept = 0;
    for (int32_t n = 0; n < unsure.count; n++) {
        const int32_t i = unsure.indices[n];
        if (!bit_at(batch->due, i) && can_carry_on(batch, i)) continue;
        unsure.indices[kept++] = (uint8_t)i;
        const Agent *agent = &batch->crowd->agents[batch->slot[i]];
        prefetch(agent);
        prefetch(&agent->numbers);
        prefetch(&agent->wants_notices);
    }
    for (int32_t n = 0; n < kept; n++) {
        const int32_t i = unsure.indices[n];
        const float straight = consult(batch, i);
        const Renewal renewal = renewal_of(batch, i);
        if (!renewal_go_straight(batch->crowd, &renewal, straight)) continue;
        batch->field[i] = NO_FIELD;
        batch->code[i] = CODE_HOLDING;
        set_course(batch, i, vec_scale(vec(batch->direction_x[i], batch->direction_y[i]), batch->pace[i]));
    }
}

/* Sideways, as a share of the pace: toward its offset in a street, and away from the more crowded side. */
WIDE_INLINE Wide drift_of(RenewalBatch *batch, int32_t i, Wide pace, Wide crowding_on_right, uint32_t tick)
{
    const WideBits slot = (WideBits)wide_load_int(batch->slot + i);
    const Wide sway = SWAY * (2 * wide_random(slot ^ ((tick + 37 * slot) >> SWAY_BITS) << 20U) - 1);
    const Wide offset_error = wide_load(batch->offset_error + i);
    const Mask has_offset = wide_above(wide_abs(offset_error), wide(0));
    const Wide unclamped =
        wide_pick(has_offset, OFFSET_RATE * offset_error / wide_max(pace, wide(WALKING_SPEED)), sway) -
        SPREADING * crowding_on_right;
    const Wide drift = wide_clamp(unclamped, -MOST_DRIFT, MOST_DRIFT);
    const Wide left = offset_error - drift * pace * batch->seconds;
    /* It must not dwindle into the range where floats are slow. */
    wide_store(batch->offset_error + i, wide_only(has_offset & wide_above(wide_abs(left), wide(1e-6F)), left));
    return drift;
}

/* A long segment is clear if its middle lies in a subcell that is open to segments of half its length. */
WIDE_INLINE Mask middle_is_open(const RenewalBatch *batch, int32_t i, Wide vx, Wide vy)
{
    const float per_metre = batch->crowd->background.subcells_per_metre;
    const Wide dx = vx * (0.5F * batch->seconds);
    const Wide dy = vy * (0.5F * batch->seconds);
    const Wide column = (wide_load(batch->x + i) + dx - batch->box.low.x) * per_metre;
    const Wide row = (wide_load(batch->y + i) + dy - batch->box.low.y) * per_metre;
    const Wide clearance = wide_positive(open_subcell_clearance(batch->rounds / 2) - wide_load(batch->radius + i));
    const uint64_t walled = batch->wall_cache->walled_subcells[batch->rounds / 4];
    const Mask lower = wide_below(row, wide(0.5F * SUBCELLS_PER_SIDE));
    const WideBits half = ((WideBits)lower & (uint32_t)walled) | (~(WideBits)lower & (uint32_t)(walled >> 32U));
    const WideBits subcell = (WideBits)(wide_to_int(row) * SUBCELLS_PER_SIDE + wide_to_int(column));
    return wide_is_zero((WideInt)(half >> (subcell & 31U) & 1U)) & wide_above(wide_min(column, row), wide(0)) &
           wide_below(wide_max(column, row), wide(SUBCELLS_PER_SIDE)) &
           wide_below(dx * dx + dy * dy, clearance * clearance);
}

static void steer(RenewalBatch *batch, ChunkPrefetch *ahead)
{
    const Background *background = &batch->crowd->background;
    const float per_area = background->subcells_per_metre * background->subcells_per_metre;
    const uint32_t tick = (uint32_t)batch->crowd->tick;
    batch->walled.count = batch->traced.count = batch->packed.count = 0;
    for (int32_t i = 0; i < batch->count; i += LANES) {
        if (i % CHUNK_SIZE == 0) fetch_ahead(background, ahead);
        const BackgroundSegment *to_fill =
            background->pages.items[batch->chunks[i / CHUNK_SIZE].page].items + i % CHUNK_SIZE;
        for (int32_t n = 0; n < LANES; n += 2) prefetch_to_write(to_fill + n);
        const Wide code = wide_from_int(wide_load_int(batch->code + i));
        const Mask plain = wide_below(code, wide(FLOW_HEADINGS));
        const Mask own = wide_above(code, wide(CODE_HOLDING));
        const Mask rough = ~plain & wide_below(code, wide(CODE_HOLDING));
        const Wide old_vx = wide_load(batch->old_vx + i);
        const Wide old_vy = wide_load(batch->old_vy + i);
        const Wide inverse_speed = 1 / wide_max(wide_load(batch->old_speed + i), wide(1e-9F));
        const Wide direction_x = wide_pick(plain | own, wide_load(batch->direction_x + i), old_vx * inverse_speed);
        const Wide direction_y = wide_pick(plain | own, wide_load(batch->direction_y + i), old_vy * inverse_speed);

        const WideBits surroundings = (WideBits)wide_load_int(batch->surroundings + i);
        const Wide slope_x = wide_bit_field(surroundings, TOTAL_BITS, SLOPE_BITS) - (float)SLOPE_BIAS;
        const Wide slope_y = wide_bit_field(surroundings, TOTAL_BITS + SLOPE_BITS, SLOPE_BITS) - (float)SLOPE_BIAS;
        /* Those ahead count for more than those behind, and oneself not at all. */
        const Wide others = wide_bit_field(surroundings, 0, TOTAL_BITS) +
                            (slope_x * direction_x + slope_y * direction_y) - (float)OWN_WEIGHT;
        const Wide density = wide_positive(others) * (per_area / TOTAL_WEIGHT);
        /* A leader has slowed for the crowd already. */
        const Wide slowing = wide_pick(wide_mask(batch->companions[i / LANES]) & ~(plain | own), wide(1),
                                       wide_max(1 / (1 + SLOWING * density * density), wide(LEAST_PACE)));
        const Wide preferred_speed = wide_load(batch->pace + i);
        const Wide pace = wide_only(wide_above(preferred_speed, wide(WALKING_SPEED)), preferred_speed * slowing);

        const Wide drift = wide_only(
            plain, drift_of(batch, i, pace, (slope_y * direction_x - slope_x * direction_y) * per_area, tick));
        const Wide forward = pace * (1 - 0.5F * drift * drift);
        Wide vx = (direction_x - direction_y * drift) * forward;
        Wide vy = (direction_y + direction_x * drift) * forward;
        const Wide kept =
            wide_only(plain & wide_above(old_vx * direction_x + old_vy * direction_y, wide(0)), wide(STEADINESS));
        vx += (old_vx - vx) * kept;
        vy += (old_vy - vy) * kept;
        wide_store(batch->direction_x + i, direction_x);
        wide_store(batch->direction_y + i, direction_y);
        wide_store(batch->slowing + i, slowing);
        wide_store(batch->vx + i, vx);
        wide_store(batch->vy + i, vy);

        const Wide square = vx * vx + vy * vy;
        const Wide clearance = wide_positive(open_subcell_clearance(batch->rounds) - wide_load(batch->radius + i));
        const Mask exposed = (Mask)surroundings >> WALLED_BIT |
                             wide_above(square * (batch->seconds * batch->seconds), clearance * clearance);
        uint32_t unsure = wide_bits(exposed) | batch->outside[i / LANES];
        if (unsure && batch->rounds > 1 && !batch->wall_cache->has_doors)
            unsure &= ~wide_bits(middle_is_open(batch, i, vx, vy));
        const uint32_t walks = wide_bits(wide_above(square, wide(0)) & ~own) & batch_lanes(batch, i);
        list_add_block(&batch->walled, i, walks & (unsure | wide_bits(rough)));
        if (wide_any(own)) list_add_block(&batch->traced, i, wide_bits(own));
        const uint32_t packed = wide_bits((Mask)(surroundings << 1U) >> 31) & batch_lanes(batch, i);
        if (packed) list_add_block(&batch->packed, i, packed);
    }
}

static void trace(RenewalBatch *batch, int32_t i)
{
    if (batch->code[i] >= FLOW_HEADINGS && batch->code[i] != CODE_OWN) consult(batch, i);
    Renewal renewal = renewal_of(batch, i);
    if (batch->pace[i] > WALKING_SPEED) renewal.clearance = cached_clearance(batch, i);
    const Vec2 preferred =
        vec_scale(vec(batch->direction_x[i], batch->direction_y[i]), batch->pace[i] * batch->slowing[i]);
    const Vec2 velocity = batch->pace[i] > WALKING_SPEED ? renewal_trace(batch->pass, &renewal, preferred) : vec(0, 0);
    batch->vx[i] = velocity.x;
    batch->vy[i] = velocity.y;
    if (batch->code[i] == CODE_OWN) renewal_hold_course(batch->crowd, &renewal, preferred, velocity);
    if (metering_reaches_exit(batch->crowd, batch->slot[i], renewal.position, vec_scale(velocity, batch->seconds)))
        batch->chunks[i / CHUNK_SIZE].crossers |= 1U << (uint32_t)i % CHUNK_SIZE;
}

/* Returns whether anybody moves. */
static bool store(RenewalBatch *batch)
{
    SegmentPage *pages = batch->crowd->background.pages.items;
    const uint32_t timing = timing_of(batch->crowd->tick) | timing_of_rounds(batch->rounds);
    uint32_t movers = 0;
    for (int32_t i = 0; i < batch->count; i += LANES) {
        const Wide vx = wide_load(batch->vx + i);
        const Wide vy = wide_load(batch->vy + i);
        const Mask moves = wide_above(vx * vx + vy * vy, wide(0));
        const Wide heading = wide_pick(moves, wide_angle(vx, vy), wide_load(batch->facing + i));
        const Wide turn = wide_wrap_angle(heading - wide_load(batch->old_heading + i)) * (TURN_STEPS / PI);
        const Wide columns[LANES] = {
            [WORD(BackgroundSegment, origin.x)] = wide_load(batch->x + i),
            [WORD(BackgroundSegment, origin.y)] = wide_load(batch->y + i),
            [WORD(BackgroundSegment, velocity.x)] = vx,
            [WORD(BackgroundSegment, velocity.y)] = vy,
            [WORD(BackgroundSegment, stride)] = wide_load(batch->stride + i),
            [WORD(BackgroundSegment, heading)] = heading,
            [WORD(BackgroundSegment, offset_error)] = wide_load(batch->offset_error + i),
            [WORD(BackgroundSegment, timing)] = (Wide)((WideBits)wide_to_int(turn + (TURN_STEPS + 0.5F)) | timing),
        };
        Wide segments[LANES];
        wide_make_records(columns, segments);
        RenewedChunk *renewed = &batch->chunks[i / CHUNK_SIZE];
        BackgroundSegment *first = pages[renewed->page].items + i % CHUNK_SIZE;
        for (int32_t n = 0; n < LANES; n++) wide_store(first[n].words, segments[n]);
        renewed->leavers |= (uint32_t)batch->outside[i / LANES] << (uint32_t)i % CHUNK_SIZE;
        movers |= wide_bits(moves) & batch_lanes(batch, i);
    }
    return movers != 0;
}

/* Lets the cell sleep until the first of them is up for review. */
static void note_reviews(const RenewalBatch *batch, BackgroundCell *cell)
{
    for (int32_t i = 0; i < batch->count; i++) {
        const BackgroundAgent *background_agent = batch_agent(batch, i);
        cell->asleep &= background_agent->field == NO_FIELD;
        if (tick_is_reached(background_agent->review, cell->review)) cell->review = background_agent->review;
    }
}

static bool is_time_for_offsets(const RenewalBatch *batch)
{
    const int32_t ticks = batch->crowd->background.segment_ticks * batch->rounds;
    return (batch->crowd->tick / ticks + batch->cell) % ((OFFSET_TICKS + ticks - 1) / ticks) == 0;
}

static void store_streams(const RenewalBatch *batch)
{
    const StreamSum *sums = batch->jam.streams;
    Stream *streams = batch->crowd->background.streams + (size_t)batch->cell * SUBCELLS;
    for (int32_t subcell = 0; subcell < SUBCELLS; subcell++)
        if (sums[subcell].count > 0)
            streams[subcell] = stream_of(vec_scale(sums[subcell].direction, 1 / (float)sums[subcell].count));
}

static void renew_cell(RenewalBatch *batch, const DueCell *due, ChunkPrefetch *ahead)
{
    const Background *background = &batch->crowd->background;
    BackgroundCell *cell = &background->cells[due->cell];
    batch->cell = due->cell;
    batch->box = cell_box(background, due->cell);
    batch->wall_cache = &background->wall_caches[due->cell];
    if (!cell->walls_cached) wall_cache_fill(&background->wall_caches[due->cell], batch->crowd->level, batch->box);
    cell->walls_cached = cell->asleep = true;
    const bool open = due->calm_rounds == LONGEST_ROUNDS ? batch->wall_cache->roomy : !batch->wall_cache->has_doors;
    batch->rounds = cell->rounds = cell->calm && !cell->busy && open ? due->calm_rounds : due->rounds;
    batch->seconds = (float)batch->rounds * background_seconds(background);
    batch->consulted = 0;
    batch->least_cosine = batch->wall_cache->has_doors ? NARROW_COSINE : OPEN_COSINE;
    cell->review = (uint32_t)batch->crowd->tick + INT32_MAX;
    SubcellTable subcells;
    /* A cell that turns busy has its bottlenecks listed, so those that are in no hurry do not all turn at once. */
    const bool its_turn = hash_mix((uint64_t)batch->crowd->tick, (uint64_t)due->cell) % BUSY_TURNS == 0;
    const uint32_t busy_total = batch->wall_cache->has_doors ? BUSY_TOTAL : BUSY_TOTAL_WITHOUT_DOORS;
    cell->busy = read_subcells(&subcells, batch, busy_total + (cell->busy || its_turn ? 0 : BUSY_TOTAL));
    batch->jam.has_streams = false;
    batch->jam.listed_cells = 0;
    for (int32_t done = 0; done < cell->count; done += RENEWAL_BATCH) {
        batch->chunks = background->renewed.items + due->first + done / CHUNK_SIZE;
        batch->count = min_int(cell->count - done, RENEWAL_BATCH);
        load(batch);
        look_up(batch, &subcells);
        follow_leaders(batch);
        consult_records(batch);
        if (batch->wall_cache->corner_count > 0) WIDE_NAME(renewal_round_corners)(batch);
        steer(batch, ahead);
        if (is_time_for_offsets(batch)) WIDE_NAME(renewal_find_offsets)(batch);
        if (batch->walled.count > 0) WIDE_NAME(renewal_keep_off_walls)(batch);
        for (int32_t n = 0; n < batch->traced.count; n++) trace(batch, batch->traced.indices[n]);
        if (batch->packed.count > 0) WIDE_NAME(renewal_follow_streams)(batch);
        if (due->metered) WIDE_NAME(renewal_approach_bottlenecks)(batch);
        cell->asleep &= !store(batch);
        if (cell->asleep) note_reviews(batch, cell);
    }
    cell->calm = batch->consulted <= cell->count / CALM_SHARE;
    if (batch->jam.has_streams) store_streams(batch);
    uint8_t *crowding = background->crowding + (size_t)due->cell * SUBCELLS;
    for (int32_t subcell = 0; subcell < SUBCELLS; subcell++)
        crowding[subcell] = (uint8_t)min_int(subcells.counts[subcell], UINT8_MAX);
}

static void fetch_cell(const Background *background, int32_t cell)
{
    const uint8_t *own = background->crowding + (size_t)cell * SUBCELLS;
    const int32_t count = background->columns * background->rows;
    const int32_t around[] = {-background->columns, -1, 0, 1, background->columns};
    for (int32_t i = 0; i < COUNT_OF(around); i++)
        if (cell + around[i] >= 0 && cell + around[i] < count) prefetch(own + (ptrdiff_t)around[i] * SUBCELLS);
    prefetch(background->mid + (size_t)cell * SUBCELLS);
    for (int32_t edge = 0; edge < 6; edge += 2) prefetch(&background->wall_caches[cell].edges[edge]);
    prefetch(&background->wall_caches[cell]);
}

/* Each link of a cell's list is a cache miss, so the lists are followed side by side, a few links at a time. */
static void list_chunks(const Background *background, const DueCell *first, const DueCell *end)
{
    enum { SIDE_BY_SIDE = 8 };
    RenewedChunk *renewed = background->renewed.items;
    for (int32_t depth = 0; depth <= SIDE_BY_SIDE; depth++)
        for (const DueCell *due = first; due < end; due++)
            for (int32_t i = due[1].first - 1 - depth; i >= due->first; i--) {
                const int32_t chunk = depth == 0 ? background->cells[due->cell].chunk
                                                 : background->chunks.items[renewed[i + 1].chunk].next;
                prefetch(&background->chunks.items[chunk]);
                renewed[i] = (RenewedChunk){.chunk = chunk, .page = renewed[i].page};
                if (depth < SIDE_BY_SIDE) break;
            }
}

void WIDE_NAME(renewal_work)(const FollowingPass *pass, int32_t task)
{
    const Crowd *crowd = pass->crowd;
    const Background *background = &crowd->background;
    const DueCell *first = background->due.items + background->tasks.items[task];
    const DueCell *end = background->due.items + background->tasks.items[task + 1];
    RenewedChunk *renewed = background->renewed.items;
    list_chunks(background, first, end);
    ChunkPrefetch ahead = {renewed + first->first, renewed + end->first};
    for (int32_t i = 0; i < RENEWAL_CHUNKS; i++) fetch_ahead(background, &ahead);
    RenewalBatch batch;
    batch.pass = pass;
    batch.crowd = crowd;
    batch.maps = fields_maps(pass->fields);
    for (const DueCell *due = first; due < end; due++) {
        if (due + 1 < end) fetch_cell(background, due[1].cell);
        renew_cell(&batch, due, &ahead);
    }
}
