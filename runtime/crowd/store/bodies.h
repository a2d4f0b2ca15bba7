/* Bodies: agents that only the game moves. */
#ifndef THRONG_STORE_BODIES_H
#define THRONG_STORE_BODIES_H

#include "crowd/store/crowd.h"

/* The columns hold floats, but a game must read back the very numbers that it gave. Reading leaves `xy` alone if the
 * body has been moved in some other way since. */
void body_set_exact_position(Crowd *crowd, int32_t slot, double x, double y);
void body_read_exact_position(const Crowd *crowd, int32_t slot, double *xy);

/* Where the body ends up if it slides by that much. */
Vec2 body_slide(const Crowd *crowd, int32_t slot, Vec2 step);

/* Before a tick: works out each body's velocity from how the game has moved it, so that others can anticipate it. */
void bodies_measure_velocities(Crowd *crowd);

#endif
