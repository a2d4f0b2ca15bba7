/* The part of read.h that is about steering. */
#ifndef THRONG_SCENE_READ_STEERING_H
#define THRONG_SCENE_READ_STEERING_H

#include "crowd/defs/traits.h"

/* Reads `steering`, `mass` and `max_force`. The caller releases the traits, even on failure. */
ThrongStatus read_steering_traits(ThrongWorld *world, const ThrongTraitsDef *def, Traits *traits);

#endif
