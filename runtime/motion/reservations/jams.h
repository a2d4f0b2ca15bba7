/* Finding jams, and keeping them for as long as people wait at them. */
#ifndef THRONG_RESERVATIONS_JAMS_H
#define THRONG_RESERVATIONS_JAMS_H

#include "motion/reservations/reservation_state.h"

/* Times a jam's width, that is narrow beside it. */
#define JAM_SLACK 1.2F

static inline bool could_lock(float width, float radius) { return width <= JAM_SLACK * LOCKING_WIDTH * radius; }

/* For a walker who has stalled in a gap. Returns whether others come against it, and then there is a jam there. */
bool jams_note(Reservations *reservations, int32_t slot);
/* Makes one there, or prolongs it. False if there is no room for another. */
bool jams_add(Reservations *reservations, const Gap *gap);
/* The jam at a point, or NULL. */
Jam *jam_at(const Reservations *reservations, Vec2 point);
/* For someone of that radius who waits at it. Those who are too small to lock in it do not count, or a square where a
 * cart once stalled would stay one way for as long as it is busy. */
void jam_prolong(const Reservations *reservations, Jam *jam, float radius);
void jams_expire(Reservations *reservations);

#endif
