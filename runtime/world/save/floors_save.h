/* Saves and loads floors and links, with the slots that they have and those who ride. */
#ifndef THRONG_SAVE_FLOORS_SAVE_H
#define THRONG_SAVE_FLOORS_SAVE_H

#include "base/archive/archive.h"
#include "crowd/store/crowd.h"

/* The state. Loading leaves their walls out of the level, whose bounds are `plane`. */
void floors_archive(Archive *archive, Crowd *crowd, Box plane);
/* The cache, which has the level: where their walls are in it. */
void floors_archive_handles(Archive *archive, Crowd *crowd);

#endif
