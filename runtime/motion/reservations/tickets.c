#include "motion/reservations/tickets.h"

#include "crowd/defs/model.h"
#include "crowd/store/entries.h"
#include "motion/reservations/course.h"
#include "motion/reservations/refuge.h"

static const float LOOK_SECONDS = 2.5F;
static const float SPARE_LOOK = 5, MOST_LOOK = 25; /* m */
static const float OFF_COURSE = 0.6F;              /* m beyond its radius */
static const float DEEP = 0.8F;                    /* m into a narrow place, from which one is inside */
static const float AT_END = 0.15F;                 /* m */

enum {
    POINTS_TO_GAP = 2, /* from a corner, a junction or a dead end, where no two walls face each other */
    SECOND = THRONG_TICKS_PER_SECOND,
    TRACE_TICKS = 3 * SECOND,
    IDLE_TRACE_TICKS = SECOND,
    STALLED_ESCAPE_TICKS = 3 * SECOND,
    STALLED_TURN_TICKS = 8 * SECOND
};

bool ticket_is_possible(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    return crowd_in_columns(crowd, slot) && !agent->body && !crowd->tiers.frozen[agent->tier] &&
           agent->profile->traits.contacts != THRONG_SWITCH_OFF && agent_speed(agent) > WALKING_SPEED &&
           !agent_roams(crowd, slot);
}

Ticket *ticket_open(Reservations *reservations, int32_t slot, float other_radius, float look)
{
    Crowd *crowd = reservations->crowd;
    Agent *agent = &crowd->agents[slot];
    const uint32_t now = reservations_now(reservations);
    if (!agent->ticket) {
        const Ticket fresh = {.agent = crowd_id(crowd, slot),
                              .other_radius = agent_radius(agent),
                              .look = min_float(max_float(look, LOOK_SECONDS * agent_speed(agent)), MOST_LOOK),
                              .since = now,
                              .turn_ends = now,
                              .trace_tick = now,
                              .search_tick = now,
                              .advance_tick = now};
        if (!ARRAY_PUSH(crowd->memory, reservations->tickets, fresh)) return NULL;
        agent->ticket = reservations->tickets.count;
    }
    Ticket *ticket = &reservations->tickets.items[agent->ticket - 1];
    if (other_radius > ticket->other_radius && ticket->stage != TICKET_STEPPING_OUT) ticket->trace_tick = now;
    ticket->other_radius = max_float(ticket->other_radius, other_radius);
    return ticket;
}

void ticket_wait(const Reservations *reservations, Ticket *ticket)
{
    ticket->stage = TICKET_WAITING;
    ticket->since = ticket->advance_tick = reservations_now(reservations);
}

/* It changes when the way may have. */
static uint64_t order_hash(const Agent *agent)
{
    const Order *order = &agent->order;
    if (!order_presses_on(order)) return 0;
    return hash_mix(order->target ? order->target->hash : 0, order_is_approaching(order)) | 1U;
}

/* Whoever has only just set foot in a gap can still step back out of it, unless a wall is at its back. */
static bool is_deep_inside(const Reservations *reservations, const Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    const int32_t first = course_next_gap(&ticket->course);
    if (first > POINTS_TO_GAP) return false;
    const Vec2 at = ticket->course.points.items[0].at;
    const Vec2 axis = ticket->course.points.items[first].gap.axis;
    float clearance;
    const Vec2 behind = level_move(crowd->level, at, vec_along(at, axis, -DEEP),
                                   agent_radius(&crowd->agents[ticket_slot(ticket)]), &clearance);
    return vec_dot(vec_sub(at, behind), axis) < 0.9F * DEEP || course_gap(reservations, ticket, behind, axis).width > 0;
}

/* Returns whether the ticket is still needed. */
static bool trace_walker(Reservations *reservations, const FollowingPass *pass, Ticket *ticket, bool new_order)
{
    const bool was_idle = ticket->stage == TICKET_NONE && ticket->order_hash && !new_order;
    course_trace(reservations, pass, ticket);
    const bool narrow = course_next_gap(&ticket->course) >= 0;
    const bool lost = ticket->course.points.count == 0;
    const int32_t ticks = lost ? STEER_TICKS : narrow ? TRACE_TICKS : IDLE_TRACE_TICKS;
    ticket->trace_tick = reservations_now(reservations) + (uint32_t)ticks;
    if (!narrow) {
        ticket->stage = TICKET_NONE;
        ticket->inside = false;
        return !was_idle;
    }
    /* It must not lose sight of its place in the waiting list by stepping aside. */
    const float spacing = course_spacing(agent_radius(&reservations->crowd->agents[ticket_slot(ticket)]));
    ticket->look = clamp_float((float)course_next_gap(&ticket->course) * spacing + SPARE_LOOK, ticket->look, MOST_LOOK);
    if (ticket->stage == TICKET_NONE || new_order) ticket->inside = is_deep_inside(reservations, ticket);
    if (ticket->stage == TICKET_NONE) ticket_wait(reservations, ticket);
    return true;
}

