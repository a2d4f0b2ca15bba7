#include "motion/following/gate_watch.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"

/* In metres. */
static const float STANDS_OFF = 0.1F;       /* between a body and the gate */
static const float JOINS = 0.6F;            /* between two bodies, from where the one behind has come up to the other */
static const float CLOSED_UP = 0.2F;        /* and where it stands */
static const float SHOULDERS = 0.05F;       /* by which two bodies may overlap and still slide past */
static const float KEEPS_WAITING = 4;       /* from the gate, for one who has nobody before it */
static const float FARTHEST_QUEUE = 60;     /* that is traced, to see whether a way leads to the gate */
static const float BACKGROUND_DEPTH = 1.5F; /* over which the background spreads, as it passes through others */

static const float SHUFFLE_PACE = 0.6F; /* of its speed */
static const float AHEAD = 0.5F;        /* a cosine */

enum { LED_TICKS = THRONG_TICKS_PER_SECOND, LEAST_SLEEP = 2, SLEEPS = 3 };

static int32_t gate_on_way(const FollowingPass *pass, const Walker *walker, float reach)
{
    const Order *order = &walker->agent->order;
    const Routes *routes = pass->followers->routes;
    const RouteId detour = order->progress.detour - 1;
    if (detour >= 0 && !progress_detour_is_over(&order->progress) && routes_state(routes, detour) == ROUTE_FOUND) {
        const RouteWalker on_route = walker_on_route(pass->crowd, walker);
        return routes_gate_ahead(routes, detour, order->progress.cursor, &on_route, reach);
    }
    if (order->means == MEANS_ROUTE) return follower_gate_ahead(pass->followers, walker, reach);
    if (order->means != MEANS_FIELD) return NO_GATE;
    if (order->field == NO_FIELD) return UNKNOWN_GATE;
    return fields_gate_ahead(pass->fields, order->field, walker->position, walker->radius, reach);
}

static Vec2 offset_to_gate(const Crowd *crowd, const Walker *walker, int32_t gate)
{
    return vec_sub(region_nearest(gate_region(crowd->level, gate), walker->position), walker->position);
}

static float gap_to_gate(const Crowd *crowd, const Walker *walker, int32_t gate)
{
    return vec_length(offset_to_gate(crowd, walker, gate)) - walker->radius;
}

/* Those who wait just ahead of a walker. */
typedef struct QueueSearch {
    const Crowd *crowd;
    const Walker *walker;
    Vec2 way;
    int32_t gate;     /* of one who is turned away from the walker, and so may be going its way */
    bool same_target; /* that one has */
    bool in_the_way;
} QueueSearch;

static bool note_waiter(void *context, int32_t slot, Vec2 position)
{
    QueueSearch *search = context;
    const Crowd *crowd = search->crowd;
    const Agent *own = search->walker->agent;
    const Vec2 offset = vec_sub(position, search->walker->position);
    const float ahead = vec_dot(offset, search->way);
    const int32_t gate = ahead > 0 ? awaited_gate(crowd, slot) : NO_GATE;
    if (gate == NO_GATE) return true;
    const Agent *other = &crowd->agents[slot];
    const float distance = vec_length(offset);
    const float both = search->walker->radius + agent_radius(other);
    if (distance > both + JOINS) return true;
    search->in_the_way |= distance < both + CLOSED_UP && fabsf(vec_cross(offset, search->way)) < both - SHOULDERS;
    if (!search->same_target && ahead > AHEAD * distance && gate_admits(crowd->level, gate, &own->profile->mask) &&
        vec_dot(vec_from_angle(crowd_motion(crowd, slot).heading), offset) > 0 &&
        level_sweep(crowd->level, search->walker->position, position, 0) == 1) {
        search->gate = gate;
        search->same_target = other->order.target == own->order.target;
    }
    return !(search->same_target && search->in_the_way);
}

static QueueSearch search_queue(const Crowd *crowd, const Walker *walker, Vec2 way)
{
    QueueSearch search = {crowd, walker, way, NO_GATE, false, false};
    if (walker->agent->tier == THRONG_TIER_BACKGROUND) return search;
    const float reach = walker->radius + crowd_widest(crowd) + JOINS;
    crowd_visit(crowd, box_around(vec_along(walker->position, way, 0.4F * reach), 0.7F * reach), note_waiter, &search);
    return search;
}

static Vec2 shuffling_velocity(const Walker *walker, Vec2 preferred, float room)
{
    if (room < STANDS_OFF) return vec_scale(vec_unit(preferred), GAZE_SPEED);
    return vec_limit(preferred, min_float(SHUFFLE_PACE * walker->speed, braking_speed(walker, room)));
}

