/* A squad on the march. Each member heads for its slot position, a point that moves along the track toward its place in
 * the full shape, no faster than the member can follow. Where the track is too narrow, the slot positions draw in to as
 * many files as fit and queue behind each other; beyond it they fan out and catch up. So the shape blends by itself,
 * and a slot position never jumps or runs backward. Squads that are tangled would wait for each other for ever, so
 * there those who lag break ranks until they are out. */
#include "base/core/sort.h"
#include "behavior/squads/squad_parts.h"
#include "crowd/store/crowd_search.h"

static const float FILE_GAP = 0.35F;    /* m between the bodies of two files */
static const float QUEUE_GAP = 0.55F;   /* m between two bodies in a file, which is what avoidance keeps at a walk */
static const float PASSING_GAP = 0.15F; /* m between two bodies when one overtakes */
static const float LEAST_SCALE = 0.75F; /* a shape that would have to narrow more than this breaks into files */
static const float SIDEWAYS = 0.7F; /* of a member's speed: the most that its slot position moves across the track */
static const float MOST_FUNNEL = 30.0F; /* m of looking ahead */
static const float SPARE_TRACK = 20.0F; /* m */
/* m that a member may lag before the anchor slows, goes at half its pace, and stands. */
static const float LAG_NOTICED = 0.4F, LAG_HALVES = 2.0F, LAG_STOPS = 7.0F;
static const float STRAGGLING = 2.5F;   /* how much more a lag counts when the member is not closing it */
static const float TANGLE_REACH = 0.6F; /* m between two bodies */
static const float TANGLED_LAG = 1.5F;  /* m behind its slot */
static const float STRUNG_OUT = 15.0F;  /* m of lag that the anchor overlooks, so that the first to get out make room */

enum { TANGLED_SHARE = 10 }; /* one in so many */

float squad_horizon(const Squad *squad)
{
    const float funnel = min_float(0.5F * squad_width(squad) / FUNNEL_SLOPE, MOST_FUNNEL);
    return squad->along + max_float(squad->outline.high.x, 0) + funnel + 8 * TRACK_STEP;
}

/* Enough for all of them in single file. */
static float longest_tail(const Squad *squad)
{
    const float file = (float)squad->members.count * (2 * squad->radius + QUEUE_GAP);
    return max_float(-squad->outline.low.x, 0) + file + SPARE_TRACK;
}

static bool reserve_track(Squads *squads, Squad *squad)
{
    const float length = longest_tail(squad) + squad_horizon(squad) - squad->along + SPARE_TRACK;
    return ARRAY_RESERVE(squads->crowd->memory, squad->track.samples, (int64_t)(length / TRACK_STEP));
}

bool squad_start_track(Squads *squads, Squad *squad, Vec2 heading)
{
    if (!reserve_track(squads, squad)) return false;
    const TrackWalker walker = squad_track_walker(squads->crowd, squad);
    const float behind = vec_distance(squad->outline.low, squad->outline.high) + max_float(-squad->outline.low.x, 0);
    track_start(&squad->track, &walker, squad->anchor, heading, behind + 1);
    squad->along = track_length(&squad->track);
    squad->heading = heading;
    squad->marching = true;
    squad->pace = 0;
    squad->stalled_steps = 0;
    squad->version = routes_version(squads->orders->routes);
    squad_assign(squads, squad, ASSIGN_TURN);
    return true;
}

void squad_trim_track(Squads *squads, Squad *squad)
{
    float hindmost = squad->along + min_float(squad->outline.low.x, 0);
    EACH_MEMBER(member, squad) hindmost = min_float(hindmost, member->along);
    const float unused = max_float(hindmost - 0.25F * SPARE_TRACK, squad->along - longest_tail(squad));
    reserve_track(squads, squad); /* without it the squad only sees less far */
    if (unused < 0.25F * SPARE_TRACK) return;
    const float dropped = track_forget(&squad->track, unused);
    squad->along -= dropped;
    squad->end -= dropped;
    EACH_MEMBER(member, squad) member->along = max_float(member->along - dropped, 0);
}

static Vec2 point_beside(const TrackSample *sample, float right)
{
    return vec_along(sample->point, vec_right(sample->heading), right);
}

