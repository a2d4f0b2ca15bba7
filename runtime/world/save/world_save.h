/* The world's own part of a snapshot. crowd/crowd_save.h has the rules. */
#ifndef THRONG_SAVE_WORLD_SAVE_H
#define THRONG_SAVE_WORLD_SAVE_H

#include "base/archive/archive.h"

/* Catalogues. Both are saved as they were given, and read as a scene's are. */
void routines_archive(Archive *archive, ThrongWorld *world);
void steerings_archive(Archive *archive, ThrongWorld *world);

/* Kinds too. Loading holds each profile once, for its catalogue. */
void profiles_archive(Archive *archive, ThrongWorld *world);
void things_archive(Archive *archive, ThrongWorld *world);
/* Events and notices that the host has yet to take, and who is in which area. */
void events_archive(Archive *archive, ThrongWorld *world);

#endif
