/* A squad that has been sent somewhere: finding the way, laying the track along it, and moving the anchor. */
#include "behavior/squads/squad_parts.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/reports.h"
#include "motion/orders/gate_waits.h"

static const float SHORT_HOP = 2.0F; /* m: to a nearer place they just step across */
/* m that a place may move, and more when it is far, before the way is sought anew. */
static const float PLACE_DRIFT = 0.6F;
static const float KEEPS_TRACK = 0.5F;     /* the cosine of the sharpest turn that is made by wheeling */
static const float EASING = 0.3F;          /* share of the gap to the wanted pace that one step closes */
static const float BRAKING = 1.5F;         /* m/s per metre left */
static const float SMOOTHING_SPEED = 2.5F; /* m/s: a route is followed as if this fast, which rounds its bends */
static const float FOLLOWING_GAP = 0.5F;   /* m between the front rank and someone whom it follows */
static const float BREAKS_RANKS = 1.5F;    /* m between the front rank and the end of a track that meets a crossing */

enum {
    REGION_TRIES = 8,     /* points of a region that must all fail before it is unreachable */
    STALLED_BLOCKED = 30, /* steps */
    STALLED_REGROUPS = 80
};

void squad_drop_order(Orders *orders, Squad *squad)
{
    SquadOrder *order = &squad->order;
    squad_route_drop(orders, &order->way);
    region_release(order->place.region);
    region_release(order->facing.place.region);
    *order = (SquadOrder){.way.route = -1};
    if (squad->target) squad->target->place.name = NULL;
}

Vec2 squad_final_heading(const Crowd *crowd, const Squad *squad, const SquadFacing *facing)
{
    Vec2 point;
    if (vec_dot(facing->heading, facing->heading) > 0) return facing->heading;
    if (!crowd_locate(crowd, &facing->place, squad->anchor, &point) || vec_distance(point, squad->anchor) < 0.01F)
        return squad->heading;
    return vec_unit(vec_sub(point, squad->anchor));
}

/* The mean of the region's points around one of them, which lies inward of an edge. */
static Vec2 inward_of(const Region *region, Vec2 point, float reach)
{
    enum { RINGS = 3, SPOKES = 8 };
    Vec2 sum = point;
    int32_t count = 1;
    for (int32_t i = 0; i < RINGS * SPOKES; i++) {
        const int32_t ring = i / SPOKES + 1;
        const Vec2 sample = vec_along(point, vec_from_angle(2 * PI * i / SPOKES), reach * (float)ring / RINGS);
        if (!region_contains(region, sample)) continue;
        sum = vec_add(sum, sample);
        count++;
    }
    return region_nearest(region, vec_scale(sum, 1.0F / count));
}

/* In a region, the nearest point that has the whole squad inside, or the middle of one too small for that. */
static Vec2 destination(const Crowd *crowd, const Squad *squad, Vec2 nearest)
{
    const SquadOrder *order = &squad->order;
    const Region *region = place_region(crowd->things, &order->place);
    if (!region || order->within > 0) return nearest;
    if (order->tries > 0)
        return region_random_point(region, &(Random){crowd->seed + squad->id, (uint64_t)order->tries << 8U});
    const float reach = max_float(vec_length(squad->outline.low), vec_length(squad->outline.high)) + 2 * squad->radius;
    const Box bounds = region_bounds(region);
    const Vec2 middle = box_center(bounds);
    if (vec_distance(nearest, middle) < 2 * reach && region_contains(region, middle)) return middle;
    for (int32_t i = 0; i < 3; i++) nearest = inward_of(region, nearest, 1.5F * reach);
    return nearest;
}

/* How far short of its destination the anchor stops. */
static float stand_off(const Crowd *crowd, const Squad *squad)
{
    const SquadOrder *order = &squad->order;
    const int32_t other = order->place.type == PLACE_AGENT ? crowd_slot(crowd, order->place.agent) : 0;
    if (!other) return order->within;
    const float front = max_float(squad->outline.high.x, 0) + squad->radius;
    return max_float(order->within, front + agent_radius(&crowd->agents[other]) + FOLLOWING_GAP);
}

static RouteGuidance guidance_at(const Orders *orders, Squad *squad, Vec2 point)
{
    SquadRoute *way = &squad->order.way;
    const Vec2 offset = vec_sub(way->to, point);
    if (squad->order.extension == EXTEND_STRAIGHT)
        return (RouteGuidance){vec_unit(offset), vec_length(offset), .lost = false};
    return routes_follow(orders->routes, way->route, &way->cursor,
                         &(RouteWalker){point, squad->radius, SMOOTHING_SPEED, 0});
}

