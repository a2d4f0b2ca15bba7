#include "motion/orders/hold_ups.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/reports.h"
#include "motion/following/detour_walking.h"
#include "motion/following/progress_watch.h"
#include "motion/orders/detours.h"
#include "motion/orders/making_way.h"
#include "motion/orders/squeezing.h"

static const float LOOK_AHEAD = 1.5F;  /* m beyond both bodies */
static const float CLOSE_AHEAD = 0.5F; /* likewise */
static const float ELBOW_ROOM = 0.4F;  /* m */
static const float MUCH_SLOWER = 0.7F; /* of the walker's pace */

enum {
    QUEUE_STOPPED = 8 * THRONG_TICKS_PER_SECOND, /* word of progress takes some seconds to pass down a queue */
    LONGEST_WAIT = 45 * THRONG_TICKS_PER_SECOND, /* beyond this, the queue is moving past it */
    REQUESTS_BEFORE_DETOUR = 3,
    STREAM = 3, /* walkers */
    MOST_IN_LANE = 24
};

/* A walker, and who is ahead of it. */
typedef struct HoldUp {
    Crowd *crowd;
    Agent *walker;
    Lane lane;
    Lane room; /* that it asks of those who stand */
    int32_t in_lane[MOST_IN_LANE];
    int32_t count;
    int32_t walkers_about;
    int32_t queue_ticks; /* the least of those who go its way; QUEUE_STOPPED with none */
    int32_t queue_votes; /* those of them for whom the queue moves, less the others */
    bool against_fixed;
    bool among_strangers; /* some who walk about it have other targets */
} HoldUp;

static bool note_neighbor(void *context, int32_t slot, Vec2 position)
{
    HoldUp *hold_up = context;
    const Crowd *crowd = hold_up->crowd;
    const Lane *lane = &hold_up->lane;
    const Agent *other = &crowd->agents[slot];
    if (slot == lane->slot || !crowd_in_columns(crowd, slot)) return true;
    const bool walks = order_presses_on(&other->order);
    hold_up->walkers_about += walks;
    if (lane_holds(walks ? lane : &hold_up->room, position, agent_radius(other), LOOK_AHEAD)) {
        if (hold_up->count < MOST_IN_LANE) hold_up->in_lane[hold_up->count++] = slot;
        hold_up->against_fixed |=
            lane_holds(lane, position, agent_radius(other), CLOSE_AHEAD) && is_fixed_for(crowd, slot, lane->slot);
    }
    if (!walks) return true;
    hold_up->among_strangers |= other->order.target != hold_up->walker->order.target;
    const Vec2 offset = vec_sub(position, lane->from);
    const float distance = vec_length(offset);
    if (vec_dot(offset, lane->way) <= 0.5F * distance || distance > lane->radius + agent_radius(other) + LOOK_AHEAD ||
        !goes_same_way(crowd, slot, lane))
        return true;
    /* One who leaves by another way has given this one up. */
    const bool leaves = other->order.progress.detour && !hold_up->walker->order.progress.detour &&
                        vec_dot(lane_of(crowd, slot).way, lane->way) < 0.5F;
    const int32_t ticks = leaves ? QUEUE_STOPPED : other->order.progress.queue_ticks;
    hold_up->queue_ticks = min_int(hold_up->queue_ticks, ticks);
    hold_up->queue_votes += ticks < QUEUE_STOPPED ? 1 : -1;
    return true;
}

static bool is_in_moving_queue(const HoldUp *hold_up) { return hold_up->queue_votes > 0 && !hold_up->against_fixed; }

/* Those who share the walker's target are what it has come to join. So are those on its point or beyond, unless
 * they turn out to block it. */
static bool is_at_destination(const HoldUp *hold_up, int32_t slot)
{
    const Crowd *crowd = hold_up->crowd;
    const Order *order = &hold_up->walker->order;
    /* A squad has a place for each member, and its ranks open for one who is shut out. */
    if (crowd->agents[slot].order.target == order->target)
        return order->verb != VERB_BE_LED || order->progress.queue_ticks < HELD_NOTICED;
    if (order->verb == VERB_CHASE && id_slot(order->target->place.agent) == slot) return true;
    Lane beyond = hold_up->lane;
    if (order->phase == PHASE_BLOCKED || order->verb == VERB_BE_LED || order->means == MEANS_PATH ||
        (target_is_region(order->target) && !order_makes_for_spot(order)) ||
        !order_destination(crowd, hold_up->walker, hold_up->lane.from, &beyond.from))
        return false;
    const Order *theirs = &crowd->agents[slot].order;
    const Vec2 at = theirs->has_spot ? theirs->spot : crowd_position(crowd, slot);
    const float radius = agent_radius(&crowd->agents[slot]);
    return vec_distance(at, beyond.from) < beyond.radius + radius || lane_holds(&beyond, at, radius, LOOK_AHEAD);
}

