/* Putting agents somewhere else at once: by a teleport, or because a wall has appeared where they stand. Each lands
 * clear of others if there is room nearby, and never beyond a wall. */
#ifndef THRONG_POPULATION_DISPLACEMENT_H
#define THRONG_POPULATION_DISPLACEMENT_H

#include "crowd/store/crowd.h"

/* The point must be clear of walls. */
void agent_teleport(Crowd *crowd, int32_t slot, Vec2 to);
/* For one who may be in a wall because it has grown, or has landed. */
void agent_put_beside_walls(Crowd *crowd, int32_t slot);
/* For when walls have appeared in the box since level_change_count was `changes`. */
void agents_clear_walls(Crowd *crowd, Box box, uint64_t changes);

#endif
