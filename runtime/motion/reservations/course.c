#include "motion/reservations/course.h"

#include "motion/following/walking.h"
#include "motion/reservations/jams.h"

static const float PASSING_PLACE = 1.0F, PASSING_RADII = 4; /* m and radii of open ground, for two to pass on */
static const float JAM_SLACK = 1.2F;                        /* times a jam's width, that is narrow beside it */
static const float NO_HEADWAY = 0.1F;                       /* of a step */

enum { MOST_ADVANCE = 8 };

Gap course_gap(const Reservations *reservations, const Claim *claim, Vec2 point, Vec2 heading)
{
    const Crowd *crowd = reservations->crowd;
    const Jam *jam = jam_at(reservations, point);
    const float widest = width_to_pass(agent_radius(&crowd->agents[claim_slot(claim)]), claim->other_radius);
    return gap_at(crowd->level, point, heading, jam ? max_float(widest, JAM_SLACK * jam->width) : widest);
}

/* Zero where it stops. */
static Vec2 heading_of(const Reservations *reservations, const FollowingPass *pass, const Walker *scout,
                       RouteCursor *cursor)
{
    Order *order = &scout->agent->order;
    if (order->verb == VERB_BE_LED)
        return reservations->led_heading(reservations->led_context, scout->slot, scout->position, cursor);
    const Decision decision = decide_walking(pass, scout);
    order->steps++;
    return vec_unit(decision.preferred);
}

void course_trace(Reservations *reservations, const FollowingPass *pass, Claim *claim)
{
    const Crowd *crowd = reservations->crowd;
    const int32_t slot = claim_slot(claim);
    Agent copy = crowd->agents[slot];
    Walker scout = {.agent = &copy,
                    .slot = slot,
                    .position = crowd_position(crowd, slot),
                    .radius = agent_radius(&copy),
                    .speed = agent_speed(&copy)};
    RouteFollower *follower = copy.order.follower ? &pass->followers->list.items[copy.order.follower - 1] : NULL;
    const RouteFollower follower_before = follower ? *follower : (RouteFollower){0};
    Course *course = &claim->course;
    course->points.count = course->next = 0;
    const float spacing = course_spacing(scout.radius);
    float left = claim->look;
    RouteCursor cursor = {-1};
    course->ends = false;
    while (left > 0 && !course->ends && course->points.count < MOST_COURSE_POINTS) {
        const Vec2 at = scout.position;
        const Vec2 heading = heading_of(reservations, pass, &scout, &cursor);
        course->ends = vec_is_zero(heading);
        if (course->ends) break;
        const CoursePoint point = {at, course_gap(reservations, claim, at, heading)};
        if (!ARRAY_PUSH(crowd->memory, course->points, point)) break;
        left = point.gap.width > 0 ? PASSING_PLACE + max_float(PASSING_RADII * scout.radius, point.gap.width)
                                   : left - spacing;
        float clearance;
        scout.position = level_move(crowd->level, at, vec_along(at, heading, spacing), scout.radius, &clearance);
        const int32_t count = course->points.count;
        /* It steps to and fro over a point that it is sent to. */
        course->ends = vec_distance(scout.position, at) < NO_HEADWAY * spacing ||
                       (count > 1 && vec_distance(scout.position, course->points.items[count - 2].at) < 0.5F * spacing);
    }
    course->cut_off = course->points.count == MOST_COURSE_POINTS;
    reservations->work += course->points.count;
    if (follower) *follower = follower_before;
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
