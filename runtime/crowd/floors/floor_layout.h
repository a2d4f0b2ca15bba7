/* Works out the geometry of floors and links, and finds each a slot of the plane. */
#ifndef THRONG_FLOORS_FLOOR_LAYOUT_H
#define THRONG_FLOORS_FLOOR_LAYOUT_H

#include "crowd/floors/floors.h"

/* For Floors that have their defs alone. A surface that has a slot already keeps it if it still fits, so that nothing
 * on it moves. Floors that have a plane keep that too, or else get one with room for more links. A refusal begins with
 * the key, as in "links.lift.floors: ...". */
ThrongStatus floors_lay_out(Floors *floors, Error *error);

/* For one new link, no flight, among floors that are laid out. It fits if nothing else has to change for it. */
ThrongStatus link_lay_out(Floors *floors, Link *link, Error *error, bool *out_fits);
/* For one that fits. */
void link_list_slot(Floors *floors, const Link *link);

/* What its slot must hold: real, in whole metres. All of it that is not ground is wall. */
Box surface_room(const Floors *floors, int32_t surface);

#endif
