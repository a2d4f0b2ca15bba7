/* One member's way to its slot position: straight while that is in sight, and else by a route of its own. */
#include "behavior/squads/squad_parts.h"
#include "crowd/store/reports.h"
#include "motion/orders/gate_waits.h"

static const float CLOSING = 1.6F;             /* m/s per metre from the slot position */
static const float FORESIGHT = 0.25F;          /* s: about how late a preferred velocity takes effect */
static const float HEADWAY = 0.12F;            /* m/s: anything slower is being stuck */
static const float LEAST_WALKING_SPEED = 0.1F; /* m/s: on the march, a lower preferred speed means standing */
static const float FAR_AWAY = 1e3F;            /* m: so that a gaze is a direction */
static const float SLOT_DRIFT = 1.5F; /* m that a slot position may move before the route to it is sought anew */
static const float LONGEST_FILE = 20; /* m, before a gate */

enum { MILLING_STUCK = 70 }; /* steps */

void squad_route_drop(Orders *orders, SquadRoute *way)
{
    if (way->route >= 0) routes_release(orders->routes, way->route);
    way->route = -1;
}

bool squad_route_request(Orders *orders, SquadRoute *way, const RouteRequest *request)
{
    squad_route_drop(orders, way);
    *way = (SquadRoute){routes_request(orders->routes, request), .to = request->to,
                        .version = routes_version(orders->routes)};
    return way->route >= 0;
}

void member_set_off(Crowd *crowd, SquadMember *member)
{
    Agent *agent = member_agent(crowd, member);
    if (order_is_walking(&agent->order)) return;
    member->stuck = member->milling = 0;
    agent->order.led.velocity = vec(0, 0);
    agent->gaze = GAZE_NONE;
    order_walk(crowd, member_slot(member), PHASE_MOVING, MEANS_STRAIGHT);
}

void member_stand(Orders *orders, SquadMember *member, OrderPhase phase, Vec2 heading)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = member_agent(crowd, member);
    const Vec2 at = member_position(crowd, member);
    const bool in_position = vec_distance(at, member->slot_position) < agent_radius(agent);
    squad_route_drop(orders, &member->detour);
    if (in_position) member->stuck = 0;
    agent->order.spot = in_position ? member->slot_position : at;
    agent->gaze = GAZE_POINT;
    agent->gaze_point = vec_along(at, heading, FAR_AWAY);
    order_stand(crowd, member_slot(member), phase, true);
}

static bool sees_slot_position(const Crowd *crowd, const SquadMember *member, Vec2 at)
{
    const Agent *agent = member_agent(crowd, member);
    /* A corner that is only brushed is slid past, unless that has failed. */
    const float radius = agent_radius(agent) * (member->stuck > STEPS_BETWEEN_CHECKS ? 0.98F : 0.6F);
    if (mask_is_restricted(&agent->profile->mask) && vec_distance(at, member->slot_position) > 2 * SLOT_TOLERANCE)
        return level_is_direct(crowd->level, &agent->profile->mask, at, member->slot_position, radius);
    return level_sweep(crowd->level, at, member->slot_position, radius) == 1;
}

/* Leaves the preferred velocity as it is while there is no route yet. */
static void go_round(Orders *orders, SquadMember *member, Vec2 at, bool check, Vec2 *preferred)
{
    const Agent *agent = member_agent(orders->crowd, member);
    SquadRoute *detour = &member->detour;
    const RouteState state = detour->route < 0 ? ROUTE_UNREACHABLE : routes_state(orders->routes, detour->route);
    if (state == ROUTE_PENDING) return;
    const bool changed = check && detour->version != routes_version(orders->routes);
    bool outdated = detour->route < 0 || vec_distance(detour->to, member->slot_position) >
                                             max_float(SLOT_DRIFT, 0.3F * vec_distance(at, member->slot_position));
    member->cut_off = state == ROUTE_UNREACHABLE && detour->route >= 0;
    if (state == ROUTE_FOUND) {
        const float speed = CATCH_UP_FACTOR * agent_speed(agent);
        const RouteGuidance guidance = routes_follow(orders->routes, detour->route, &detour->cursor,
                                                     &(RouteWalker){at, agent_radius(agent), speed, 0});
        outdated |= check && (guidance.lost || guidance.distance_left < agent_radius(agent));
        outdated |= changed && !routes_is_clear(orders->routes, detour->route, &detour->cursor);
        *preferred = vec_scale(guidance.direction, speed);
    } else if (member->cut_off) {
        outdated = check && (outdated || changed);
        member->stuck = STUCK_GIVEN_UP;
        *preferred = vec(0, 0);
    }
    if (outdated)
        squad_route_request(orders, detour,
                            &(RouteRequest){.from = at,
                                            member->slot_position,
                                            agent_radius(agent),
                                            &agent->profile->mask,
                                            agent->tier == THRONG_TIER_HERO});
}

/* For one whom a gate has parted from its slot position. Behind others who wait there, it does so where it stalls. */
static bool waits_at_gate(Orders *orders, const SquadMember *member, Vec2 at)
{
    Crowd *crowd = orders->crowd;
    const SquadRoute *detour = &member->detour;
    if (!level_has_gates(crowd->level) || detour->route < 0) return false;
    if (routes_state(orders->routes, detour->route) != ROUTE_FOUND)
        return awaited_gate(crowd, member_slot(member)) != NO_GATE;
    const Agent *agent = member_agent(crowd, member);
    const float reach = agent->order.at_gate || member->stuck > STEPS_BETWEEN_CHECKS ? LONGEST_FILE : GATE_REACH;
    const int32_t gate = routes_gate_ahead(orders->routes, detour->route, detour->cursor,
                                           &(RouteWalker){at, agent_radius(agent), agent_speed(agent), 0}, reach);
    if (gate != NO_GATE) gate_wait_along(crowd, member_slot(member), gate);
    return gate != NO_GATE;
}

