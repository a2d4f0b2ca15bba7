/* Reads floors, seams and links, into Floors that have yet to be laid out. */
#ifndef THRONG_READERS_READ_FLOORS_H
#define THRONG_READERS_READ_FLOORS_H

#include "world/readers/reader.h"

/* These three give NULL for a level that is flat. What the level has now keeps its slot, and its link its state. */

/* The scene's, and the links that calls have made. */
ThrongStatus floors_read_scene(const Reader *reader, const ThrongSceneDef *scene, Box bounds, Floors **out_floors);
/* The level's own, with that link added or changed, or without the one of that name. */
ThrongStatus floors_read_link(const Reader *reader, const ThrongLinkDef *def, Floors **out_floors);
ThrongStatus floors_read_without(const Reader *reader, const Name *link, Floors **out_floors);

/* Reads a link into the level's own floors, where it has yet to be laid out, or dropped. It gives NULL and does nothing
 * unless that is a new one and no flight, which would cut into the walls of its floors. */
ThrongStatus floors_read_new_link(const Reader *reader, const ThrongLinkDef *given, Link **out_link);

/* Whether they have the same defs. Both may be NULL. */
bool floors_are_alike(const Floors *a, const Floors *b);
uint64_t floors_hash(const Floors *floors);
/* Of what the scene says, whatever calls have done to the links since. */
uint64_t floors_declared_hash(const Floors *floors);

#endif
