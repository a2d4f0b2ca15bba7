#include "motion/reservations/turns.h"

#include "base/core/sort.h"
#include "motion/reservations/course.h"
#include "motion/reservations/jams.h"

static const float TURN_SECONDS = 10;     /* for which others may join, and as long again as the course takes to walk */
static const float PRIORITY_SECONDS = 60; /* of waiting, that the whole range of priorities is worth */
static const float COMMITTED = 0.5F;      /* s from a gap, when it is too late to be stopped */
static const float LEAD_IN = 1.0F;        /* m before a gap that are kept clear */

enum { ENDING_POINTS = 4, PATIENT_TICKS = 60 * THRONG_TICKS_PER_SECOND, SPARE_MARKS = 4 * MOST_COURSE_POINTS };

/* Those who are inside go first, since nobody could get past them. */
typedef enum Precedence { STEPS_OUT, HOLDS_INSIDE, WAITS_INSIDE, HAS_TURN, WAITS } Precedence;

static float radius_of(const Reservations *reservations, const Ticket *ticket)
{
    return agent_radius(&reservations->crowd->agents[ticket_slot(ticket)]);
}

static float seconds_to_walk(const Reservations *reservations, const Ticket *ticket, int32_t points)
{
    const Agent *agent = &reservations->crowd->agents[ticket_slot(ticket)];
    return (float)points * course_spacing(agent_radius(agent)) / agent_speed(agent);
}

static Precedence precedence_of(const Reservations *reservations, const Ticket *ticket)
{
    if (ticket->stage == TICKET_STEPPING_OUT) return STEPS_OUT;
    if (ticket->stage == TICKET_WAITING) {
        if (ticket->displaced) return WAITS;
        return ticket->inside ? WAITS_INSIDE : WAITS;
    }
    if (ticket->inside) return HOLDS_INSIDE;
    const bool committed =
        seconds_to_walk(reservations, ticket, course_next_gap(&ticket->course) - ticket->course.next) < COMMITTED &&
        ticket->stalled_steps == 0;
    return committed || ticks_since(reservations, ticket->turn_ends) < 0 ? HAS_TURN : WAITS;
}

/* Sorts by precedence, then by priority and waiting time together. The ticket's number is in the low 32 bits. */
static uint64_t key_of(const Reservations *reservations, int32_t number)
{
    enum { LONGEST = (1 << 28) - 1 };
    const Ticket *ticket = &reservations->tickets.items[number];
    const Precedence precedence = precedence_of(reservations, ticket);
    const float priority = reservations->crowd->agents[ticket_slot(ticket)].numbers[THRONG_TRAIT_PRIORITY];
    int32_t waited = clamp_int(ticks_since(reservations, ticket->since), 0, LONGEST / 2);
    if (ticket->stage == TICKET_WAITING) waited += ticks_from_seconds(priority * PRIORITY_SECONDS) + 1;
    if (precedence == WAITS && (ticket->stage == TICKET_HOLDING || ticket->displaced)) waited = 0;
    return (uint64_t)precedence << 60U | (uint64_t)(LONGEST - waited) << 32U | (uint32_t)number;
}

/* The jam in which its course ends, if any. */
static Jam *dock_of(const Reservations *reservations, const Ticket *ticket)
{
    const Course *course = &ticket->course;
    if (!course->ends || course->points.count == 0 || ticket->stage == TICKET_STEPPING_OUT || ticket->displaced)
        return NULL;
    const CoursePoint *last = &course->points.items[course->points.count - 1];
    return course_next_gap(course) >= 0 ? jam_at(reservations, last->at) : NULL;
}

/* Where two can pass, as many may be on their way in as on their way out. */
static int32_t capacity_of(const Jam *dock, float radius)
{
    return dock->width < width_to_pass(radius, radius) ? 1 : 2 * (int32_t)(dock->width / (2 * radius));
}

