/* The passes of a renewal that hold people up: behind a packed crowd that is going their way, and before a bottleneck
 * that has a backlog. Whoever is held up may still close up to the one in front. Segments only get shorter here, and so
 * stay clear of the walls. */
#include "motion/background/metering.h"
#include "motion/background/renewal_batch.h"

static const float JAMMED = 1.4F;   /* times as many as are packed, at which nobody pushes in */
static const float SAME_WAY = 0.5F; /* the cosine from which a stream is wholly in the way */
static const float CREEP = 0.02F;   /* of their pace, into a subcell that is less full, so that no ring of jams locks */

static const float APPROACH = 3;          /* m before a bottleneck, in which its backlog slows people */
static const float APPROACH_WIDTH = 0.3F; /* m beside it that their course may lead */
static const float WANTED_BACKLOG = 1.5F; /* s, at which they stop */

static const float SQUARE_METRES = 0.5F; /* the side of a square of `taken`, which holds one person */
static const float PROBE_STEP = 0.25F;   /* m */

/* The squares wrap round, which in a cell of 16 m confuses none that matter. */
typedef struct Square {
    uint32_t row;
    uint64_t bit;
} Square;

static Square square_at(const RenewalBatch *batch, Vec2 point)
{
    const Vec2 at = vec_scale(vec_sub(point, batch->box.low), 1 / SQUARE_METRES);
    return (Square){(uint32_t)(int32_t)(at.y + JAM_SQUARES) % JAM_SQUARES,
                    1ULL << (uint32_t)(int32_t)(at.x + JAM_SQUARES) % JAM_SQUARES};
}

static void take_square(RenewalBatch *batch, Vec2 position)
{
    const Square square = square_at(batch, position);
    batch->jam.taken[square.row] |= square.bit;
}

/* Sees to it that those of the cell at that point have taken their squares. */
static void list_cell_at(RenewalBatch *batch, Vec2 point)
{
    const Background *background = &batch->crowd->background;
    const Box box = batch->box;
    const uint32_t bit = 1U << (uint32_t)(3 * ((point.y >= box.low.y) + (point.y >= box.high.y)) +
                                          (point.x >= box.low.x) + (point.x >= box.high.x));
    if (batch->jam.listed_cells & bit) return;
    if (!batch->jam.listed_cells) memset(batch->jam.taken, 0, sizeof batch->jam.taken);
    batch->jam.listed_cells |= bit;
    const Box near = box_grow(box, 4);
    const int32_t cell = cell_of_subcell(background, subcell_of(background, point));
    for (int32_t at = background->cells[cell].chunk; at != NO_CHUNK; at = background->chunks.items[at].next) {
        const BackgroundSegment *segments = segments_of(background, at);
        for (int32_t i = 0, count = background->chunks.items[at].count; i < count; i++) {
            const Vec2 position = segment_position(background, &segments[i], batch->crowd->tick);
            if (box_contains(near, position)) take_square(batch, position);
        }
    }
}

/* The share of its step that it can take before somebody is in the way. It takes the square that this ends in. */
static float close_up(RenewalBatch *batch, int32_t i, Vec2 velocity)
{
    const JamTables *jam = &batch->jam;
    const Vec2 from = batch_position(batch, i);
    const Vec2 direction = vec_unit(velocity);
    const float step = vec_length(velocity) * batch->seconds;
    const Square own = square_at(batch, from);
    float free = 0;
    while (free < step) {
        const Vec2 probe = vec_along(from, direction, free + 2 * PROBE_STEP);
        list_cell_at(batch, probe);
        const Square square = square_at(batch, probe);
        if (jam->taken[square.row] & square.bit && (square.row != own.row || square.bit != own.bit)) break;
        free += PROBE_STEP;
    }
    if (free > 0) take_square(batch, vec_along(from, direction, min_float(free, step)));
    return free < step ? free / step : 1;
}

static void hold_up(RenewalBatch *batch, int32_t i, float share, bool may_close_up)
{
    if (passes_through_others(batch->crowd, batch_agent(batch, i))) return;
    if (may_close_up) share = max_float(share, close_up(batch, i, vec(batch->vx[i], batch->vy[i])));
    batch->vx[i] *= share;
    batch->vy[i] *= share;
}

