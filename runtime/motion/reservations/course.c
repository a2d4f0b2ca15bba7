#include "motion/reservations/course.h"

#include "crowd/store/crowd_search.h"
#include "motion/following/arriving.h"
#include "motion/following/gate_watch.h"
#include "motion/following/walking.h"
#include "motion/reservations/jams.h"

static const float PASSING_PLACE = 1.0F, PASSING_RADII = 4; /* m and radii of open ground, for two to pass on */
static const float NO_HEADWAY = 0.1F;                       /* of a step */
static const float HELD_BACK = 0.5F;                        /* of a step, along its heading */
static const float TURNED_BACK = -0.7F;                     /* a cosine */

enum { MOST_ADVANCE = 8, MOST_HALVINGS = 3, WORK_PER_POINT = 2 };

Gap course_gap(const Reservations *reservations, const Ticket *ticket, Vec2 point, Vec2 heading)
{
    const Crowd *crowd = reservations->crowd;
    const Jam *jam = jam_at(reservations, point);
    const float widest = width_to_pass(agent_radius(&crowd->agents[ticket_slot(ticket)]), ticket->other_radius);
    return gap_at(crowd->level, point, heading, jam ? max_float(widest, JAM_SLACK * jam->width) : widest);
}

typedef struct StandingQuery {
    const Reservations *reservations;
    int32_t slot;
    Vec2 point;
} StandingQuery;

static bool leaves_room(void *context, int32_t slot, Vec2 position)
{
    const StandingQuery *query = context;
    const Crowd *crowd = query->reservations->crowd;
    const Agent *other = &crowd->agents[slot];
    const Ticket *ticket = other->ticket ? &query->reservations->tickets.items[other->ticket - 1] : NULL;
    const bool moves = ticket && ticket->directed ? ticket->stage != TICKET_WAITING : order_presses_on(&other->order);
    return moves || slot == query->slot || !crowd_in_columns(crowd, slot) ||
           vec_distance(position, query->point) > agent_radius(&crowd->agents[query->slot]) + agent_radius(other);
}

bool course_is_stood_on(const Reservations *reservations, const Ticket *ticket, Vec2 point)
{
    const Crowd *crowd = reservations->crowd;
    const float reach = agent_radius(&crowd->agents[ticket_slot(ticket)]) + crowd->grid.widest;
    return !crowd_visit(crowd, box_around(point, reach), leaves_room,
                        &(StandingQuery){reservations, ticket_slot(ticket), point});
}

typedef struct Scout {
    Walker walker;
    Vec2 heading;
    RouteCursor cursor; /* if it is led */
} Scout;

/* Zero where it stops. */
static Vec2 heading_of(const Reservations *reservations, const FollowingPass *pass, Scout *scout)
{
    const Walker *walker = &scout->walker;
    Order *order = &walker->agent->order;
    if (order->verb == VERB_BE_LED)
        return reservations->led_heading(reservations->led_context, walker->slot, walker->position, &scout->cursor);
    const Decision decision = decide_walking(pass, walker);
    order->steps++;
    return vec_unit(decision.preferred);
}

/* The agent will wait there, where the scout would slide along it. */
static bool is_held_at_gate(const Level *level, const Scout *scout, Vec2 from, float length)
{
    const Walker *walker = &scout->walker;
    return level_has_gates(level) && vec_dot(vec_sub(walker->position, from), scout->heading) < HELD_BACK * length &&
           level_gate_on_line(level, &walker->agent->profile->mask, from, vec_along(from, scout->heading, length),
                              walker->radius) != NO_GATE;
}

/* Returns false where it stops. It would step to and fro over a point that it is sent to, so it halves such steps. */
static bool scout_step(const Reservations *reservations, const FollowingPass *pass, Scout *scout)
{
    Walker *walker = &scout->walker;
    const Vec2 from = walker->position;
    float length = course_spacing(walker->radius);
    for (int32_t tries = 0; tries < MOST_HALVINGS; tries++, length *= 0.5F) {
        float clearance;
        walker->position = level_move(reservations->crowd->level, from, vec_along(from, scout->heading, length),
                                      walker->radius, &clearance);
        if (vec_distance(walker->position, from) < NO_HEADWAY * length ||
            is_held_at_gate(reservations->crowd->level, scout, from, length))
            return false;
        walker->velocity = vec_scale(scout->heading, walker->speed);
        const Vec2 heading = heading_of(reservations, pass, scout);
        if (vec_is_zero(heading)) return false;
        if (vec_dot(heading, scout->heading) < TURNED_BACK) continue;
        scout->heading = heading;
        return true;
    }
    return false;
}

