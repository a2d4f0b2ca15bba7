#include "motion/background/gap_choice.h"

static const float WIDEST_POST = 1;      /* m between two gaps that share a queue */
static const float PARALLEL = 0.95F;     /* the cosine between two such */
static const float SHORTER_QUEUE = 0.5F; /* share of a backlog that makes it worth going to the next gap */
static const float PRESSED_PACE = 0.6F;  /* share of their speed at which people move in the crowd before a gap */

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

/* Finds the point before one with a shorter queue. */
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

bool gap_choose_another(const Passing *passing, BottleneckRange range, int32_t entry)
{
    Vec2 point;
    if (passing->agent->leader || !find_gap_beside(passing, range, &point)) return false;
    turn_toward(passing, entry, point);
    return true;
}