/* Behind the subcell `ahead`, which is packed. */
static void follow_stream(RenewalBatch *batch, int32_t i, int32_t ahead, int32_t packed)
{
    const Background *background = &batch->crowd->background;
    const int32_t own = batch->cell * SUBCELLS + batch->subcell[i];
    const int32_t count = max_int(background->crowding[ahead], background->mid[ahead]);
    const Stream stream = background->streams[ahead];
    const float along =
        ((float)stream.x * batch->direction_x[i] + (float)stream.y * batch->direction_y[i]) / (INT8_MAX * SAME_WAY);
    const float share = (JAMMED - (float)count * clamp_float(along, 0, 1) / (float)packed) / (JAMMED - 1);
    /* The squares know nothing of the mid tier. */
    if (share < 1 && ahead != own)
        hold_up(batch, i, max_float(share, background->crowding[own] > count ? CREEP : WAITING_PACE),
                background->mid[ahead] <= packed);
}

/* The index of the next subcell on each one's way, as subcell_index gives it. */
WIDE_INLINE WideInt subcells_ahead(const RenewalBatch *batch, const uint8_t *indices, Wide direction_x,
                                   Wide direction_y)
{
    const Background *background = &batch->crowd->background;
    const Wide reach = 1 / wide_max(wide_max(wide_abs(direction_x), wide_abs(direction_y)), wide(0.5F));
    const Wide x =
        (batch_gather(batch->x, indices) - background->origin.x) * background->subcells_per_metre + direction_x * reach;
    const Wide y =
        (batch_gather(batch->y, indices) - background->origin.y) * background->subcells_per_metre + direction_y * reach;
    const WideBits column =
        (WideBits)wide_to_int(wide_clamp(x, 0, (float)(background->columns * SUBCELLS_PER_SIDE - 1)));
    const WideBits row = (WideBits)wide_to_int(wide_clamp(y, 0, (float)(background->rows * SUBCELLS_PER_SIDE - 1)));
    const WideBits cell = row / SUBCELLS_PER_SIDE * (uint32_t)background->columns + column / SUBCELLS_PER_SIDE;
    return (WideInt)(cell * SUBCELLS + row % SUBCELLS_PER_SIDE * SUBCELLS_PER_SIDE + column % SUBCELLS_PER_SIDE);
}

void WIDE_NAME(renewal_follow_streams)(RenewalBatch *batch)
{
    const Background *background = &batch->crowd->background;
    JamTables *jam = &batch->jam;
    if (!jam->has_streams) memset(jam->streams, 0, sizeof jam->streams);
    jam->has_streams = true;
    const int32_t packed = background_packed_count(background);
    BatchList *list = &batch->packed;
    memset(list->indices + list->count, list->indices[0], LANES);
    for (int32_t first = 0; first < list->count; first += LANES) {
        const uint8_t *indices = list->indices + first;
        const Mask moves = wide_above(
            wide_abs(batch_gather(batch->vx, indices)) + wide_abs(batch_gather(batch->vy, indices)), wide(0));
        const Wide direction_x = wide_only(moves, batch_gather(batch->direction_x, indices));
        const Wide direction_y = wide_only(moves, batch_gather(batch->direction_y, indices));
        const WideStored ahead = subcells_ahead(batch, indices, direction_x, direction_y);
        uint32_t behind_packed = 0;
        for (int32_t n = 0; n < min_int(list->count - first, LANES); n++) {
            StreamSum *sum = &jam->streams[batch->subcell[indices[n]]];
            sum->direction = vec_add(sum->direction, vec(direction_x[n], direction_y[n]));
            sum->count++;
            behind_packed |= (uint32_t)(max_int(background->crowding[ahead[n]], background->mid[ahead[n]]) > packed)
                             << (uint32_t)n;
        }
        for (uint32_t bits = behind_packed & wide_bits(moves); bits; bits &= bits - 1)
            follow_stream(batch, indices[__builtin_ctz(bits)], ahead[__builtin_ctz(bits)], packed);
    }
}

/* As segments_cross. */
WIDE_INLINE Mask steps_cross(const Bottleneck *bottleneck, Wide x, Wide y, Wide dx, Wide dy)
{
    const Vec2 a = bottleneck->a;
    const Vec2 b = bottleneck->b;
    const Vec2 span = vec_sub(b, a);
    const Wide zero = wide(0);
    return (wide_below(span.x * (y - a.y) - span.y * (x - a.x), zero) ^
            wide_below(span.x * (y + dy - a.y) - span.y * (x + dx - a.x), zero)) &
           (wide_below(dx * (a.y - y) - dy * (a.x - x), zero) ^ wide_below(dx * (b.y - y) - dy * (b.x - x), zero));
}