void squad_place_on_track(const Crowd *crowd, const Squad *squad, SquadMember *member)
{
    const Vec2 at = member_position(crowd, member);
    member->along = track_project(&squad->track, crowd->level, at);
    const TrackSample sample = track_at(&squad->track, member->along);
    member->offset = clamp_float(vec_cross(sample.heading, vec_sub(at, sample.point)), sample.clearance.left,
                                 sample.clearance.right);
    member->target_offset = member->offset;
    member->slot_position = point_beside(&sample, member->offset);
}

void squad_join_track(Squads *squads, Squad *squad)
{
    EACH_MEMBER(member, squad) {
        squad_place_on_track(squads->crowd, squad, member);
        if (member_is_led(squads->crowd, squad, member)) member_set_off(squads->crowd, member);
    }
}

typedef struct March {
    Orders *orders;
    Crowd *crowd;
    Squad *squad;
    const uint64_t *order; /* of the members, from the front */
    float width, middle;   /* of the full shape */
    float narrowest;       /* the least width that any of them is in, or is coming to */
    float file_pitch;
    int32_t files;
    bool gives_up;  /* on those who are stuck, as they are few */
    bool escorting; /* a free leader, who keeps to the track whatever the shape does */
    bool tangled;
    float lag;
    bool advanced;
} March;

/* The slot's offset from the middle of the free width at the narrowest place. */
static float squeezed(const March *march, float offset)
{
    if (march->narrowest >= LEAST_SCALE * march->width && march->files > 1)
        return offset * march->narrowest / march->width;
    const int32_t file =
        clamp_int((int32_t)((offset / march->width + 0.5F) * (float)march->files), 0, march->files - 1);
    return march->file_pitch * ((float)file - 0.5F * (float)(march->files - 1));
}

/* Sets the offset that the slot position should have in that clearance. Returns whether it is cramped there. */
static bool choose_offset(const March *march, SquadMember *member, TrackSpan clearance)
{
    const float width = min_float(span_width(clearance), march->width);
    const float middle = clamp_float(march->middle, clearance.left + 0.5F * width, clearance.right - 0.5F * width);
    const float offset = member->slot_offset.y - march->middle;
    member->target_offset = middle + offset;
    if (width == march->width)
        return span_width(clearance) < march->file_pitch || (march->escorting && middle != march->middle);

    const float openness =
        clamp_float((width - march->narrowest) / max_float(march->width - march->narrowest, 1e-3F), 0, 1);
    const float narrow = squeezed(march, offset);
    member->target_offset = middle + narrow + (offset - narrow) * openness;
    const ThrongSquadShape shape = march->files == 1 && openness < 0.3F ? THRONG_SQUAD_FILE : THRONG_SQUAD_COMPRESSED;
    if (shape > march->squad->shape) march->squad->shape = shape;
    return true;
}

static bool is_given_up(const March *march, const SquadMember *member)
{
    return march->gives_up && member->stuck >= STUCK_GIVEN_UP;
}

/* How far along the track a member's slot position may go, given those ahead of it. */
static float queue_limit(const March *march, int32_t rank)
{
    const SquadMember *members = march->squad->members.items;
    const SquadMember *member = &members[(uint32_t)march->order[rank]];
    const float radius = agent_radius(member_agent(march->crowd, member));
    float limit = INFINITY;
    while (--rank >= 0) {
        const SquadMember *ahead = &members[(uint32_t)march->order[rank]];
        if (ahead->along > member->along + 2 * march->squad->radius + QUEUE_GAP + SLOT_TOLERANCE) break;
        const float both = radius + agent_radius(member_agent(march->crowd, ahead));
        const float now = ahead->offset - member->offset;
        const float soon = ahead->target_offset - member->target_offset;
        const bool in_the_way = now * soon < 0 || min_float(fabsf(now), fabsf(soon)) < both + 0.5F * FILE_GAP;
        if (in_the_way && !is_given_up(march, ahead)) limit = min_float(limit, ahead->along - both - QUEUE_GAP);
    }
    return limit;
}

/* How far behind its slot position, or beside it, a member is beyond SLOT_TOLERANCE. */
static float straggle_of(const March *march, const SquadMember *member, Vec2 offset, Vec2 heading)
{
    const float distance = vec_length(offset);
    const bool ahead = !member->hidden && vec_dot(offset, heading) < -0.7F * distance;
    return ahead || is_given_up(march, member) ? 0 : max_float(distance - SLOT_TOLERANCE, 0);
}

