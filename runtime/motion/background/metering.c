#include "motion/background/metering.h"

#include "base/core/sort.h"
#include "level/shapes/region_pieces.h"
#include "motion/background/gap_choice.h"

static const float MARGIN = 4; /* m around a cell that its agents' segments stay within, but for the very fast */

static const float EXIT_EXTRA =
    1.3F;                          /* m: an exit in the open passes as many as a door so much wider than its outline */
static const float AT_EXIT = 0.1F; /* m */

enum { SORTED_TOGETHER = 256, MOST_CROSSED = 8 };

bool metering_prepare(Crowd *crowd, int32_t cell)
{
    Background *background = &crowd->background;
    BottleneckRange *range = &background->bottleneck_ranges[cell];
    if (!background->cells[cell].busy) return false;
    if (background->cells[cell].bottlenecks_listed) return range->count > 0;
    background->stale_bottlenecks += range->count;
    range->first = background->bottlenecks.count;
    bottlenecks_find(&background->bottlenecks, crowd->memory, crowd->level,
                     box_grow(cell_box(background, cell), MARGIN));
    range->count = background->bottlenecks.count - range->first;
    background->cells[cell].bottlenecks_listed = true;
    return range->count > 0;
}

static bool is_at_exit(const Region *exits, Vec2 point)
{
    return vec_distance_squared(region_nearest(exits, point), point) < AT_EXIT * AT_EXIT;
}

bool metering_reaches_exit(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 step)
{
    const Order *order = &crowd->agents[slot].order;
    return order->verb == VERB_LEAVE && order->target->region &&
           is_at_exit(order->target->region, vec_add(from, step)) && !is_at_exit(order->target->region, from);
}

/* Metres of the box's outline over which people can walk into the exits. */
static float open_outline(const Level *level, const Region *exits, Box box)
{
    enum { SAMPLES = 4 /* on each side */ };
    box = box_grow(box, AT_EXIT);
    const Vec2 corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}, box.low};
    float length = 0;
    for (int32_t side = 0; side + 1 < COUNT_OF(corners); side++)
        for (int32_t n = 0; n < SAMPLES; n++) {
            const Vec2 at = vec_lerp(corners[side], corners[side + 1], ((float)n + 0.5F) / SAMPLES);
            if (level_is_open(level, at) && !region_contains(exits, at))
                length += vec_distance(corners[side], corners[side + 1]) / SAMPLES;
        }
    return length;
}

/* Seconds for which the agent takes up a gap. This is fitted to the mid tier, in which people of the default size and
 * speed pass a door of 0.7 m at 0.9 a second, one of 1.2 m at 2.2, and one of 3 m at 4.3. The spec background_jams
 * fails when the two drift apart. */
static float headway_of(const BackgroundAgent *agent, float width)
{
    const float room = 0.2F + 1.2F * agent->radius; /* m that each takes, across and along */
    const float across = max_float(width / room, 1.2F);
    const float files = min_float(0.62F * (across - 0.77F), 0.39F + 0.226F * across);
    return (room / max_float(agent->speed, 0.1F) + 0.035F) / files;
}

static void pass(Passing *passing, const Bottleneck *bottleneck, float width)
{
    Crowd *crowd = passing->crowd;
    BottleneckMeter *meter = meter_use(&crowd->background.meters, crowd->memory, bottleneck, crowd->tick);
    if (!meter) return;
    const float headway = headway_of(passing->agent, width);
    if (passing->booking) {
        meter->busy += headway;
    } else if (meter->busy >= passing->seconds) {
        meter->backlog[bottleneck_side(bottleneck, passing->from)] += headway * passing->seconds / BACKLOG_SECONDS;
        passing->refused_by = bottleneck;
    }
}