/* The shut gate that the track ends at, or NO_GATE. */
static int32_t gate_at_track_end(const Orders *orders, const Squad *squad)
{
    const SquadRoute *way = &squad->order.way;
    if (squad->order.extension != EXTEND_BY_ROUTE || !level_has_gates(orders->crowd->level)) return NO_GATE;
    return routes_gate_ahead(orders->routes, way->route, way->cursor,
                             &(RouteWalker){track_end(&squad->track), squad->radius, SMOOTHING_SPEED, 0}, GATE_REACH);
}

/* Lays the track up to the horizon. Past the place it runs on for those whose slots are ahead of the anchor. */
static void extend_track(const Orders *orders, Squad *squad)
{
    const Crowd *crowd = orders->crowd;
    SquadOrder *order = &squad->order;
    SquadTrack *track = &squad->track;
    const TrackWalker walker = squad_track_walker(crowd, squad);
    const float short_by = stand_off(crowd, squad);
    const float horizon = squad_horizon(squad) + 4 * TRACK_STEP; /* so that the track is seldom measured */
    while (order->extension != EXTEND_NONE && track_length(track) < horizon) {
        const RouteGuidance guidance = guidance_at(orders, squad, track_end(track));
        if (guidance.distance_left <= short_by + TRACK_STEP) {
            squad->end = max_float(track_length(track) + guidance.distance_left - short_by, squad->along);
            order->extension = EXTEND_NONE;
            const Vec2 onward = guidance.distance_left > 0.2F * TRACK_STEP
                                    ? guidance.direction
                                    : track->samples.items[track->samples.count - 1].heading;
            track_run_on(track, &walker, onward, squad->end + max_float(squad->outline.high.x, 0));
        } else if (guidance.lost || gate_at_track_end(orders, squad) != NO_GATE ||
                   squad_track_meets_crossing(orders, squad) || !track_step(track, &walker, guidance.direction)) {
            break;
        }
    }
    track_measure(track, &walker);
}

static void report(Crowd *crowd, const Squad *squad, ThrongEventType type)
{
    EACH_MEMBER(member, squad) {
        const bool left_behind = member_agent(crowd, member)->order.phase == PHASE_FAILED;
        crowd_report(crowd, member_slot(member), left_behind ? THRONG_EVENT_UNREACHABLE : type,
                     name_text(squad->order.place.name));
    }
}

static void give_up(Squads *squads, Squad *squad)
{
    if (squad->status == THRONG_AGENT_UNREACHABLE) return;
    squad->status = THRONG_AGENT_UNREACHABLE;
    report(squads->crowd, squad, THRONG_EVENT_UNREACHABLE);
    if (squad->marching) squad_halt(squads, squad, squad->heading);
}

static void halt_at_place(Squads *squads, Squad *squad)
{
    SquadOrder *order = &squad->order;
    const bool exact = stand_off(squads->crowd, squad) == 0;
    const bool by_route = order->way.route >= 0;
    if (exact) squad->anchor = by_route ? routes_end(squads->orders->routes, order->way.route) : order->way.to;
    squad_route_drop(squads->orders, &order->way);
    order->extension = EXTEND_NONE;
    squad->status = THRONG_AGENT_MOVING;
    squad_halt(squads, squad, squad_final_heading(squads->crowd, squad, &order->facing));
}

static void take_way(Squads *squads, Squad *squad, TrackExtension extension)
{
    SquadOrder *order = &squad->order;
    order->extension = extension;
    squad->status = THRONG_AGENT_MOVING;
    squad->end = INFINITY;
    const RouteGuidance guidance = guidance_at(squads->orders, squad, squad->anchor);
    const float short_by = stand_off(squads->crowd, squad);
    const bool faces = order->facing.place.type != PLACE_NONE || vec_length(order->facing.heading) > 0;
    const float hop = short_by > 0 ? short_by : SHORT_HOP + (faces ? 0.5F * squad_width(squad) : 0);
    const bool wheels = squad->marching && vec_dot(guidance.direction, squad->heading) > KEEPS_TRACK;
    if (guidance.distance_left <= (extension == EXTEND_STRAIGHT && !wheels ? hop : short_by + 0.1F * TRACK_STEP)) {
        halt_at_place(squads, squad);
    } else if (wheels) {
        track_cut(&squad->track, squad->along);
        extend_track(squads->orders, squad);
    } else if (squad_start_track(squads, squad, guidance.direction)) {
        extend_track(squads->orders, squad);
        squad_join_track(squads, squad);
    } else {
        order->extension = EXTEND_NONE;
        order->needs_way = true;
    }
}

