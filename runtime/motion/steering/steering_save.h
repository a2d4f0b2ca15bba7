/* Steering's part of a snapshot's cache. */
#ifndef THRONG_STEERING_STEERING_SAVE_H
#define THRONG_STEERING_STEERING_SAVE_H

#include "base/archive/archive.h"
#include "motion/steering/steering.h"

void steering_state_archive(Archive *archive, SteeringState *state, const Crowd *crowd, Fields *fields);

#endif
