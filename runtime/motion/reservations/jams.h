/* Gaps that two could pass in, but where opposing crowds have locked. */
#ifndef THRONG_RESERVATIONS_JAMS_H
#define THRONG_RESERVATIONS_JAMS_H

#include "motion/reservations/reservation_state.h"

/* For a walker who has stalled in a gap. Returns whether others come against it, and then there is a jam there. */
bool jams_note(Reservations *reservations, int32_t slot);
/* The jam at a point, or NULL. */
Jam *jam_at(const Reservations *reservations, Vec2 point);
/* For as long as somebody waits at it. */
void jam_prolong(const Reservations *reservations, Jam *jam);
void jams_expire(Reservations *reservations);

#endif
