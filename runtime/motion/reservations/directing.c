#include "motion/reservations/directing.h"

#include "crowd/defs/model.h"
#include "crowd/store/crowd_search.h"
#include "crowd/store/entries.h"
#include "crowd/store/reports.h"
#include "motion/reservations/course.h"
#include "motion/reservations/refuge.h"

static const float HEADWAY = 0.15F;                             /* of its speed: anything slower is a stall */
static const float WEDGED = 0.15F;                              /* m between two bodies */
static const float CORNERED = 0.1F;                             /* of a step back */
static const float BACKING = 0.45F;                             /* m/s */
static const float LAST_METRE = 3.0F;                           /* m/s for each metre that is left of a course */
static const float STOPPING = 0.35F;                            /* s of walking, in which it can stop */
static const float ROOM_TO_START = 0.6F, SHORT_OF_MOUTH = 0.8F; /* m */
static const float SLIDING = 0.85F; /* of its radius: it slides round a corner that comes no nearer */

enum { STEPS_TO_WEDGE = 6, YIELDING_STEPS = 4, POINTS_TO_MOUTH = 5, POINTS_AHEAD = 2 };

static bool is_moving(const Ticket *ticket)
{
    return ticket->stage >= TICKET_HOLDING && ticket->course.next < ticket->course.points.count;
}

/* To a point a little way along the course. */
static Vec2 offset_ahead(const Crowd *crowd, const Ticket *ticket)
{
    const Course *course = &ticket->course;
    const int32_t ahead = min_int(course->next + POINTS_AHEAD, course->points.count - 1);
    return vec_sub(course->points.items[ahead].at, crowd_position(crowd, ticket_slot(ticket)));
}

/* The same for one who walks the course itself, and must not cut a corner that it would be caught on. Each point can be
 * reached from the one before by sliding along walls. */
static Vec2 offset_to_walk(const Crowd *crowd, const Ticket *ticket)
{
    const Course *course = &ticket->course;
    const CoursePoint *points = course->points.items;
    const Vec2 at = crowd_position(crowd, ticket_slot(ticket));
    const float radius = agent_radius(&crowd->agents[ticket_slot(ticket)]);
    const int32_t last = course->points.count - 1;
    int32_t ahead = min_int(course->next + POINTS_AHEAD, last);
    while (ahead > course->next && level_sweep(crowd->level, at, points[ahead].at, SLIDING * radius) < 1) ahead--;
    if (ahead < last && vec_distance(points[ahead].at, at) < 0.5F * radius) ahead++;
    return vec_sub(points[ahead].at, at);
}

static void count_stall(const Crowd *crowd, Ticket *ticket)
{
    const int32_t slot = ticket_slot(ticket);
    const bool stalls =
        is_moving(ticket) && vec_dot(crowd_velocity(crowd, slot), vec_unit(offset_ahead(crowd, ticket))) <
                                 HEADWAY * agent_speed(&crowd->agents[slot]);
    ticket->stalled_steps = stalls ? (uint8_t)min_int(ticket->stalled_steps + 1, UINT8_MAX) : 0;
    ticket->yielding_steps = is_moving(ticket) ? (uint8_t)max_int(ticket->yielding_steps - 1, 0) : 0;
}

typedef struct WedgeQuery {
    const Reservations *reservations;
    const Ticket *ticket;
    Vec2 at, heading, away;
    float radius;
} WedgeQuery;

/* Whether walls keep it from backing off that way, even by sliding along them. */
static bool is_cornered(const Level *level, Vec2 at, Vec2 away, float radius)
{
    float clearance;
    const Vec2 end = level_move(level, at, vec_along(at, away, WEDGED), radius, &clearance);
    return vec_distance(at, end) < CORNERED * WEDGED;
}

/* The one behind does, unless that has not helped and only the other can. */
static bool add_way_to_back_off(void *context, int32_t slot, Vec2 position)
{
    WedgeQuery *query = context;
    const Crowd *crowd = query->reservations->crowd;
    const Agent *agent = &crowd->agents[slot];
    const Ticket *other = agent->ticket ? &query->reservations->tickets.items[agent->ticket - 1] : NULL;
    const Vec2 offset = vec_sub(position, query->at);
    if (!other || other == query->ticket || !is_moving(other) || other->stalled_steps < STEPS_TO_WEDGE ||
        vec_length(offset) > query->radius + agent_radius(agent) + WEDGED)
        return true;
    const float lead = vec_dot(offset, vec_add(query->heading, vec_unit(offset_ahead(crowd, other))));
    const bool is_behind = lead > 0 || (lead == 0 && slot < ticket_slot(query->ticket));
    const Vec2 toward = vec_unit(offset);
    const bool lasts = min_int(query->ticket->stalled_steps, other->stalled_steps) >= STALL_BLOCKED;
    const bool cornered = lasts && is_cornered(crowd->level, query->at, vec_scale(toward, -1), query->radius);
    const bool other_cornered = lasts && is_cornered(crowd->level, position, toward, agent_radius(agent));
    if (cornered == other_cornered ? is_behind : other_cornered) query->away = vec_sub(query->away, toward);
    return true;
}

