#include "motion/orders/hold_ups.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/reports.h"
#include "motion/following/detour_walking.h"
#include "motion/following/progress_watch.h"
#include "motion/orders/detours.h"
#include "motion/orders/making_way.h"

static const float LOOK_AHEAD = 1.5F;  /* m beyond both bodies */
static const float CLOSE_AHEAD = 0.5F; /* likewise */
static const float MUCH_SLOWER = 0.7F; /* of the walker's pace */

enum {
    QUEUE_STOPPED = 8 * THRONG_TICKS_PER_SECOND, /* word of progress takes some seconds to pass down a queue */
    LONGEST_WAIT = 45 * THRONG_TICKS_PER_SECOND, /* beyond this, the queue is moving past it */
    REQUESTS_BEFORE_DETOUR = 3,
    STREAM = 3,
    MOST_IN_LANE = 24
};

/* Who is ahead of a walker. */
typedef struct Ahead {
    const Crowd *crowd;
    Lane lane;
    int32_t in_lane[MOST_IN_LANE];
    int32_t count;
    int32_t stream;      /* walkers about it */
    int32_t queue_ticks; /* the least of those who go its way; INT32_MAX with none */
} Ahead;

static bool note_neighbor(void *context, int32_t slot, Vec2 position)
{
    Ahead *ahead = context;
    const Crowd *crowd = ahead->crowd;
    const Lane *lane = &ahead->lane;
    const Agent *other = &crowd->agents[slot];
    const Vec2 offset = vec_sub(position, lane->from);
    const float distance = vec_length(offset);
    ahead->stream += order_is_walking(&other->order) && slot != lane->slot;
    if (vec_dot(offset, lane->way) <= 0 || !crowd_in_columns(crowd, slot)) return true;
    if (ahead->count < MOST_IN_LANE && lane_holds(lane, position, agent_radius(other), LOOK_AHEAD))
        ahead->in_lane[ahead->count++] = slot;
    if (order_is_walking(&other->order) && other->order.progress.queue_ticks < ahead->queue_ticks &&
        vec_dot(offset, lane->way) > 0.5F * distance && distance < lane->radius + agent_radius(other) + LOOK_AHEAD &&
        vec_dot(lane_of(crowd, slot).way, lane->way) > 0)
        ahead->queue_ticks = other->order.progress.queue_ticks;
    return true;
}

static float priority_of(const Agent *agent) { return agent->numbers[THRONG_TRAIT_PRIORITY]; }

static bool can_make_way(const Crowd *crowd, int32_t slot, int32_t walker)
{
    const Agent *agent = &crowd->agents[slot];
    return !agent->body && agent->profile->traits.contacts != THRONG_SWITCH_OFF && !is_fixed_for(crowd, slot, walker);
}

/* The lower priority, then the smaller, then the younger. */
static bool should_back_off(const Crowd *crowd, int32_t slot, int32_t from)
{
    const Agent *agent = &crowd->agents[slot];
    const Agent *other = &crowd->agents[from];
    if (priority_of(agent) != priority_of(other)) return priority_of(agent) < priority_of(other);
    return agent_radius(agent) != agent_radius(other) ? agent_radius(agent) < agent_radius(other) : slot > from;
}

/* Those who share the walker's target, or stand on its point or beyond, are what it has come to join. */
static bool is_at_destination(const Crowd *crowd, const Lane *lane, int32_t slot)
{
    const Agent *walker = &crowd->agents[lane->slot];
    const Order *order = &walker->order;
    if (crowd->agents[slot].order.target == order->target) return true;
    Vec2 end;
    if (order->verb == VERB_BE_LED || order->means == MEANS_PATH ||
        (target_is_region(order->target) && !order_makes_for_spot(order)) ||
        !order_destination(crowd, walker, lane->from, &end))
        return false;
    const float both = lane->radius + agent_radius(&crowd->agents[slot]);
    return vec_distance(crowd_position(crowd, slot), end) < both ||
           lane_holds(&(Lane){.from = end, .way = lane->way, .radius = lane->radius}, crowd_position(crowd, slot),
                      both - lane->radius, LOOK_AHEAD);
}

/* Returns whether it is parked in the way. */
static bool ask_stander(Crowd *crowd, const Ahead *ahead, int32_t slot)
{
    const Lane *lane = &ahead->lane;
    const Order *order = &crowd->agents[slot].order;
    const Order *own = &crowd->agents[lane->slot].order;
    if (agent_roams(crowd, slot) || is_at_destination(crowd, lane, slot)) return false;
    const Agent *agent = &crowd->agents[slot];
    const bool is_aside = order->progress.manoeuvre == MANOEUVRE_STEP_ASIDE;
    const bool of_stream = (is_aside || ahead->stream >= STREAM) && !is_much_smaller(agent, &crowd->agents[lane->slot]);
    /* A stream has to flow round those who have gone as far as the wall. */
    const bool at_wall = is_aside && !level_fits(crowd->level, order->progress.aside, agent_radius(agent) + SKIN);
    if (!of_stream || !at_wall || own->phase == PHASE_BLOCKED) step_aside(crowd, slot, lane, of_stream && !at_wall);
    return true;
}

