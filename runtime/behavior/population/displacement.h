/* Putting agents somewhere else at once: by a teleport, or because a wall has appeared where they stand. */
#ifndef THRONG_POPULATION_DISPLACEMENT_H
#define THRONG_POPULATION_DISPLACEMENT_H

#include "crowd/store/crowd.h"

/* The point must be clear of walls. */
void agent_teleport(Crowd *crowd, int32_t slot, Vec2 to);
/* If the agent is in a wall. */
void agent_put_beside_walls(Crowd *crowd, int32_t slot);
/* For when walls have appeared in the box. */
void agents_clear_walls(Crowd *crowd, Box box);

#endif
