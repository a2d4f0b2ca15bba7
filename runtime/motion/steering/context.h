/* The context mixer, which chooses one direction out of a ring instead of adding forces up. */
#ifndef THRONG_STEERING_CONTEXT_H
#define THRONG_STEERING_CONTEXT_H

#include "motion/steering/steering.h"

/* Merges the outputs that have a gain into one. */
SteeringOutput context_choose(const SteeringPass *pass, const Mover *mover, SteeringMix *mix);

enum { CONTEXT_DIRECTIONS = 16 };

/* The ring that it chooses from, clockwise from +x and scaled to at most 1, for drawing. */
typedef struct ContextMap {
    float interest[CONTEXT_DIRECTIONS], danger[CONTEXT_DIRECTIONS];
} ContextMap;

ContextMap context_map(const SteeringPass *pass, const Mover *mover, SteeringMix *mix);

#endif
