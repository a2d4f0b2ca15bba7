/* Turns at narrow places: passages, their junctions and dead ends, and doors. All of this runs on the calling thread.
 *
 * There is no map of them. Whoever walks into a gap where two cannot pass gets a ticket, and so do those at the mouths
 * of its way. Each traces its course as far as the next passing place, and is given all of it or none. */
#ifndef THRONG_RESERVATIONS_RESERVATIONS_H
#define THRONG_RESERVATIONS_RESERVATIONS_H

#include "motion/following/following_pass.h"
#include "motion/reservations/reservation_state.h"

void reservations_free(Reservations *reservations);

/* Acts on RESULT_IN_GAP. Without memory it does nothing, and the agent will notice the gap again. */
void reservations_enter(Reservations *reservations, int32_t slot);

/* At the end of a steering step: decides who goes, who waits and who steps out. */
void reservations_step(Reservations *reservations, const FollowingPass *pass);

#endif