/* Avoidance stays behind someone who keeps the same pace, so one whose slot is farther forward has to pull out. */
static void overtake(const March *march, int32_t rank, float real_along, TrackSpan clearance)
{
    SquadMember *members = march->squad->members.items;
    SquadMember *member = &members[(uint32_t)march->order[rank]];
    const float clear = 2 * march->squad->radius + PASSING_GAP;
    while (rank + 1 < march->squad->members.count && members[(uint32_t)march->order[rank + 1]].along > real_along)
        rank++;
    for (; rank >= 0; rank--) {
        const SquadMember *other = &members[(uint32_t)march->order[rank]];
        if (other->along > real_along + clear + 2 * SLOT_TOLERANCE) return;
        if (other->slot_offset.x > member->slot_offset.x - clear ||
            fabsf(other->offset - member->target_offset) >= clear)
            continue;
        const bool on_right = other->offset - clear < clearance.left ||
                              (member->offset >= other->offset && other->offset + clear <= clearance.right);
        member->target_offset = other->offset + (on_right ? clear : -clear);
        return;
    }
}

/* The slot position keeps just before the member, who walks along the track as any walker would. */
static void push_through(March *march, SquadMember *member, float slot_along)
{
    Squad *squad = march->squad;
    const Vec2 at = member_position(march->crowd, member);
    const TrackSample here = track_at(&squad->track, member->along);
    const Vec2 offset = vec_sub(at, here.point);
    const float speed = agent_speed(member_agent(march->crowd, member));
    if (!member->hidden)
        member->along =
            clamp_float(member->along + vec_dot(offset, here.heading) + 0.5F * SLOT_TOLERANCE, 0, slot_along);
    const TrackSample there = track_at(&squad->track, member->along);
    member->target_offset = clamp_float(vec_cross(here.heading, offset), there.funnel.left, there.funnel.right);
    member->offset = clamp_float(member->target_offset, there.clearance.left, there.clearance.right);
    member->slot_position = point_beside(&there, member->offset);
    member_walk(march->orders, squad, member, vec_scale(there.heading, speed), there.heading);
    march->lag = max_float(march->lag, slot_along - member->along - STRUNG_OUT);
    march->advanced |= vec_dot(crowd_velocity(march->crowd, member_slot(member)), there.heading) > 0.1F * speed;
    if (squad->shape == THRONG_SQUAD_FULL) squad->shape = THRONG_SQUAD_COMPRESSED;
}

static void advance_slot_position(March *march, int32_t rank)
{
    Squad *squad = march->squad;
    SquadMember *member = &squad->members.items[(uint32_t)march->order[rank]];
    const TrackSample here = track_at(&squad->track, member->along);
    const bool cramped = choose_offset(march, member, here.funnel);
    const float slot_along = min_float(squad->along + member->slot_offset.x, track_length(&squad->track));
    const float limit = cramped && !march->tangled ? queue_limit(march, rank) : INFINITY;
    const Vec2 to_slot = vec_sub(member->slot_position, member_position(march->crowd, member));
    const float real_along = member->along - vec_dot(to_slot, here.heading);
    if (march->tangled && slot_along - real_along > TANGLED_LAG) {
        push_through(march, member, slot_along);
        return;
    }
    if (!cramped && slot_along - real_along > LAG_NOTICED) overtake(march, rank, real_along, here.funnel);
    const float straggle = straggle_of(march, member, to_slot, here.heading);
    const float speed = max_float(agent_speed(member_agent(march->crowd, member)), squad->top_pace);

    /* On the outside of a bend, a step along the track is a longer one on the ground. */
    const float reach = 0.95F * CATCH_UP_FACTOR * speed * SQUAD_STEP;
    float step = straggle > 0 ? 0 : clamp_float(min_float(slot_along, limit) - member->along, 0, reach);
    TrackSample there = track_at(&squad->track, member->along + step);
    const float stride = vec_distance(point_beside(&there, member->offset), point_beside(&here, member->offset));
    if (stride > reach) {
        step *= reach / stride;
        there = track_at(&squad->track, member->along + step);
    }
    const float sideways = straggle > SLOT_TOLERANCE ? 0 : SIDEWAYS * speed * SQUAD_STEP;
    member->along += step;
    member->offset =
        clamp_float(member->offset + clamp_float(member->target_offset - member->offset, -sideways, sideways),
                    there.clearance.left, there.clearance.right);

    const Vec2 slot_position = point_beside(&there, member->offset);
    const Vec2 drift = vec_limit(vec_scale(vec_sub(slot_position, point_beside(&here, member->offset)), 1 / SQUAD_STEP),
                                 CATCH_UP_FACTOR * speed);
    member->slot_position = slot_position;
    member_walk(march->orders, squad, member, drift, there.heading);
    if (is_given_up(march, member)) return;

    const bool queued = limit < min_float(slot_along, member->along + reach);
    const float lag = max_float(slot_along - member->along, 0);
    march->lag = max_float(march->lag, straggle > 0 ? (queued ? 0 : lag) + STRAGGLING * straggle : queued ? 0 : lag);
    march->advanced |= step > 0.2F * reach || (straggle > 0 && member->stuck < STEPS_BETWEEN_CHECKS);
}

