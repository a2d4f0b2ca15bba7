#include "motion/background/metering.h"

#include "base/core/sort.h"
#include "level/shapes/region_pieces.h"

static const float MARGIN = 4; /* m around a cell that its agents' segments stay within, but for the very fast */

static const float EXIT_EXTRA =
    1.3F;                           /* m: an exit in the open passes as many as a door so much wider than its outline */
static const float AT_EXIT = 0.1F;  /* m */
static const float WIDEST_POST = 1; /* m between two gaps that share a queue */
static const float PARALLEL = 0.95F;     /* the cosine between two such */
static const float SHORTER_QUEUE = 0.5F; /* share of a backlog that makes it worth going to the next gap */
static const float PRESSED_PACE = 0.6F;  /* share of their speed at which people move in the crowd before a gap */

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

/* One agent's request to pass. */
typedef struct Passing {
    Crowd *crowd;
    const BackgroundAgent *agent;
    Vec2 from;
    float seconds; /* that its segment lasts */
    bool booking;  /* nothing has refused it, so it takes its turns */
    const Bottleneck *refused_by;
} Passing;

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

static Vec2 middle_of(const Bottleneck *bottleneck) { return vec_lerp(bottleneck->a, bottleneck->b, 0.5F); }

static bool are_side_by_side(const Bottleneck *one, const Bottleneck *other)
{
    const Vec2 span = vec_sub(one->b, one->a);
    const Vec2 other_span = vec_sub(other->b, other->a);
    const Vec2 apart = vec_sub(middle_of(other), middle_of(one));
    const float width = vec_length(span);
    const float other_width = vec_length(other_span);
    const float post = fabsf(vec_dot(apart, span)) / width - 0.5F * (width + other_width);
    return post > -0.1F && post < WIDEST_POST && fabsf(vec_cross(apart, span)) < 0.5F * WIDEST_POST * width &&
           fabsf(vec_dot(span, other_span)) > PARALLEL * width * other_width;
}

/* Whether the ways through both meet again, just behind a post or behind a barrier as long as a turnstile's. */
static bool lead_to_one_place(const Passing *passing, const Bottleneck *other, Vec2 through)
{
    const Crowd *crowd = passing->crowd;
    const AreaMask *mask = &crowd->profiles.by_id.items[passing->agent->profile]->mask;
    const float radius = passing->agent->radius;
    const float depths[] = {radius + 0.5F * WIDEST_POST, radius + 2.5F};
    const Vec2 before = vec_along(middle_of(other), through, -depths[0]);
    for (int32_t i = 0; i < COUNT_OF(depths); i++) {
        const Vec2 behind = vec_along(middle_of(other), through, depths[i]);
        if (!level_is_direct(crowd->level, mask, before, behind, radius)) return false;
        if (level_is_direct(crowd->level, mask, behind, vec_along(middle_of(passing->refused_by), through, depths[i]),
                            radius))
            return true;
    }
    return false;
}

/* In sight. Whoever is between the posts already has to back out. */
static bool find_point_before(const Passing *passing, const Bottleneck *gap, Vec2 through, Vec2 *out_point)
{
    static const float DEPTHS[] = {0.5F * WIDEST_POST, 1.2F, 2}; /* m */
    const float radius = passing->agent->radius;
    for (int32_t i = 0; i < COUNT_OF(DEPTHS); i++) {
        *out_point = vec_along(middle_of(gap), through, -(radius + DEPTHS[i]));
        if (level_sweep(passing->crowd->level, passing->from, *out_point, radius - SEGMENT_GRAZE) == 1) return true;
    }
    return false;
}

static float backlog_at(const Passing *passing, const Bottleneck *bottleneck)
{
    const BottleneckMeter *meter = meter_find(&passing->crowd->background.meters, bottleneck);
    return meter ? meter_as_of(meter, passing->crowd->tick).backlog[bottleneck_side(bottleneck, passing->from)] : 0;
}

/* A field leads a whole crowd to the nearest of a row of gaps. The mid tier is pressed on to the others, and the
 * background has to look for them. Finds the point before one with a shorter queue. */
static bool find_gap_beside(const Passing *passing, BottleneckRange range, Vec2 *out_point)
{
    const Background *background = &passing->crowd->background;
    const Bottleneck *refusing = passing->refused_by;
    const Vec2 across = vec_right(vec_unit(vec_sub(refusing->b, refusing->a)));
    const Vec2 through = vec_scale(across, vec_dot(across, vec_sub(refusing->a, passing->from)) < 0 ? -1 : 1);
    const Bottleneck *first = background->bottlenecks.items + range.first;
    for (const Bottleneck *other = first; other < first + range.count; other++) {
        if (other->a.x > refusing->b.x + 2 * WIDEST_POST) break;
        if (other->b.x < refusing->a.x - 2 * WIDEST_POST || !are_side_by_side(refusing, other)) continue;
        if (backlog_at(passing, other) > SHORTER_QUEUE * backlog_at(passing, refusing)) continue;
        if (find_point_before(passing, other, through, out_point) && lead_to_one_place(passing, other, through))
            return true;
    }
    return false;
}

/* Turns its new segment toward a point in sight, and has it hold that course until it is there. */
static void turn_toward(const Passing *passing, int32_t entry, Vec2 point)
{
    const Crowd *crowd = passing->crowd;
    BackgroundAgent *agent = background_agent_at(&crowd->background, entry);
    BackgroundSegment *segment = segments_of(&crowd->background, entry_chunk(entry)) + entry_index(entry);
    const int64_t began = crowd->tick - 1;
    const Vec2 way = vec_sub(point, passing->from);
    const float speed = max_float(PRESSED_PACE * agent->speed, 0.1F);
    const float turn = angle_wrap(vec_angle(way) - segment_heading(segment, began));
    segment->velocity = vec_limit(vec_scale(way, 1 / passing->seconds), PRESSED_PACE * agent->speed);
    segment->heading = vec_angle(way);
    segment->timing += timing_of_turn(turn) - (segment->timing & TURN_MASK);
    agent->field = NO_FIELD;
    agent->review =
        (uint32_t)began + (uint32_t)ticks_from_seconds(max_float(vec_length(way) / speed - 0.5F * passing->seconds, 0));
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
    if (!passing.refused_by) return;
    Vec2 aside;
    if (passing.refused_by != &exit && !passing.agent->leader && find_gap_beside(&passing, range, &aside))
        turn_toward(&passing, entry, aside);
    else segment->velocity = vec_scale(segment->velocity, WAITING_PACE);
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