static void ask_walker(Crowd *crowd, const Lane *lane, int32_t slot)
{
    const Lane theirs = lane_of(crowd, slot);
    const bool long_held = crowd->agents[lane->slot].order.phase == PHASE_BLOCKED &&
                           crowd->agents[lane->slot].order.progress.held_ticks >= HELD_BACKS_OFF;
    const bool backs_off = crowd->agents[slot].order.progress.manoeuvre == MANOEUVRE_STEP_ASIDE;
    if (long_held && (backs_off || vec_dot(theirs.way, lane->way) < 0) && should_back_off(crowd, slot, lane->slot))
        step_aside(crowd, slot, lane, false);
    else if (is_much_smaller(&crowd->agents[slot], &crowd->agents[lane->slot]) && vec_dot(theirs.way, lane->way) < 0)
        move_over(crowd, slot, lane);
}

static bool is_slow_leader(const Crowd *crowd, const Lane *lane, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 velocity = crowd_velocity(crowd, slot);
    const float pace = agent->body ? vec_length(velocity) : agent_speed(agent);
    return pace < MUCH_SLOWER * lane->pace && vec_dot(velocity, lane->way) > 0.5F * pace &&
           agent->order.progress.manoeuvre != MANOEUVRE_STEP_ASIDE;
}

static void clear_the_way(Crowd *crowd, const Ahead *ahead)
{
    const Lane *lane = &ahead->lane;
    Progress *progress = &crowd->agents[lane->slot].order.progress;
    const Agent *agent = &crowd->agents[lane->slot];
    int32_t requests = 0;
    bool tried_to_overtake = false;
    bool overtakes = false;
    for (int32_t i = 0; i < ahead->count; i++) {
        const int32_t slot = ahead->in_lane[i];
        const Agent *other = &crowd->agents[slot];
        const bool is_slow = is_slow_leader(crowd, lane, slot);
        if (is_slow && !tried_to_overtake) overtakes = overtake(crowd, lane, LOOK_AHEAD + CLOSE_AHEAD);
        tried_to_overtake |= is_slow;
        if (overtakes || !can_make_way(crowd, slot, lane->slot)) continue;
        if (!order_is_walking(&other->order) && ask_stander(crowd, ahead, slot))
            requests = max_int(requests, is_much_smaller(other, agent) ? 1 : progress->requests + 1);
        else if (!order_is_walking(&other->order)) continue;
        else if (is_slow) move_over(crowd, slot, lane);
        else ask_walker(crowd, lane, slot);
    }
    progress->requests = (uint8_t)min_int(requests, REQUESTS_BEFORE_DETOUR);
}

static bool is_against_fixed(const Ahead *ahead)
{
    for (int32_t i = 0; i < ahead->count; i++) {
        const int32_t slot = ahead->in_lane[i];
        if (is_fixed_for(ahead->crowd, slot, ahead->lane.slot) &&
            lane_holds(&ahead->lane, crowd_position(ahead->crowd, slot), agent_radius(&ahead->crowd->agents[slot]),
                       CLOSE_AHEAD))
            return true;
    }
    return false;
}

static void become_blocked(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Agent *agent = &crowd->agents[slot];
    if (agent->order.phase != PHASE_MOVING) return;
    if (agent->order.field != NO_FIELD)
        fields_report_position(orders->fields, agent->order.field, crowd_position(crowd, slot), agent_radius(agent));
    order_set_phase(&agent->order, PHASE_BLOCKED);
    crowd_report(crowd, slot, THRONG_EVENT_BLOCKED, NULL);
}

static void review_hold_up(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Order *order = &crowd->agents[slot].order;
    Progress *progress = &order->progress;
    Ahead ahead = {.crowd = crowd, .lane = lane_of(crowd, slot), .queue_ticks = INT32_MAX};
    const float reach = 0.5F * (LOOK_AHEAD + ahead.lane.radius + crowd_widest(crowd));
    crowd_visit(crowd, box_around(vec_along(ahead.lane.from, ahead.lane.way, reach), 1.5F * reach), note_neighbor,
                &ahead);
    clear_the_way(crowd, &ahead);

    progress->queue_ticks = (uint16_t)min_int(progress->queue_ticks, ahead.queue_ticks);
    if (progress->requests == REQUESTS_BEFORE_DETOUR && !progress->detour && detour_request(orders, slot))
        progress->requests = 0;
    const bool queues = ahead.queue_ticks < QUEUE_STOPPED && progress->held_ticks < LONGEST_WAIT;
    if (progress->held_ticks < HELD_BLOCKED) return;
    if (queues && !is_against_fixed(&ahead)) {
        /* A spot that is kept for someone in a queue leaves a hole in the crowd, which then stops short. */
        if (order->phase == PHASE_MOVING && order_claims_spot(order)) order_set_off(crowd, slot);
        return;
    }
    progress->queue_ticks = QUEUE_STOPPED;
    become_blocked(orders, slot);
    /* One with a spot is among those who share its target, and swaps places with them. */
    if (!order_is_dealt(order) || is_against_fixed(&ahead)) detour_request(orders, slot);
}

void review_progress(Orders *orders, int32_t slot)
{
    Order *order = &orders->crowd->agents[slot].order;
    if (progress_detour_is_over(&order->progress)) detour_drop(orders, slot);
    else if (order->phase == PHASE_BLOCKED && order->progress.held_ticks == 0) order_set_off(orders->crowd, slot);
    else if (!crowd_in_columns(orders->crowd, slot)) return;
    else if (order_is_walking(order)) review_hold_up(orders, slot);
    else keep_out_of_stream(orders->crowd, slot);
}