static bool has_hero(const Crowd *crowd, const Squad *squad)
{
    EACH_MEMBER(member, squad)
        if (member_agent(crowd, member)->tier == THRONG_TIER_HERO) return true;
    return false;
}

/* Whether a standing squad's anchor has lost its members, as when they have all been teleported. */
static bool is_separated(const Crowd *crowd, const Squad *squad)
{
    int32_t away = 0;
    EACH_MEMBER(member, squad)
        away += vec_distance(member_position(crowd, member), member->slot_position) > SEPARATED_DISTANCE;
    return !squad->marching && 2 * away > squad->members.count;
}

static void seek_way(Squads *squads, Squad *squad, Vec2 nearest)
{
    Crowd *crowd = squads->crowd;
    SquadOrder *order = &squad->order;
    const TrackWalker walker = squad_track_walker(crowd, squad);
    if (!level_fits(crowd->level, squad->anchor, 0.8F * squad->radius)) {
        squad_fix_anchor(crowd, squad);
        squad_halt(squads, squad, squad->heading);
    }
    if (squad->status == THRONG_AGENT_MOVING && is_separated(crowd, squad)) {
        squad_center(squads, squad, squad->heading);
        squad_halt(squads, squad, squad->heading);
    }
    const Vec2 to = destination(crowd, squad, nearest);
    squad_route_drop(squads->orders, &order->way);
    order->way.to = to;
    order->way.version = routes_version(squads->orders->routes);
    order->planned_for = place_region(crowd->things, &order->place)
                             ? region_nearest(place_region(crowd->things, &order->place), to)
                             : nearest;
    order->needs_way = false;
    order->extension = EXTEND_NONE;
    if (level_is_direct(crowd->level, walker.mask, squad->anchor, to, walker.radius)) {
        take_way(squads, squad, EXTEND_STRAIGHT);
    } else {
        order->awaits_route = squad_route_request(
            squads->orders, &order->way,
            &(RouteRequest){.from = squad->anchor, to, walker.radius, walker.mask, has_hero(crowd, squad)});
        order->needs_way = !order->awaits_route;
    }
}

static void take_route_answer(Squads *squads, Squad *squad)
{
    SquadOrder *order = &squad->order;
    const RouteState state = routes_state(squads->orders->routes, order->way.route);
    if (state == ROUTE_PENDING) return;
    order->awaits_route = false;
    if (state == ROUTE_FOUND) {
        take_way(squads, squad, EXTEND_BY_ROUTE);
    } else if (!order->needs_way) { /* or else the answer is to an earlier order */
        order->needs_way = place_region(squads->crowd->things, &order->place) && ++order->tries < REGION_TRIES;
        if (!order->needs_way) give_up(squads, squad);
    }
}

/* Whether a change to the level has closed the way, or may have opened one. */
static bool level_spoils_way(const Orders *orders, Squad *squad)
{
    const Crowd *crowd = orders->crowd;
    SquadOrder *order = &squad->order;
    const uint64_t version = routes_version(orders->routes);
    if (squad->status == THRONG_AGENT_UNREACHABLE) return order->way.version != version;
    if (!squad->marching || squad->version == version) return false;
    squad->version = version;
    const TrackWalker walker = squad_track_walker(crowd, squad);
    squad->track.measured = 0;
    track_measure(&squad->track, &walker);
    if (!track_is_clear(&squad->track, &walker, squad->along)) return true;
    if (order->extension == EXTEND_BY_ROUTE)
        return !routes_is_clear(orders->routes, order->way.route, &order->way.cursor);
    return order->extension == EXTEND_STRAIGHT &&
           !level_is_direct(crowd->level, walker.mask, track_end(&squad->track), order->way.to, walker.radius);
}

static bool place_has_moved(const Crowd *crowd, const Squad *squad)
{
    const SquadOrder *order = &squad->order;
    if (squad->status == THRONG_AGENT_ARRIVED && order->place.type != PLACE_AGENT) return false;
    Vec2 now;
    crowd_locate(crowd, &order->place, order->planned_for, &now);
    return vec_distance(now, order->planned_for) > max_float(PLACE_DRIFT, 0.1F * vec_distance(now, squad->anchor));
}

