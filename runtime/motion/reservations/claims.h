/* Who has a claim, and keeping each up with its agent. */
#ifndef THRONG_RESERVATIONS_CLAIMS_H
#define THRONG_RESERVATIONS_CLAIMS_H

#include "motion/following/following_pass.h"
#include "motion/reservations/reservation_state.h"

/* Whether the agent can take turns at all: it is in the columns, solid, and walks by orders. */
bool claim_is_possible(const Crowd *crowd, int32_t slot);

/* The agent's claim, which is made if it has none, or NULL without memory. It may move the others. The claim is traced
 * again if it had not reckoned with someone of that radius, or looked so far. */
Claim *claim_open(Reservations *reservations, int32_t slot, float other_radius, float look);

/* Begins a wait, at the back of the waiting list. */
void claim_wait(const Reservations *reservations, Claim *claim);

/* Moves each claim along its course, traces those that are out of date, and closes those that are over. */
void claims_update(Reservations *reservations, const FollowingPass *pass);

/* Whether the step has any work to spare for another trace or search. */
static inline bool reservations_may_work(const Reservations *reservations)
{
    enum { WORK_PER_STEP = 4000 };
    return reservations->work < WORK_PER_STEP;
}

#endif
