/* Finding jams, and keeping them for as long as people wait at them. */
#ifndef THRONG_RESERVATIONS_JAMS_H
#define THRONG_RESERVATIONS_JAMS_H

#include "motion/reservations/reservation_state.h"

/* For a walker who has stalled in a gap. Returns whether others come against it, and then there is a jam there. */
bool jams_note(Reservations *reservations, int32_t slot);
/* Makes one there, or prolongs it. False if there is no room for another. */
bool jams_add(Reservations *reservations, const Gap *gap);
/* The jam at a point, or NULL. */
Jam *jam_at(const Reservations *reservations, Vec2 point);
/* For as long as somebody waits at it. */
void jam_prolong(const Reservations *reservations, Jam *jam);
void jams_expire(Reservations *reservations);

#endif
