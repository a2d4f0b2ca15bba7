/* The catalogues of names, lists of names and targets, and how a place is saved. */
#ifndef THRONG_DEFS_DEFS_SAVE_H
#define THRONG_DEFS_DEFS_SAVE_H

#include "base/archive/archive.h"
#include "crowd/defs/targets.h"

#define MOST_METRES 2e7 /* from the level's centre */
#define MOST_SPEED 1e9  /* m/s; a body goes as fast as the game moves it */

/* For a table of Saved. */
#define SAVED_POINT(Type, member) SAVED_IN(Type, member, -MOST_METRES, MOST_METRES)
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SAVED_PLACE(Type, member)                                                                                      \
    SAVED_IN(Type, member.type, 0, LAST_PLACE_TYPE), SAVED_POINT(Type, member.point),                                  \
        SAVED_REFERENCE(Type, member.region, CATALOG_REGIONS), SAVED_REFERENCE(Type, member.name, CATALOG_NAMES),      \
        SAVED(Type, member.agent), SAVED_REFERENCE(Type, member.exits, CATALOG_LISTS)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Refuses one that lacks what its type needs. */
bool place_check(Archive *archive, const Place *place);
/* For whoever owns a loaded place, even after a failure. */
static inline void place_retain(const Place *place)
{
    if (place->region) region_retain(place->region);
}

/* Catalogues. */
void names_archive(Archive *archive, Names *names);
void lists_archive(Archive *archive, Names *names);
void targets_archive(Archive *archive, Targets *targets);

#endif