void turns_mark(Reservations *reservations, const Ticket *ticket, MarkType type)
{
    const Course *course = &ticket->course;
    const Agent *agent = &reservations->crowd->agents[ticket_slot(ticket)];
    const float spacing = course_spacing(agent_radius(agent));
    const int32_t first_gap = course_next_gap(course);
    const int32_t stops = course->points.count - (course->ends ? ENDING_POINTS : 0);
    const Jam *dock = dock_of(reservations, ticket);
    const bool joins_waiters = type != MARK_ESCAPE && course_ends_at_gate(reservations, ticket);
    Mark mark = {.target = type == MARK_ESCAPE || ticket->displaced ? NULL : agent->order.target,
                 .radius = agent_radius(agent),
                 .turn_ends = ticket->turn_ends,
                 .type = (uint8_t)type};
    for (int32_t i = max_int(course->next, first_gap - (int32_t)(LEAD_IN / spacing));
         first_gap >= 0 && i < course->points.count; i++) {
        const CoursePoint *point = &course->points.items[i];
        const bool narrow = point->gap.width > 0;
        if (!narrow && type == MARK_ESCAPE) continue;
        Jam *jam = narrow ? jam_at(reservations, point->at) : NULL;
        if (jam && (type & MARKS_ASKED)) jam_prolong(reservations, jam, mark.radius);
        mark.gap = point->gap;
        mark.jammed = jam && jam != dock;
        mark.entrance = narrow && i > 0 && point[-1].gap.width == 0;
        mark.exit = narrow && i + 1 < stops && point[1].gap.width == 0;
        mark.ends = i >= stops;
        mark.passes = !mark.ends || type == MARK_ESCAPE;
        mark.passes_waiters = mark.passes && !joins_waiters;
        mark.end = course->points.items[course->points.count - 1].at;
        marks_add(&reservations->marks, &mark);
    }
    if (type != MARK_ESCAPE || course->points.count == 0) return;
    const Gap end = {.middle = course->points.items[course->points.count - 1].at};
    marks_add(&reservations->marks, &(Mark){.gap = end, .radius = mark.radius, .type = MARK_REFUGE});
}

static bool is_opposed(const Reservations *reservations, const Ticket *ticket, uint32_t types)
{
    const Course *course = &ticket->course;
    const float radius = radius_of(reservations, ticket);
    const bool heeds_jams = !dock_of(reservations, ticket);
    for (int32_t i = course->next; i < course->points.count; i++)
        if (course->points.items[i].gap.width > 0 &&
            marks_oppose(&reservations->marks, types, &course->points.items[i].gap, radius, heeds_jams))
            return true;
    return false;
}

/* The mark of those who hold its first gap, the same way. */
static const Mark *turn_to_join(const Reservations *reservations, const Ticket *ticket)
{
    const int32_t first = course_next_gap(&ticket->course);
    if (first < 0) return NULL;
    const Gap *gap = &ticket->course.points.items[first].gap;
    MarkScan scan = mark_scan_start(&reservations->marks, MARK_HELD, gap->middle, gap->width);
    for (const Mark *mark; (mark = mark_scan_next(&scan));)
        if (mark->gap.width > 0 && vec_dot(mark->gap.axis, gap->axis) > 0.5F) return mark;
    return NULL;
}

static void begin_turn(const Reservations *reservations, Ticket *ticket, const Mark *joined)
{
    const float seconds = TURN_SECONDS + seconds_to_walk(reservations, ticket, ticket->course.points.count);
    ticket->stage = TICKET_HOLDING;
    ticket->advance_tick = reservations_now(reservations);
    ticket->turn_ends = joined ? joined->turn_ends : ticket->advance_tick + (uint32_t)ticks_from_seconds(seconds);
}

/* Whoever went home through traffic would be displaced again, and displace others. After a long wait it is enough that
 * home itself is quiet. */
static bool is_way_home_quiet(const Reservations *reservations, const Ticket *ticket)
{
    const Course *course = &ticket->course;
    const int32_t first = ticks_since(reservations, ticket->since) < PATIENT_TICKS ? 0 : course->points.count - 1;
    for (int32_t i = course->points.count - 1; i >= first; i -= 2)
        if (marks_touched(&reservations->marks, reservations->crowd->level, MARKS_TAKEN | MARKS_ASKED,
                          course->points.items[i].at, radius_of(reservations, ticket), true))
            return false;
    return !course_meets_waiters(reservations, ticket);
}

