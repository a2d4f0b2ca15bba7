/* level_set_bounds in two steps, for a change to the level that must happen whole or not at all. */
#ifndef THRONG_WALLS_RESIZING_H
#define THRONG_WALLS_RESIZING_H

#include "level/walls/level.h"

/* The edge and the empty indexes for other bounds. */
typedef struct Resizing Resizing;

/* With room for all that the cost counts. NULL if memory runs out. */
Resizing *resizing_create(Level *level, const IndexCost *index_cost);
/* Cannot fail. It is still to be destroyed. */
void resizing_apply(Resizing *resizing, Level *level);
/* It may be NULL. */
void resizing_destroy(Resizing *resizing, Memory *memory);

/* With index_cost_reserve, adding so many obstacles cannot fail. */
bool level_reserve_obstacles(Level *level, int32_t more);

#endif
