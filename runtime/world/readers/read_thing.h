/* Checks the def of an obstacle, area, goal, kind, spawner, path or district, and makes a Thing of it. */
#ifndef THRONG_READERS_READ_THING_H
#define THRONG_READERS_READ_THING_H

#include "world/readers/reader.h"

/* The name that item `index` of an array of defs gives, which may be NULL. */
ThrongStatus thing_read_name(const Reader *reader, ThrongThing type, const void *defs, int32_t index,
                             const char **out_text);

/* Checks item `index`, and makes a thing that is not yet part of the world. */
ThrongStatus thing_read(const Reader *reader, ThrongThing type, const void *defs, int32_t index, Thing **out_thing);

/* Leaves the level alone. NULL is fine. */
void thing_free(Thing *thing, Memory *memory);

/* Where its real region lies on that surface. The floors may be NULL. */
ThrongStatus thing_fit_region(const Floors *floors, int32_t surface, const Thing *thing, Error *error,
                              Region **out_region);
/* Takes over the reference to such a region. */
void thing_set_region(Thing *thing, Region *region);
/* Moves its queue and its spots to a floor that has that shift. */
void thing_set_shift(Thing *thing, Vec2 shift);

#endif