static bool may_go(const Reservations *reservations, const Ticket *ticket, Precedence precedence, const Mark *joined)
{
    if (ticket->stage == TICKET_WAITING && ticket->course.points.count == 0) return false;
    if (ticket->stage == TICKET_WAITING && ticket->displaced && !is_way_home_quiet(reservations, ticket)) return false;
    uint32_t types = MARKS_TAKEN;
    if (precedence > WAITS_INSIDE) types |= MARK_URGENT;
    if (precedence == WAITS && !(joined && ticks_since(reservations, joined->turn_ends) < 0)) types |= MARK_WANTED;
    return !is_opposed(reservations, ticket, types);
}

/* For one inside who may not go. If others are coming to stop where it is, it has turned round in front of them. */
static void note_dock(Reservations *reservations, const Ticket *ticket)
{
    const int32_t first = course_next_gap(&ticket->course);
    if (first < 0) return;
    const Gap *gap = &ticket->course.points.items[first].gap;
    MarkScan scan = mark_scan_start(&reservations->marks, MARK_HELD, gap->middle, gap->width);
    for (const Mark *mark; (mark = mark_scan_next(&scan));)
        if (mark->ends && vec_dot(mark->gap.axis, gap->axis) < 0 &&
            could_lock(gap->width, max_float(radius_of(reservations, ticket), mark->radius)))
            jams_add(reservations, gap);
}

static void deal(Reservations *reservations, Ticket *ticket, Precedence precedence)
{
    if (precedence == STEPS_OUT) {
        turns_mark(reservations, ticket, MARK_ESCAPE);
        return;
    }
    Jam *dock = dock_of(reservations, ticket);
    if (dock && !ticket->inside && dock->docking >= capacity_of(dock, radius_of(reservations, ticket))) {
        ticket->stage = TICKET_WAITING;
        jam_prolong(reservations, dock, radius_of(reservations, ticket));
        return;
    }
    const Mark *joined = precedence == WAITS && !dock ? turn_to_join(reservations, ticket) : NULL;
    if (may_go(reservations, ticket, precedence, joined)) {
        if (ticket->stage == TICKET_WAITING) begin_turn(reservations, ticket, joined);
        if (dock) dock->docking++;
        turns_mark(reservations, ticket, MARK_HELD);
        return;
    }
    if (precedence == WAITS_INSIDE || precedence == HOLDS_INSIDE) note_dock(reservations, ticket);
    /* One who is stopped in its turn keeps its place. */
    if (ticket->stage == TICKET_HOLDING && precedence == WAITS) ticket->since = reservations_now(reservations);
    ticket->stage = TICKET_WAITING;
    if (!ticket->displaced) turns_mark(reservations, ticket, precedence == WAITS_INSIDE ? MARK_URGENT : MARK_WANTED);
}

bool turns_deal(Reservations *reservations)
{
    Memory *memory = reservations->crowd->memory;
    if (!ARRAY_RESERVE(memory, reservations->order, reservations->tickets.count)) return false;
    int32_t points = SPARE_MARKS;
    reservations->order.count = 0;
    for (int32_t i = 0; i < reservations->tickets.count; i++) {
        const Ticket *ticket = &reservations->tickets.items[i];
        if (ticket->stage == TICKET_NONE) continue;
        reservations->order.items[reservations->order.count++] = key_of(reservations, i);
        points += ticket->course.points.count + 1;
    }
    if (!marks_reset(&reservations->marks, memory, points)) return false;
    for (int32_t i = 0; i < reservations->jams.count; i++) reservations->jams.items[i].docking = 0;
    sort_keys(reservations->order.items, reservations->order.count);
    for (int32_t i = 0; i < reservations->order.count; i++) {
        const uint64_t key = reservations->order.items[i];
        deal(reservations, &reservations->tickets.items[(uint32_t)key], (Precedence)(key >> 60U));
    }
    return true;
}
