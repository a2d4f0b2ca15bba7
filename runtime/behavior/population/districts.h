/* A district is a named part of the level that loads and unloads, with its agents and its spawners. */
#ifndef THRONG_POPULATION_DISTRICTS_H
#define THRONG_POPULATION_DISTRICTS_H

#include "behavior/population/population.h"

/* Loads and unloads those whose distance a focus has crossed. Before the spawners run. */
void districts_review(Population *population);
/* At the host's call. Where the foci are now then counts as no crossing. */
void district_load(Population *population, const Thing *thing, bool loaded);

#endif
