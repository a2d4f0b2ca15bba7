/* The passes that shape an agent's velocity. */
#ifndef THRONG_STEERING_STEERING_H
#define THRONG_STEERING_STEERING_H

#include "crowd/crowd.h"

/* Adds separation, alignment and cohesion to the wish of those who have any. */
WIDE_DECLARE(RowPass, flock_row);

/* Bends each wish around the neighbours, into the wanted velocity. */
WIDE_DECLARE(RowPass, avoid_row);

/* avoid_row leaves the wish unbent for those of any other model. These follow it, and bend their own. */
WIDE_DECLARE(RowPass, orca_row);
WIDE_DECLARE(RowPass, social_force_row);

#endif
