/* What links cost to take, and the crossings that they and the seams give the level. */
#ifndef THRONG_FLOORS_LINK_WAYS_H
#define THRONG_FLOORS_LINK_WAYS_H

#include "crowd/floors/floors.h"
#include "level/walls/level.h"

#define WALKING_PACE_OF_WAYS 1.34F /* m/s, at which ways count a time as a length */
#define LIFT_STOP_SECONDS 5.0F     /* for its doors, and for people to get on and off */

/* Times the pace on the level, as seen from above. */
float flight_pace(const Link *link, bool forward);
/* Seconds from one stop to another. */
float ride_seconds(const Link *link, int32_t from, int32_t to);

/* Whether ways lead over that side of a seam, for those who hold `out_pass`. */
bool seam_is_open(const Floors *floors, const Seam *seam, uint8_t *out_pass);

/* After this succeeds, the next cannot fail until the level's crossings have changed. Both take NULL. */
bool floors_reserve_crossings(Floors *floors, Level *level);
void floors_set_crossings(Floors *floors, Level *level);

/* The same for one new link, no flight. It is added once its slot is listed. */
bool link_reserve_crossings(Floors *floors, const Link *link, Level *level);
void link_add_crossings(Floors *floors, const Link *link, Level *level);

#endif
