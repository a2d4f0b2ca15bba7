/* The checks with which a call of throng.h begins. */
#ifndef THRONG_API_CHECKS_H
#define THRONG_API_CHECKS_H

#include "base/platform/float_mode.h"
#include "world/step/tick.h"

/* Refuses a world that has no scene yet. For calls that may run beside a tick in flight. */
ThrongStatus world_peek(ThrongWorld *world);
/* The same, and finishes any tick in flight. */
ThrongStatus world_enter(ThrongWorld *world);
/* The same, and finds a living agent. */
ThrongStatus world_enter_agent(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot);
/* The same, and refuses a body. */
ThrongStatus world_enter_walker(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot);

/* Refuses a NULL argument. */
#define NEED(world, pointer)                                                                                           \
    TRY((pointer) ? THRONG_OK : FAIL(&(world)->error, THRONG_ERROR_INVALID, "%s: must not be NULL", #pointer))

#endif