static bool trace_way_home(Reservations *reservations, Ticket *ticket)
{
    const Order *order = &reservations->crowd->agents[ticket_slot(ticket)].order;
    if (order->has_spot) ticket->home = order->spot;
    ticket->trace_tick = reservations_now(reservations) + TRACE_TICKS;
    return refuge_find_way_home(reservations, ticket);
}

static bool is_at_end(const Course *course, Vec2 position, float slack)
{
    return course->next + 2 >= course->points.count &&
           (course->points.count == 0 ||
            vec_distance(course->points.items[course->points.count - 1].at, position) < slack);
}

/* It keeps its place in the waiting list, unless it is only going home. */
static void end_escape(const Reservations *reservations, Ticket *ticket)
{
    if (ticket->displaced) ticket_wait(reservations, ticket);
    ticket->stage = TICKET_WAITING;
    ticket->inside = false;
    ticket->course.points.count = ticket->course.next = 0;
    ticket->trace_tick = reservations_now(reservations);
}

/* Returns whether it has strayed from its course, or used it up. */
static bool keep_up(const Reservations *reservations, Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    const int32_t slot = ticket_slot(ticket);
    Course *course = &ticket->course;
    const int32_t before = course->next;
    const float off = course_advance(course, crowd_position(crowd, slot));
    if (course->next > before) ticket->advance_tick = reservations_now(reservations);
    if (ticket->stage == TICKET_HOLDING && course->next > before)
        ticket->inside |= course->points.items[before].gap.width > 0;
    const float width = course->next < course->points.count ? course->points.items[course->next].gap.width : 0;
    return off > max_float(agent_radius(&crowd->agents[slot]) + OFF_COURSE, width) ||
           (course->cut_off && course->next > MOST_COURSE_POINTS / 2);
}

/* Returns whether the ticket is still needed. */
static bool update(Reservations *reservations, const FollowingPass *pass, Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    const Agent *agent = &crowd->agents[ticket_slot(ticket)];
    const Vec2 position = crowd_position(crowd, ticket_slot(ticket));
    const uint64_t hash = order_hash(agent);
    bool outdated = keep_up(reservations, ticket);
    const int32_t stalled = ticks_since(reservations, ticket->advance_tick);
    if (hash && ticket->displaced && ticket->stage != TICKET_STEPPING_OUT) ticket->stage = TICKET_NONE;
    if (hash) ticket->displaced = false;

    if (ticket->stage == TICKET_STEPPING_OUT) {
        if (!outdated && stalled < STALLED_ESCAPE_TICKS && !is_at_end(&ticket->course, position, AT_END)) return true;
        end_escape(reservations, ticket);
    }
    if (!hash && !ticket->displaced) return false;
    if (ticket->stage == TICKET_HOLDING && ticket->displaced) {
        if (is_at_end(&ticket->course, position, 2 * AT_END) || stalled > STALLED_TURN_TICKS) return false;
        if (!outdated) return true;
    } else if (ticket->stage == TICKET_HOLDING && stalled > STALLED_TURN_TICKS) {
        ticket_wait(reservations, ticket);
        ticket->inside = false;
    } else if (ticket->stage == TICKET_HOLDING && course_next_gap(&ticket->course) < 0) {
        ticket->stage = TICKET_NONE;
        ticket->order_hash = 0;
    }

    const bool new_order = hash != ticket->order_hash;
    outdated |= new_order || ticks_since(reservations, ticket->trace_tick) >= 0;
    if (!outdated || !reservations_may_work(reservations)) return true;
    const bool needed =
        ticket->displaced ? trace_way_home(reservations, ticket) : trace_walker(reservations, pass, ticket, new_order);
    ticket->order_hash = hash;
    return needed;
}

void tickets_update(Reservations *reservations, const FollowingPass *pass)
{
    Crowd *crowd = reservations->crowd;
    Ticket *tickets = reservations->tickets.items;
    const int32_t count = reservations->tickets.count;
    /* They begin somewhere else each time, in case the work runs out. */
    const int32_t first = (int32_t)(hash_mix(0, (uint64_t)crowd->tick) % (uint64_t)count);
    for (int32_t i = 0; i < count; i++) {
        Ticket *ticket = &tickets[(first + i) % count];
        int32_t slot = crowd_slot(crowd, ticket->agent);
        if (slot && crowd->agents[slot].ticket != ticket - tickets + 1) slot = 0; /* it has been torn up */
        if (slot && ticket_is_possible(crowd, slot) && update(reservations, pass, ticket)) continue;
        if (slot) crowd->agents[slot].ticket = 0;
        if (slot && ticket->directed) crowd_wake(crowd, slot);
        ARRAY_FREE(crowd->memory, ticket->course.points);
        ticket->agent = 0;
    }
    reservations->tickets.count = 0;
    for (int32_t i = 0; i < count; i++) {
        if (!tickets[i].agent) continue;
        tickets[reservations->tickets.count++] = tickets[i];
        crowd->agents[ticket_slot(&tickets[i])].ticket = reservations->tickets.count;
    }
}
