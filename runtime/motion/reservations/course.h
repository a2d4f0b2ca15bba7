/* Tracing an agent's course, and keeping up with it. */
#ifndef THRONG_RESERVATIONS_COURSE_H
#define THRONG_RESERVATIONS_COURSE_H

#include "motion/following/following_pass.h"
#include "motion/reservations/reservation_state.h"

enum { MOST_COURSE_POINTS = 256 };

/* m between two points: near enough that none steps over a door in a thin wall. */
static inline float course_spacing(float radius) { return max_float(1.2F * radius, 0.1F); }

/* The gap there, if it is narrow for that ticket. */
Gap course_gap(const Reservations *reservations, const Ticket *ticket, Vec2 point, Vec2 heading);

/* Whether the ticket's agent would touch somebody who stands or waits, if it were at the point. */
bool course_is_stood_on(const Reservations *reservations, const Ticket *ticket, Vec2 point);

/* Sends a copy of the agent ahead by path following, so the course is the way that it would walk by any means. It has
 * no points if the agent is not getting anywhere, or memory runs out. */
void course_trace(Reservations *reservations, const FollowingPass *pass, Ticket *ticket);

/* Whether it stops short of a shut gate that the agent may wait at. */
bool course_ends_at_gate(const Reservations *reservations, const Ticket *ticket);

/* Whether anybody waits for a gate in a narrow part of it. */
bool course_meets_waiters(const Reservations *reservations, const Ticket *ticket);

/* The first point in a gap from `next` on, or -1. */
int32_t course_next_gap(const Course *course);

/* Moves `next` on. Returns how far the agent is from that point. */
float course_advance(Course *course, Vec2 position);

#endif
