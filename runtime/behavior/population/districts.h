#ifndef THRONG_POPULATION_DISTRICTS_H
#define THRONG_POPULATION_DISTRICTS_H

#include "world/step/world.h"

/* Loads and unloads those whose distance a focus has crossed. Before the spawners run. */
void districts_review(ThrongWorld *world);

#endif
