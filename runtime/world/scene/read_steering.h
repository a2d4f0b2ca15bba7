/* Checks a steering def, and builds the Steering that the passes read. */
#ifndef THRONG_SCENE_READ_STEERING_H
#define THRONG_SCENE_READ_STEERING_H

#include "world/scene/reader.h"

/* The caller releases the steering, even on failure. */
ThrongStatus read_steering(const Reader *reader, const ThrongSteeringDef *given, Steering **out_steering);

#endif