typedef struct OtherSquadQuery {
    const Crowd *crowd;
    const Target *own;
} OtherSquadQuery;

static bool is_not_of_other_squad(void *context, int32_t slot, Vec2 position)
{
    (void)position;
    const OtherSquadQuery *query = context;
    const Order *order = &query->crowd->agents[slot].order;
    return order->verb != VERB_BE_LED || order->target == query->own;
}

static bool is_tangled(const Crowd *crowd, const Squad *squad)
{
    int32_t held = 0;
    EACH_MEMBER(member, squad) {
        const Vec2 at = member_position(crowd, member);
        const float slot_along = min_float(squad->along + member->slot_offset.x, track_length(&squad->track));
        if (slot_along - member->along + vec_distance(at, member->slot_position) < TANGLED_LAG) continue;
        const Box near = box_around(at, 2 * squad->radius + TANGLE_REACH);
        held += !crowd_visit(crowd, near, is_not_of_other_squad, &(OtherSquadQuery){crowd, squad->target});
        if (held * TANGLED_SHARE >= squad->members.count) return true;
    }
    return false;
}

static March begin_march(Squads *squads, Squad *squad)
{
    uint64_t *order = squads->keys.items;
    float first = 0;
    float last = INFINITY;
    int32_t stuck = 0;
    for (int32_t i = 0; i < squad->members.count; i++) {
        const SquadMember *member = &squad->members.items[i];
        /* Of those abreast, the nearest to the track goes first. */
        order[i] = sort_key(0.05F * fabsf(member->offset) - member->along, i);
        first = max_float(first, member->along);
        last = min_float(last, member->along);
        stuck += member->stuck >= STUCK_GIVEN_UP;
    }
    March march = {squads->orders, squads->crowd,      squad,
                   order,          squad_width(squad), .middle = 0.5F * (squad->outline.low.y + squad->outline.high.y)};
    march.narrowest = track_narrowest(&squad->track, last, max_float(first, squad_horizon(squad)));
    march.file_pitch = 2 * squad->radius + FILE_GAP;
    march.files = (int32_t)(march.narrowest / march.file_pitch) + 1;
    march.gives_up = 2 * stuck <= squad->members.count && stuck < squad->members.count;
    march.escorting = squad_free_leader(squads->crowd, squad) != NULL;
    march.tangled = !march.escorting && is_tangled(squads->crowd, squad);
    sort_keys(order, squad->members.count);
    return march;
}

float squad_march(Squads *squads, Squad *squad)
{
    March march = begin_march(squads, squad);
    squad->shape = THRONG_SQUAD_FULL;
    for (int32_t rank = 0; rank < squad->members.count; rank++)
        if (member_is_led(march.crowd, squad, &squad->members.items[(uint32_t)march.order[rank]]))
            advance_slot_position(&march, rank);
    squad->stalled_steps = march.advanced ? 0 : squad->stalled_steps + 1;
    const float slowing = clamp_float((march.lag - LAG_NOTICED) / (LAG_HALVES - LAG_NOTICED), 0, 1);
    const float stopping = clamp_float((march.lag - LAG_HALVES) / (LAG_STOPS - LAG_HALVES), 0, 1);
    return 1 - 0.5F * (slowing + stopping);
}
