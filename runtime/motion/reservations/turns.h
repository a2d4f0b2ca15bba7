/* Deciding which courses are held. */
#ifndef THRONG_RESERVATIONS_TURNS_H
#define THRONG_RESERVATIONS_TURNS_H

#include "motion/reservations/reservation_state.h"

/* Goes through the tickets by precedence, has each hold or wait, and lays out the marks. False when memory runs out. */
bool turns_deal(Reservations *reservations);

/* Adds the marks of what is left of its course. */
void turns_mark(Reservations *reservations, const Ticket *ticket, MarkType type);

#endif