/* A point belongs to the one who is sent to it, and not to whoever happens to stand there. */
static bool should_give_up_spot(const HoldUp *hold_up, int32_t slot)
{
    const Order *own = &hold_up->walker->order;
    const Agent *other = &hold_up->crowd->agents[slot];
    const Order *theirs = &other->order;
    if (own->target->place.type != PLACE_POINT || own->target->users > 1 || other->activity ||
        theirs->verb == VERB_CHASE || theirs->at_gate || theirs->phase == PHASE_WAITING ||
        theirs->spot_claim == SPOT_ASKED)
        return false;
    const Vec2 point = own->target->place.point;
    const float apart = hold_up->lane.radius + agent_radius(other) - own->within;
    const bool was_sent_there = theirs->phase == PHASE_HOLDING && theirs->target &&
                                theirs->target->place.type == PLACE_POINT && theirs->target->users == 1 &&
                                vec_distance(theirs->target->place.point, point) + theirs->within < apart;
    const Vec2 spot = theirs->has_spot ? theirs->spot : crowd_position(hold_up->crowd, slot);
    return !was_sent_there && vec_distance(spot, point) < apart;
}

static void ask_stander(const HoldUp *hold_up, int32_t slot)
{
    Crowd *crowd = hold_up->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Progress *progress = &agent->order.progress;
    /* A line that scatters for each passer-by is more in the way than one that is pushed through. */
    if ((agent->order.phase == PHASE_WAITING || agent->order.at_gate) &&
        hold_up->walker->order.phase != PHASE_BLOCKED && !is_much_smaller(agent, hold_up->walker))
        return;
    const bool is_aside = progress->manoeuvre == MANOEUVRE_STEP_ASIDE;
    const bool of_stream = (is_aside || hold_up->walkers_about >= STREAM) && !is_much_smaller(agent, hold_up->walker);
    /* A stream has to flow round those who have gone as far as the wall. */
    const bool at_wall = is_aside && !level_fits(crowd->level, progress->aside, agent_radius(agent) + SKIN);
    if (!of_stream || !at_wall || hold_up->walker->order.phase == PHASE_BLOCKED)
        step_aside(crowd, slot, &hold_up->room, of_stream && !at_wall);
}

/* The lower priority does, then the smaller, then the younger. */
static bool should_back_off(const Agent *agent, const Agent *other)
{
    const float above = agent->numbers[THRONG_TRAIT_PRIORITY] - other->numbers[THRONG_TRAIT_PRIORITY];
    if (above != 0) return above < 0;
    return agent_radius(agent) != agent_radius(other) ? agent_radius(agent) < agent_radius(other) : agent > other;
}

/* Returns whether it backs off, which it goes on doing for as long as it is asked. */
static bool ask_walker(const HoldUp *hold_up, int32_t slot)
{
    Crowd *crowd = hold_up->crowd;
    const Agent *agent = &crowd->agents[slot];
    const bool opposes = vec_dot(lane_of(crowd, slot).way, hold_up->lane.way) < 0;
    const bool same_way = goes_same_way(crowd, slot, &hold_up->lane);
    const bool locked = hold_up->walker->order.progress.held_ticks >= HELD_BACKS_OFF && !is_in_moving_queue(hold_up) &&
                        !(hold_up->against_fixed && same_way) && agent->order.phase == PHASE_BLOCKED;
    const bool has_begun =
        progress_leaves_order(&agent->order.progress) && agent->order.target != hold_up->walker->order.target;
    const bool backs_off = ((locked && opposes) || has_begun) && should_back_off(agent, hold_up->walker);
    if (backs_off) step_aside(crowd, slot, &hold_up->lane, false);
    else if (opposes && is_much_smaller(agent, hold_up->walker)) move_over(crowd, slot, &hold_up->lane);
    return backs_off;
}

static bool is_slow_leader(const HoldUp *hold_up, int32_t slot)
{
    const Agent *agent = &hold_up->crowd->agents[slot];
    const Vec2 velocity = crowd_velocity(hold_up->crowd, slot);
    const float pace = agent->body ? vec_length(velocity) : agent_speed(agent);
    return pace < MUCH_SLOWER * hold_up->lane.pace && vec_dot(velocity, hold_up->lane.way) > 0.5F * pace &&
           !progress_leaves_order(&agent->order.progress) &&
           !(hold_up->walker->order.verb == VERB_CHASE && id_slot(hold_up->walker->order.target->place.agent) == slot);
}

static bool tries_to_overtake(const HoldUp *hold_up)
{
    for (int32_t i = 0; i < hold_up->count; i++)
        if (is_slow_leader(hold_up, hold_up->in_lane[i]))
            return overtake(hold_up->crowd, &hold_up->lane, LOOK_AHEAD + CLOSE_AHEAD);
    return false;
}

