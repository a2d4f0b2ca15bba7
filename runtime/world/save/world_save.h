/* The world's own part of a snapshot. crowd/crowd_save.h has the rules. */
#ifndef THRONG_SAVE_WORLD_SAVE_H
#define THRONG_SAVE_WORLD_SAVE_H

#include "base/archive/archive.h"

/* Events and notices that the host has yet to take, and who is in which area. */
void events_archive(Archive *archive, ThrongWorld *world);

#endif