static void keep_way(Squads *squads, Squad *squad)
{
    Crowd *crowd = squads->crowd;
    SquadOrder *order = &squad->order;
    Vec2 nearest;
    if (!crowd_locate(crowd, &order->place, squad->anchor, &nearest)) {
        if (squad->status != THRONG_AGENT_ARRIVED) give_up(squads, squad);
        squad_drop_order(squads->orders, squad);
        return;
    }
    if (order->rallying && !squad_has_rallied(crowd, squad)) return;
    order->rallying = false;
    if (order->awaits_route) take_route_answer(squads, squad);
    if (order->awaits_route) return;
    if (!order->needs_way && (place_has_moved(crowd, squad) ||
                              (squad->steps % STEPS_BETWEEN_CHECKS == 0 && level_spoils_way(squads->orders, squad)))) {
        order->needs_way = true;
        order->tries = 0;
    }
    if (order->needs_way) seek_way(squads, squad, nearest);
}

/* For when most of them cannot follow the anchor. */
static void regroup(Squads *squads, Squad *squad)
{
    squad_center(squads, squad, squad->heading);
    squad_halt(squads, squad, squad->heading);
    squad->status = THRONG_AGENT_MOVING;
    squad->order.needs_way = true;
}

static void wait_at_gate(Crowd *crowd, const Squad *squad, int32_t gate)
{
    EACH_MEMBER(member, squad)
        if (member_is_led(crowd, squad, member) &&
            vec_distance(member_position(crowd, member), member->slot_position) < SEPARATED_DISTANCE)
            gate_wait_along(crowd, member_slot(member), gate);
}

static void march_on(Squads *squads, Squad *squad, bool waiting)
{
    SquadTrack *track = &squad->track;
    if (squad->order.extension != EXTEND_NONE && track_length(track) < squad_horizon(squad)) {
        squad_trim_track(squads, squad);
        extend_track(squads->orders, squad);
    }
    if (!waiting && track_length(track) - squad->along < max_float(squad->outline.high.x, 0) + BREAKS_RANKS &&
        squad_track_meets_crossing(squads->orders, squad)) {
        squad_break_ranks(squads, squad, stand_off(squads->crowd, squad));
        return;
    }
    const int32_t gate = gate_at_track_end(squads->orders, squad);
    const float end = gate == NO_GATE ? squad->end : track_length(track) - max_float(squad->outline.high.x, 0);
    const float stop = min_float(end, track_length(track));
    squad->along = min_float(squad->along + squad->pace * SQUAD_STEP, max_float(stop, squad->along));
    const TrackSample here = track_at(track, squad->along);
    squad->anchor = here.point;
    squad->heading = vec_unit(here.heading);

    const float share = squad_march(squads, squad);
    const float wanted = waiting ? 0 : min_float(share * squad->top_pace, BRAKING * (end - squad->along + 0.2F));
    squad->pace += EASING * (wanted - squad->pace);
    if (gate != NO_GATE && squad->along > stop - SLOT_TOLERANCE) {
        squad->pace = max_float(squad->pace, 0);
        wait_at_gate(squads->crowd, squad, gate);
    }
    if (level_has_gates(squads->crowd->level) && squad_waits_at_gate(squads->crowd, squad)) squad->stalled_steps = 0;
    if (squad->order.awaits_route || squad->order.needs_way) return;
    squad->status = squad->stalled_steps >= STALLED_BLOCKED ? THRONG_AGENT_BLOCKED : THRONG_AGENT_MOVING;
    const bool there = squad->end < INFINITY && squad->along >= stop;
    if (there && squad->stalled_steps > 0 && (share > 0.5F || squad->stalled_steps >= STALLED_REGROUPS / 2))
        halt_at_place(squads, squad);
    else if (squad->stalled_steps >= STALLED_REGROUPS) regroup(squads, squad);
}

void squad_follow_order(Squads *squads, Squad *squad)
{
    SquadOrder *order = &squad->order;
    const bool awaited = order->awaits_route;
    if (order->place.type != PLACE_NONE) keep_way(squads, squad);
    if (squad->marching && order->place.type == PLACE_NONE) squad_halt(squads, squad, squad->heading);
    if (squad->marching) march_on(squads, squad, awaited && order->awaits_route);
    if (squad->marching || !squad_stand_in_formation(squads, squad)) return;
    if (squad->status != THRONG_AGENT_MOVING || order->needs_way) {
        order->rallying = false;
        return;
    }
    squad->status = order->place.type == PLACE_NONE ? THRONG_AGENT_IDLE : THRONG_AGENT_ARRIVED;
    if (squad->status == THRONG_AGENT_ARRIVED) report(squads->crowd, squad, THRONG_EVENT_ARRIVED);
}
