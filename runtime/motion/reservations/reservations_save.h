/* The reservations' part of a snapshot's state, after the agents. */
#ifndef THRONG_RESERVATIONS_RESERVATIONS_SAVE_H
#define THRONG_RESERVATIONS_RESERVATIONS_SAVE_H

#include "base/archive/archive.h"
#include "motion/reservations/reservation_state.h"

void reservations_archive(Archive *archive, Reservations *reservations);

#endif