/* Those of a block who would cross one of the cell's bottlenecks, at those velocities. */
WIDE_INLINE Mask cross_any(const RenewalBatch *batch, int32_t i, const float *vx, const float *vy, Wide seconds)
{
    const Background *background = &batch->crowd->background;
    const BottleneckRange range = background->bottleneck_ranges[batch->cell];
    const Wide dx = wide_load(vx + i) * seconds;
    const Wide dy = wide_load(vy + i) * seconds;
    Mask crosses = {0};
    for (int32_t n = range.first; n < range.first + range.count; n++)
        crosses |=
            steps_cross(&background->bottlenecks.items[n], wide_load(batch->x + i), wide_load(batch->y + i), dx, dy);
    return crosses;
}

static void slow_approach(RenewalBatch *batch, const Bottleneck *bottleneck, const BottleneckMeter *meter)
{
    const Vec2 middle = vec_lerp(bottleneck->a, bottleneck->b, 0.5F);
    const Vec2 span = vec_sub(bottleneck->b, bottleneck->a);
    const float half = 0.5F * vec_length(span);
    float shares[2];
    for (int32_t side = 0; side < 2; side++)
        shares[side] = clamp_float(2 - 2 * meter->backlog[side] / WANTED_BACKLOG, WAITING_PACE, 1);
    if (shares[0] == 1 && shares[1] == 1) return;
    for (int32_t i = 0; i < batch->count; i += LANES) {
        const Wide vx = wide_load(batch->vx + i);
        const Wide vy = wide_load(batch->vy + i);
        const Wide speed = wide_length(vx, vy);
        const Wide to_x = middle.x - wide_load(batch->x + i);
        const Wide to_y = middle.y - wide_load(batch->y + i);
        const Mask approaches = wide_above(to_x * vx + to_y * vy, wide(0)) &
                                wide_below(wide_length(to_x, to_y), wide(half + APPROACH)) &
                                wide_below(wide_abs(to_x * vy - to_y * vx), (half + APPROACH_WIDTH) * speed);
        const Wide share =
            wide_pick(wide_above(span.x * to_y - span.y * to_x, wide(0)), wide(shares[1]), wide(shares[0]));
        wide_store_only(approaches, batch->slowing + i, wide_min(wide_load(batch->slowing + i), share));
    }
}

void WIDE_NAME(renewal_approach_bottlenecks)(RenewalBatch *batch)
{
    const Background *background = &batch->crowd->background;
    const BottleneckRange range = background->bottleneck_ranges[batch->cell];
    const Bottleneck *first = background->bottlenecks.items + range.first;
    for (int32_t i = 0; i < batch->count; i += LANES) wide_store(batch->slowing + i, wide(1));
    for (const Bottleneck *bottleneck = first; bottleneck < first + range.count; bottleneck++) {
        const BottleneckMeter *meter = meter_find(&background->meters, bottleneck);
        if (!meter) continue;
        const BottleneckMeter now = meter_as_of(meter, batch->crowd->tick);
        slow_approach(batch, bottleneck, &now);
    }
    for (int32_t i = 0; i < batch->count; i += LANES) {
        const Mask crosses = cross_any(batch, i, batch->vx, batch->vy, wide(batch->seconds));
        const uint32_t lanes = batch_lanes(batch, i);
        if (wide_any(crosses)) {
            const Mask has_turn = cross_any(batch, i, batch->old_vx, batch->old_vy, wide_load(batch->old_seconds + i));
            batch->chunks[i / CHUNK_SIZE].crossers |= (wide_bits(crosses & ~has_turn) & lanes)
                                                      << (uint32_t)i % CHUNK_SIZE;
        }
        const Mask slowed = ~crosses & wide_below(wide_load(batch->slowing + i), wide(1));
        for (uint32_t bits = wide_bits(slowed) & lanes; bits; bits &= bits - 1)
            hold_up(batch, i + __builtin_ctz(bits), batch->slowing[i + __builtin_ctz(bits)], true);
    }
}