static void follow_scout(const Reservations *reservations, const FollowingPass *pass, Ticket *ticket, Scout *scout)
{
    Course *course = &ticket->course;
    const float radius = scout->walker.radius;
    scout->heading = heading_of(reservations, pass, scout);
    course->ends = vec_is_zero(scout->heading);
    if (course->ends) return;
    bool jammed = false;
    for (float left = ticket->look; left > 0 && course->points.count < MOST_COURSE_POINTS;) {
        const Vec2 at = scout->walker.position;
        const CoursePoint point = {at, course_gap(reservations, ticket, at, scout->heading)};
        if (!ARRAY_PUSH(reservations->crowd->memory, course->points, point) || course->ends) return;
        left = point.gap.width > 0 ? PASSING_PLACE + max_float(PASSING_RADII * radius, point.gap.width)
                                   : left - course_spacing(radius);
        /* Those who come out of a jam need a lane through all who wait at it. */
        jammed |= point.gap.width > 0 && jam_at(reservations, at);
        if (jammed && course_is_stood_on(reservations, ticket, at)) left = max_float(left, PASSING_PLACE + 2 * radius);
        course->ends = left > 0 && !scout_step(reservations, pass, scout);
    }
}

void course_trace(Reservations *reservations, const FollowingPass *pass, Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    const int32_t slot = ticket_slot(ticket);
    Agent copy = crowd->agents[slot];
    Scout scout = {.walker = {.agent = &copy,
                              .slot = slot,
                              .position = crowd_position(crowd, slot),
                              .radius = agent_radius(&copy),
                              .speed = agent_speed(&copy)},
                   .cursor = {-1}};
    RouteFollower *follower = copy.order.follower ? &pass->followers->list.items[copy.order.follower - 1] : NULL;
    const RouteFollower follower_before = follower ? *follower : (RouteFollower){0};
    Course *course = &ticket->course;
    course->points.count = course->next = 0;
    follow_scout(reservations, pass, ticket, &scout);
    course->cut_off = course->points.count == MOST_COURSE_POINTS;
    reservations->work += WORK_PER_POINT * course->points.count;
    if (follower) *follower = follower_before;
}

bool course_ends_at_gate(const Reservations *reservations, const Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    const Course *course = &ticket->course;
    if (!level_has_gates(crowd->level) || !course->ends || course->points.count == 0 || ticket->displaced) return false;
    const Agent *agent = &crowd->agents[ticket_slot(ticket)];
    const Order *order = &agent->order;
    const Vec2 end = course->points.items[course->points.count - 1].at;
    if (order->target && vec_distance(target_nearest(crowd, order->target, end), end) < order->within + GATE_REACH)
        return false;
    return level_gate_on_line(crowd->level, &agent->profile->mask, end, end, agent_radius(agent) + GATE_REACH) !=
           NO_GATE;
}

typedef struct WaiterQuery {
    const Crowd *crowd;
    Vec2 point;
    float radius;
} WaiterQuery;

static bool is_no_waiter_there(void *context, int32_t slot, Vec2 position)
{
    const WaiterQuery *query = context;
    const Agent *other = &query->crowd->agents[slot];
    return !other->order.at_gate || other->ticket ||
           vec_distance(position, query->point) > query->radius + agent_radius(other);
}

bool course_meets_waiters(const Reservations *reservations, const Ticket *ticket)
{
    const Crowd *crowd = reservations->crowd;
    if (!level_has_gates(crowd->level)) return false;
    const Course *course = &ticket->course;
    for (int32_t i = course->points.count - 1; i >= course->next; i -= 2) {
        WaiterQuery query = {crowd, course->points.items[i].at, agent_radius(&crowd->agents[ticket_slot(ticket)])};
        if (course->points.items[i].gap.width > 0 &&
            !crowd_visit(crowd, box_around(query.point, query.radius + crowd->grid.widest), is_no_waiter_there, &query))
            return true;
    }
    return false;
}

int32_t course_next_gap(const Course *course)
{
    for (int32_t i = course->next; i < course->points.count; i++)
        if (course->points.items[i].gap.width > 0) return i;
    return -1;
}

float course_advance(Course *course, Vec2 position)
{
    if (course->next >= course->points.count) return 0;
    const int32_t end = min_int(course->next + MOST_ADVANCE, course->points.count);
    float least = INFINITY;
    for (int32_t i = course->next; i < end; i++) {
        const float squared = vec_distance_squared(course->points.items[i].at, position);
        if (squared >= least) break;
        least = squared;
        course->next = i;
    }
    return sqrtf(least);
}
