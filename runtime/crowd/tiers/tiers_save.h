/* The tiers' part of a snapshot. */
#ifndef THRONG_TIERS_TIERS_SAVE_H
#define THRONG_TIERS_TIERS_SAVE_H

#include "base/archive/archive.h"
#include "crowd/store/crowd.h"

/* The state. It comes after the agents and the flyers. */
void tiers_archive(Archive *archive, Crowd *crowd);
/* The cache, and what takes its place. */
void heroes_archive(Archive *archive, Crowd *crowd);
void heroes_list_anew(Archive *archive, Crowd *crowd);

#endif
