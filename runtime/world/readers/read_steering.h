/* Checks a steering def, and builds the Steering that the passes read. */
#ifndef THRONG_READERS_READ_STEERING_H
#define THRONG_READERS_READ_STEERING_H

#include "world/readers/reader.h"

/* The caller releases the steering, even on failure. */
ThrongStatus read_steering(const Reader *reader, const ThrongSteeringDef *given, Steering **out_steering);

#endif
