/* The passes that shape an agent's velocity. */
#ifndef THRONG_STEERING_STEERING_H
#define THRONG_STEERING_STEERING_H

#include "crowd/store/crowd.h"

/* Before a tick's fields are planned: notes which behaviours are in use, and holds the fields that they follow. */
void steering_admit(Crowd *crowd);

static inline bool steering_is_used(const Crowd *crowd) { return crowd->steering.uses || crowd->steering.pushed; }

/* Mixes the behaviours of those who have any into their wish. */
WIDE_DECLARE(RowPass, steer_row);

/* Bends each wish around the neighbours, into the wanted velocity. */
WIDE_DECLARE(RowPass, avoid_row);

/* avoid_row leaves the wish unbent for those of any other model. These follow it, and bend their own. */
WIDE_DECLARE(RowPass, orca_row);
WIDE_DECLARE(RowPass, social_force_row);

/* After avoidance has turned everybody the way they go: turns those with `face` toward its target. */
RowPass face_row;

#endif