static void give_way_if_wedged(const Reservations *reservations, Ticket *ticket)
{
    if (ticket->stalled_steps < STEPS_TO_WEDGE) return;
    const int32_t gap = course_next_gap(&ticket->course);
    if (gap < 0 || gap > ticket->course.next + POINTS_TO_MOUTH) return;
    const Crowd *crowd = reservations->crowd;
    const int32_t slot = ticket_slot(ticket);
    const float radius = agent_radius(&crowd->agents[slot]);
    if (ticket->course.points.items[gap].gap.width >= width_to_pass(radius, ticket->other_radius)) return;
    WedgeQuery query = {reservations, ticket, crowd_position(crowd, slot), vec_unit(offset_ahead(crowd, ticket)),
                        .radius = radius};
    crowd_visit(crowd, box_around(query.at, radius + crowd->grid.widest + WEDGED), add_way_to_back_off, &query);
    if (vec_is_zero(query.away)) return;
    ticket->velocity = vec_scale(vec_unit(query.away), min_float(BACKING, agent_speed(&crowd->agents[slot])));
    ticket->yielding_steps = YIELDING_STEPS;
}

/* One who waits walks on while the way is free, up to near the mouth. It needs more room to start than to go on. */
static bool may_close_up(const Reservations *reservations, const Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    const Course *course = &ticket->course;
    const Agent *agent = &crowd->agents[ticket_slot(ticket)];
    const float radius = agent_radius(agent);
    const float room = STOPPING * agent_speed(agent) + (ticket->directed ? ROOM_TO_START : 0);
    const int32_t last = course->next + 1 + (int32_t)(room / course_spacing(radius));
    if (ticket->displaced || last + (int32_t)(SHORT_OF_MOUTH / course_spacing(radius)) >= course_next_gap(course))
        return false;
    for (int32_t i = last; i > course->next; i--) {
        const Vec2 at = course->points.items[i].at;
        if (refuge_is_taken(reservations, ticket, at) ||
            marks_touched(&reservations->marks, crowd->level, MARKS_TAKEN, at, radius, false))
            return false;
    }
    return true;
}

/* Returns whether it is directed. */
static bool direct(const Reservations *reservations, Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    const Course *course = &ticket->course;
    if (ticket->yielding_steps > 0) return true;
    if (ticket->stage == TICKET_NONE || (ticket->stage == TICKET_HOLDING && !ticket->displaced)) return false;
    if (ticket->stage == TICKET_WAITING && may_close_up(reservations, ticket)) return false;
    Vec2 offset = vec(0, 0);
    if (course->next < course->points.count)
        offset = ticket->stage == TICKET_WAITING ? offset_ahead(crowd, ticket) : offset_to_walk(crowd, ticket);
    float speed = agent_speed(&crowd->agents[ticket_slot(ticket)]);
    if (course->next + POINTS_AHEAD >= course->points.count) speed = min_float(speed, LAST_METRE * vec_length(offset));
    ticket->velocity = vec_scale(vec_unit(offset), ticket->stage == TICKET_WAITING ? GAZE_SPEED : speed);
    return true;
}

/* It does nothing about it, as one who is stuck would, but the host is not told that it is moving. */
static void report_long_wait(const Reservations *reservations, const Ticket *ticket)
{
    Crowd *crowd = reservations->crowd;
    Order *order = &crowd->agents[ticket_slot(ticket)].order;
    if (ticket->stage != TICKET_WAITING || order->phase != PHASE_MOVING || order->at_gate ||
        ticks_since(reservations, ticket->advance_tick) < STALL_BLOCKED * STEER_TICKS)
        return;
    order_set_phase(order, PHASE_BLOCKED);
    crowd_report(crowd, ticket_slot(ticket), THRONG_EVENT_BLOCKED, NULL);
}

void tickets_direct(Reservations *reservations)
{
    Crowd *crowd = reservations->crowd;
    Ticket *tickets = reservations->tickets.items;
    for (int32_t i = 0; i < reservations->tickets.count; i++) count_stall(crowd, &tickets[i]);
    for (int32_t i = 0; i < reservations->tickets.count; i++) {
        Ticket *ticket = &tickets[i];
        give_way_if_wedged(reservations, ticket);
        report_long_wait(reservations, ticket);
        const bool was_directed = ticket->directed;
        ticket->directed = direct(reservations, ticket);
        if (ticket->directed || was_directed) crowd_wake(crowd, ticket_slot(ticket));
    }
}
