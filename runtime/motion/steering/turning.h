/* Those who have a turn rate, such as carts: they move only along their heading, and turn no faster than that. */
#ifndef THRONG_STEERING_TURNING_H
#define THRONG_STEERING_TURNING_H

#include "crowd/store/crowd.h"

/* Straight after the row has moved, this replaces the poses that it has given them. */
void turn_row(const Crowd *crowd, int32_t row);

#endif
