#pragma once

#include "ground.h"

/* Removes the patches of ground that are joined to nothing, and are no place to be: those too small to stand on, the
 * backs of ceilings, and the insides of solids. */
void drop_islands(Ground &ground, const Mesh &mesh, Budget &budget);
