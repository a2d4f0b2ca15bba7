/* Runs a tick, on the calling thread or beside it. */
#ifndef THRONG_STEP_TICK_H
#define THRONG_STEP_TICK_H

#include "world/step/world.h"

/* These two need a level, and no tick in flight. */
void tick_run(ThrongWorld *world);
/* Begins a tick, and leaves its middle in flight on the workers. */
void tick_launch(ThrongWorld *world);
/* Waits for the tick in flight, if there is one, and ends it. */
void tick_finish(ThrongWorld *world);

#endif
