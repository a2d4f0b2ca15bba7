/* Short searches round an agent, by the steps that its body can really take: for a place out of the way, and back. */
#ifndef THRONG_RESERVATIONS_REFUGE_H
#define THRONG_RESERVATIONS_REFUGE_H

#include "motion/reservations/reservation_state.h"

/* Whether somebody other than the ticket's agent stands at the point, or is stepping out to it. */
bool refuge_is_taken(const Reservations *reservations, const Ticket *ticket, Vec2 point);

/* Each replaces the ticket's course, or returns false and changes nothing. */

/* To the nearest place that nobody holds. It goes against those who hold the ground only if there is no other way. */
bool refuge_find(Reservations *reservations, Ticket *ticket);
bool refuge_find_way_home(Reservations *reservations, Ticket *ticket);

#endif
