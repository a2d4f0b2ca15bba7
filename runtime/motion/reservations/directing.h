/* The velocities of those whom a ticket directs. */
#ifndef THRONG_RESERVATIONS_DIRECTING_H
#define THRONG_RESERVATIONS_DIRECTING_H

#include "motion/reservations/reservation_state.h"

/* Those who wait stand, and those who step out or go home walk their courses. Of two who wedge each other at a mouth or
 * a junction, the one who is behind backs off. */
void tickets_direct(Reservations *reservations);

#endif