/* The width is 0 unless the step ends in an exit that is small enough to hold people up. Its diagonal stands for it. */
static float exit_reached(const Crowd *crowd, int32_t slot, Vec2 from, Vec2 step, Bottleneck *out_diagonal)
{
    if (!metering_reaches_exit(crowd, slot, from, step)) return 0;
    const Region *exits = crowd->agents[slot].order.target->region;
    const Piece *piece = bvh_next(region_bvh(exits), box_around(vec_add(from, step), AT_EXIT), &(uint32_t){1});
    if (!piece || vec_distance(piece->bounds.low, piece->bounds.high) > WIDEST_BOTTLENECK) return 0;
    *out_diagonal = (Bottleneck){piece->bounds.low, piece->bounds.high};
    return EXIT_EXTRA + open_outline(crowd->level, exits, piece->bounds);
}

static int32_t list_crossed(const Background *background, BottleneckRange range, Vec2 from, Vec2 to,
                            const Bottleneck *out[MOST_CROSSED])
{
    int32_t count = 0;
    const Box box = wall_bounds(&(Wall){from, to, 0});
    for (int32_t i = range.first; i < range.first + range.count && count < MOST_CROSSED; i++) {
        const Bottleneck *bottleneck = &background->bottlenecks.items[i];
        if (bottleneck->a.x > box.high.x) break;
        if (bottleneck->b.x >= box.low.x && segments_cross(bottleneck->a, bottleneck->b, from, to))
            out[count++] = bottleneck;
    }
    return count;
}

/* A segment may cross several, such as both ends of a doorway, and needs them all. */
static void admit(Crowd *crowd, BottleneckRange range, int32_t entry)
{
    Background *background = &crowd->background;
    BackgroundSegment *segment = segments_of(background, entry_chunk(entry)) + entry_index(entry);
    Passing passing = {crowd, background_agent_at(background, entry), segment->origin,
                       .seconds = background_seconds(background) * (float)segment_rounds(segment)};
    if (passes_through_others(crowd, passing.agent)) return;
    const Vec2 step = vec_scale(segment->velocity, passing.seconds);
    Bottleneck exit;
    const float exit_width = exit_reached(crowd, passing.agent->slot, passing.from, step, &exit);
    const Bottleneck *crossed[MOST_CROSSED];
    const int32_t count = list_crossed(background, range, passing.from, vec_add(passing.from, step), crossed);
    for (int32_t round = 0; round < 2 && !passing.refused_by; round++, passing.booking = true) {
        if (exit_width > 0) pass(&passing, &exit, exit_width);
        for (int32_t i = 0; i < count; i++) pass(&passing, crossed[i], vec_distance(crossed[i]->a, crossed[i]->b));
    }
    if (passing.refused_by && (passing.refused_by == &exit || !gap_choose_another(&passing, range, entry)))
        segment->velocity = vec_scale(segment->velocity, WAITING_PACE);
}

static void admit_in_order(Crowd *crowd, BottleneckRange range, uint64_t *keys, int32_t count)
{
    sort_keys(keys, count);
    for (int32_t i = 0; i < count; i++) admit(crowd, range, crowd->entries[(uint32_t)keys[i]]);
}

/* They draw lots, as the order that they are stored in would leave the same few waiting to the last. */
void metering_admit(Crowd *crowd, const DueCell *due)
{
    const Background *background = &crowd->background;
    const BottleneckRange range = due->metered ? background->bottleneck_ranges[due->cell] : (BottleneckRange){0, 0};
    uint64_t keys[SORTED_TOGETHER];
    int32_t count = 0;
    for (int32_t i = due->first; i < due[1].first; i++) {
        const RenewedChunk *renewed = &background->renewed.items[i];
        for (uint32_t bits = renewed->crossers; bits; bits &= bits - 1) {
            const uint32_t slot = (uint32_t)background_agents_of(background, renewed->chunk)[__builtin_ctz(bits)].slot;
            keys[count++] = hash_mix(slot, (uint64_t)crowd->tick) << 32U | slot;
            if (count < SORTED_TOGETHER) continue;
            admit_in_order(crowd, range, keys, count);
            count = 0;
        }
    }
    admit_in_order(crowd, range, keys, count);
}