/* The gate that is straight before it, NO_GATE or UNKNOWN_GATE. */
static int32_t gate_before(const FollowingPass *pass, const Walker *walker, int32_t current, Decision *decision)
{
    const Crowd *crowd = pass->crowd;
    const bool in_background = walker->agent->tier == THRONG_TIER_BACKGROUND;
    const float reach =
        GATE_REACH + (in_background ? BACKGROUND_DEPTH * hash_unit(hash_mix(3, crowd_id(crowd, walker->slot))) : 0);
    if (!level_has_shut_gate_in(crowd->level, box_around(walker->position, walker->radius + reach))) return NO_GATE;
    decision->plain = decision->steady = false;
    const int32_t gate = gate_on_way(pass, walker, reach);
    if (gate == NO_GATE || gate == UNKNOWN_GATE) return gate;
    const Vec2 offset = offset_to_gate(crowd, walker, gate);
    const float gap = vec_length(offset) - walker->radius;
    if (gap > reach) return NO_GATE;
    const bool stands =
        in_background || gap < 2 * STANDS_OFF || search_queue(crowd, walker, vec_unit(decision->preferred)).in_the_way;
    decision->preferred =
        stands ? vec_scale(vec_unit(offset), GAZE_SPEED) : shuffling_velocity(walker, decision->preferred, gap);
    /* At the seam between two, it keeps to the one that it has come to. */
    return current != NO_GATE && gap_to_gate(crowd, walker, current) < gap + STANDS_OFF ? current : gate;
}

/* The gate that its own way has it wait at, or NO_GATE. */
static int32_t find_gate(const FollowingPass *pass, const Walker *walker, int32_t current, Decision *decision)
{
    const Crowd *crowd = pass->crowd;
    const Order *order = &walker->agent->order;
    const int32_t before = gate_before(pass, walker, current, decision);
    if (before != NO_GATE) return before == UNKNOWN_GATE ? current : before;
    if ((current == NO_GATE && walker->stall == 0) || (order->means != MEANS_FIELD && order->means != MEANS_ROUTE))
        return NO_GATE;
    if (vec_length(decision->preferred) <= WALKING_SPEED) return current; /* its way is pending */
    const QueueSearch queue = search_queue(crowd, walker, vec_unit(decision->preferred));
    int32_t gate = queue.gate;
    if (!queue.same_target || order->means != MEANS_FIELD) {
        if (queue.gate == NO_GATE && current == NO_GATE) return NO_GATE;
        const float queued = queue.gate == NO_GATE ? 0 : 2 * gap_to_gate(crowd, walker, queue.gate);
        gate = gate_on_way(pass, walker, min_float(KEEPS_WAITING + queued, FARTHEST_QUEUE));
    }
    if (gate == UNKNOWN_GATE || (gate != NO_GATE && current != NO_GATE)) gate = current;
    if (gate != NO_GATE)
        decision->preferred = shuffling_velocity(walker, decision->preferred, queue.in_the_way ? 0 : INFINITY);
    return gate;
}

/* These take a wait for the end of the way, or for a crowd that has gathered there. */
static bool is_void_at_gate(const Order *order, OrderResult result)
{
    return result == RESULT_NEAR_GOAL || result == RESULT_NEEDS_SPOT || result == RESULT_IN_THE_WAY ||
           result == RESULT_SPOT_LOST ||
           (result == RESULT_ARRIVED && order->means == MEANS_ROUTE && order->within == 0);
}

/* A route is kept for as long as it is clear, so it would never learn of a breach beside its gate. */
static bool wants_better_route(const Crowd *crowd, const Order *order, GateWait *wait)
{
    const uint16_t changes = (uint16_t)level_change_count(crowd->level);
    if (order->means != MEANS_ROUTE || wait->planned_at == changes) return false;
    wait->planned_at = changes;
    return true;
}

void watch_gates(const FollowingPass *pass, const Walker *walker, bool directed, Decision *decision)
{
    const Crowd *crowd = pass->crowd;
    const Order *order = &walker->agent->order;
    if ((!order->at_gate && !order_is_walking(order)) || crowd->tiers.frozen[walker->agent->tier]) return;
    GateWait *wait = crowd_gate_wait(crowd, walker->slot);
    if (wait->put_aside && order->means == MEANS_ROUTE && !decision->result) decision->result = RESULT_NEEDS_ROUTE;
    wait->put_aside = false;
    const int32_t current = awaited_gate(crowd, walker->slot);
    const bool has_own_way = order_is_walking(order) && !order_is_approaching(order) && order->verb != VERB_BE_LED;
    int32_t gate = directed ? current : has_own_way ? find_gate(pass, walker, current, decision) : NO_GATE;
    if (gate != NO_GATE) {
        gate_wait_renew(crowd, walker->slot);
        if (is_void_at_gate(order, decision->result)) decision->result = RESULT_NONE;
        if (gate == current && !decision->result && wants_better_route(crowd, order, wait))
            decision->result = RESULT_NEEDS_ROUTE;
    } else if (wait->led && (uint32_t)crowd->tick - wait->tick <= LED_TICKS) {
        gate = current;
    }
    if (gate != NO_GATE || order->at_gate) decision->plain = decision->steady = false;
    const bool changes = gate != current || (order->at_gate && gate == NO_GATE);
    if (changes && (!decision->result || is_void_at_gate(order, decision->result)) &&
        decision->result != RESULT_ARRIVED) {
        wait->found = gate;
        decision->result = RESULT_GATE;
    }
    walker->agent->result = (uint8_t)decision->result;
}

/* Sleeps differ in length, so that a crowd does not set off as one. */
int32_t gate_sleep_steps(const Crowd *crowd, const Walker *walker)
{
    const bool mixes = walker->agent->profile->traits.steering || is_pushed(&crowd->pushes, walker->slot);
    return mixes || !vec_is_zero(walker->velocity) || walker->agent->order.verb == VERB_BE_LED
               ? 0
               : LEAST_SLEEP + walker->slot % SLEEPS;
}
