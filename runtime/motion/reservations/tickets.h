/* Who has a ticket, and keeping each up with its agent. */
#ifndef THRONG_RESERVATIONS_TICKETS_H
#define THRONG_RESERVATIONS_TICKETS_H

#include "motion/following/following_pass.h"
#include "motion/reservations/reservation_state.h"

/* Whether the agent can take turns at all: it is in the columns, solid, and walks by orders. */
bool ticket_is_possible(const Crowd *crowd, int32_t slot);

/* The agent's ticket, which is made if it has none, or NULL without memory. It may move the others. The ticket is
 * traced again if it had not reckoned with someone of that radius, or looked so far. */
Ticket *ticket_open(Reservations *reservations, int32_t slot, float other_radius, float look);

/* Begins a wait, at the back of the waiting list. */
void ticket_wait(const Reservations *reservations, Ticket *ticket);

/* Moves each ticket along its course, traces those that are out of date, and closes those that are over. */
void tickets_update(Reservations *reservations, const FollowingPass *pass);

/* Whether the step has any work to spare for another trace or search. */
static inline bool reservations_may_work(const Reservations *reservations)
{
    enum { WORK_PER_STEP = 1500 };
    return reservations->work < WORK_PER_STEP;
}

#endif