static void ask_for_way(const HoldUp *hold_up)
{
    Crowd *crowd = hold_up->crowd;
    Progress *progress = &hold_up->walker->order.progress;
    const bool overtakes = tries_to_overtake(hold_up);
    int32_t requests = 0;
    for (int32_t i = 0; i < hold_up->count && !overtakes; i++) {
        const int32_t slot = hold_up->in_lane[i];
        const Agent *other = &crowd->agents[slot];
        if (other->body || other->profile->traits.contacts == THRONG_SWITCH_OFF ||
            is_fixed_for(crowd, slot, hold_up->lane.slot))
            continue;
        if (order_presses_on(&other->order)) {
            if (is_slow_leader(hold_up, slot)) move_over(crowd, slot, &hold_up->lane);
            else if (ask_walker(hold_up, slot)) requests = max_int(requests, 1);
        } else if (!agent_roams(crowd, slot) && should_give_up_spot(hold_up, slot)) {
            give_up_spot(crowd, slot, &hold_up->lane, hold_up->walker->order.target->place.point);
        } else if (!agent_roams(crowd, slot) && !is_at_destination(hold_up, slot)) {
            ask_stander(hold_up, slot);
            /* The much smaller are not worth a detour. */
            requests = max_int(requests, is_much_smaller(other, hold_up->walker) ? 1 : progress->requests + 1);
        }
    }
    progress->requests = (uint8_t)min_int(requests, REQUESTS_BEFORE_DETOUR);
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

/* Someone who stands just beside the lane can still pin the walker to a wall. */
static Lane room_to_ask_for(const Order *order, Lane lane)
{
    if (order->phase != PHASE_BLOCKED || order->progress.held_ticks < 2 * HELD_BLOCKED) return lane;
    lane.from = vec_along(lane.from, lane.way, -ELBOW_ROOM);
    lane.radius += ELBOW_ROOM;
    return lane;
}

static void review_hold_up(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    Order *order = &crowd->agents[slot].order;
    Progress *progress = &order->progress;
    HoldUp hold_up = {crowd, &crowd->agents[slot], lane_of(crowd, slot), .queue_ticks = QUEUE_STOPPED};
    const Lane *lane = &hold_up.lane;
    hold_up.room = room_to_ask_for(order, *lane);
    const float reach = 0.5F * (LOOK_AHEAD + lane->radius + crowd_widest(crowd));
    crowd_visit(crowd, box_around(vec_along(lane->from, lane->way, reach), 1.5F * reach), note_neighbor, &hold_up);
    if (is_in_moving_queue(&hold_up))
        progress->queue_ticks = (uint16_t)min_int(progress->queue_ticks, hold_up.queue_ticks);

    ask_for_way(&hold_up);
    if (progress->requests == REQUESTS_BEFORE_DETOUR && !progress->detour && detour_request(orders, slot))
        progress->requests = 0;
    if (progress->held_ticks < HELD_BLOCKED) return;
    if (hold_up.among_strangers || !is_in_moving_queue(&hold_up)) squeeze_if_locked(crowd, lane);
    if (is_in_moving_queue(&hold_up)) {
        if (progress->held_ticks >= LONGEST_WAIT) become_blocked(orders, slot);
        /* A spot that is kept for someone in a queue leaves a hole in the crowd, which then stops short. */
        else if (order->phase == PHASE_MOVING && order_claims_spot(order)) order_set_off(crowd, slot);
        return;
    }
    progress->queue_ticks = QUEUE_STOPPED;
    become_blocked(orders, slot);
    /* Most jams clear by themselves, and one with a spot swaps places with those who share its target. */
    if (hold_up.against_fixed || (progress->held_ticks >= HELD_LEAVES_JAM && !order_is_dealt(order)))
        detour_request(orders, slot);
    /* With nobody else about, the detour itself leads nowhere, and the ordinary way gets another try. */
    if (progress->detour && hold_up.walkers_about == 0 && !hold_up.against_fixed &&
        (uint32_t)crowd->tick - progress->planned_tick >= HELD_BLOCKED) {
        detour_drop(orders, slot);
        progress->planned_tick = (uint32_t)crowd->tick;
    }
}

/* To give up its spot would have all the others dealt again. */
static void go_on(Crowd *crowd, int32_t slot)
{
    Order *order = &crowd->agents[slot].order;
    if (order_is_dealt(order)) order_set_phase(order, PHASE_MOVING);
    else order_set_off(crowd, slot);
}

void review_progress(Orders *orders, int32_t slot)
{
    Crowd *crowd = orders->crowd;
    const Order *order = &crowd->agents[slot].order;
    if (progress_detour_is_over(&order->progress)) detour_drop(orders, slot);
    else if (order->phase == PHASE_BLOCKED && order->progress.held_ticks == 0) go_on(crowd, slot);
    else if (!crowd_in_columns(crowd, slot) || order->at_gate) return;
    else if (order_is_walking(order)) review_hold_up(orders, slot);
    else keep_out_of_stream(crowd, slot);
}
