/* Mixes one agent's behaviours into its preferred velocity. */
#ifndef THRONG_STEERING_MIX_H
#define THRONG_STEERING_MIX_H

#include "motion/steering/steering.h"

/* `out_mix` may be NULL. */
Vec2 steer_mix(const SteeringPass *pass, const Mover *mover, SteeringMix *out_mix);

#endif
