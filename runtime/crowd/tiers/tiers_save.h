/* The tiers' part of a snapshot. */
#ifndef THRONG_TIERS_TIERS_SAVE_H
#define THRONG_TIERS_TIERS_SAVE_H

#include "base/archive/archive.h"
#include "crowd/store/crowd.h"

/* Also sees that everybody is in some store, and sets their lanes' pace. */
void tiers_archive(Archive *archive, Crowd *crowd);

#endif
