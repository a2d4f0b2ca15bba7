/* In the background a group's companions take their segments from their leader's, so that the group needs no steps of
 * its own while it walks. Whatever wakes a companion ends that, and leaves it to its order. */
#ifndef THRONG_BACKGROUND_COMPANIONS_H
#define THRONG_BACKGROUND_COMPANIONS_H

#include "crowd/store/crowd.h"

/* Both are in the background. `place` is from the leader: metres to the right in x, and behind in y. Unless this is
 * called again within that many ticks, the companion's renewal reports RESULT_WAKE, as it does if it cannot keep up. */
void companion_attach(Crowd *crowd, int32_t slot, int32_t leader, Vec2 place, int32_t ticks);
/* For an agent of any tier. */
void companion_detach(Crowd *crowd, int32_t slot);

/* False if it has lost its leader. */
bool companion_velocity(const Crowd *crowd, const BackgroundAgent *companion, Vec2 position, Vec2 *out_velocity);

#endif