static void count_headway(Crowd *crowd, SquadMember *member, Vec2 velocity, Vec2 preferred, bool keeping_up)
{
    const Agent *agent = member_agent(crowd, member);
    const float least = min_float(HEADWAY, 0.3F * min_float(agent_speed(agent), vec_length(preferred)));
    if (keeping_up || vec_dot(velocity, vec_unit(preferred)) > least) {
        /* One who was given up on has to catch up before the squad waits again. */
        if (keeping_up || member->stuck < STUCK_GIVEN_UP) member->stuck = max_int(member->stuck - 3, 0);
    } else {
        member->stuck = min_int(member->stuck + 1, STUCK_GIVEN_UP);
    }
    /* Someone who circles others has speed, and gets nowhere. */
    const Vec2 at = member_position(crowd, member);
    const float away =
        min_float(SLOT_TOLERANCE + 2 * agent_radius(agent), 0.4F * agent_speed(agent) * MILLING_STUCK * SQUAD_STEP);
    if (keeping_up || vec_distance(at, member->seen_at) > away) {
        member->seen_at = at;
        member->milling = 0;
    } else if (++member->milling >= MILLING_STUCK) {
        member->stuck = STUCK_GIVEN_UP;
    }
    const bool blocked = member->stuck >= STALL_BLOCKED && vec_length(velocity) < 2 * HEADWAY;
    if (order_status(&agent->order) == THRONG_AGENT_MOVING && blocked) {
        order_walk(crowd, member_slot(member), PHASE_BLOCKED, MEANS_STRAIGHT);
        crowd_report(crowd, member_slot(member), THRONG_EVENT_BLOCKED, NULL);
    } else if (agent->order.phase == PHASE_BLOCKED && vec_dot(velocity, vec_unit(preferred)) > 3 * least) {
        order_walk(crowd, member_slot(member), PHASE_MOVING, MEANS_STRAIGHT);
    }
}

/* On another surface, or in the queue for a link, its route is all that it has. That may be slow, and the squad gives
 * up only on one who cannot come at all. */
static void travel(Orders *orders, SquadMember *member, Vec2 at, bool check)
{
    Agent *agent = member_agent(orders->crowd, member);
    member->hidden = true;
    if (agent->ride_control < CONTROL_STANDS) go_round(orders, member, at, check, &agent->order.led.velocity);
    if (waits_at_gate(orders, member, at))
        agent->order.led.velocity = vec_scale(vec_unit(agent->order.led.velocity), GAZE_SPEED);
    member->milling = 0;
    const bool cannot =
        member->cut_off || agent_speed(agent) == 0 || crowd_is_flying(orders->crowd, member_slot(member));
    member->stuck = cannot ? STUCK_GIVEN_UP : 0;
}

void member_walk(Orders *orders, const Squad *squad, SquadMember *member, Vec2 drift, Vec2 heading)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = member_agent(crowd, member);
    const Vec2 at = member_position(crowd, member);
    const Vec2 velocity = crowd_velocity(crowd, member_slot(member));
    const bool check = (squad->steps + member_slot(member)) % STEPS_BETWEEN_CHECKS == 0;
    if (crowd->floors) member->slot_position = floors_carry_over(crowd->floors, at, member->slot_position);
    if (crowd->floors && (agent->ride_control || !floors_on_one_surface(crowd->floors, at, member->slot_position))) {
        travel(orders, member, at, check);
        return;
    }
    const float distance = vec_distance(at, member->slot_position);
    if (distance < 2 * agent_radius(agent)) member->hidden = false;
    else if (check) member->hidden = !sees_slot_position(crowd, member, at);

    const Vec2 error = vec_along(vec_sub(member->slot_position, at), vec_sub(drift, velocity), FORESIGHT);
    /* One who is slow to change pace closes in more gently. */
    Vec2 preferred = vec_along(drift, error, min_float(CLOSING, 0.55F * agent_response(agent)));
    /* One who is a little ahead waits, rather than turn round. */
    if (distance < 2 * SLOT_TOLERANCE)
        preferred = vec_along(preferred, heading, max_float(-vec_dot(preferred, heading), 0));
    preferred = vec_limit(preferred, CATCH_UP_FACTOR * agent_speed(agent));

    member->cut_off &= member->hidden;
    if (member->hidden) go_round(orders, member, at, check, &preferred);
    else squad_route_drop(orders, &member->detour);
    if (member->hidden && waits_at_gate(orders, member, at)) {
        member->stuck = member->milling = 0;
        agent->order.led.velocity = vec_scale(vec_unit(preferred), GAZE_SPEED);
        return;
    }
    const bool waits = squad->marching && !member->hidden &&
                       vec_length(preferred) < min_float(LEAST_WALKING_SPEED, 0.2F * agent_speed(agent));
    count_headway(crowd, member, velocity, preferred,
                  squad->marching && !member->hidden &&
                      (distance < SLOT_TOLERANCE || (waits && agent_speed(agent) > 0)));
    agent->order.led.velocity = waits ? vec_scale(heading, GAZE_SPEED) : preferred;
}
