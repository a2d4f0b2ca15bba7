/* Renewal of one agent at a time, for those whom the kernel cannot serve from a field and the wall cache. */
#ifndef THRONG_BACKGROUND_RENEWAL_STEP_H
#define THRONG_BACKGROUND_RENEWAL_STEP_H

#include "motion/following/following_pass.h"

typedef struct Renewal {
    BackgroundAgent *background_agent;
    Vec2 position, velocity;
    float seconds;   /* that the new segment lasts */
    float clearance; /* m that it can go in any direction, at least */
} Renewal;

/* Runs path following on the agent's record. If its field is enough, the kernel follows that from now on. */
Decision renewal_consult(const FollowingPass *pass, const Renewal *renewal);

/* Its velocity until the next renewal, for a way that may bend or end within the segment: walks it in short steps, as
 * far as a straight line can follow. */
Vec2 renewal_trace(const FollowingPass *pass, const Renewal *renewal, Vec2 preferred);

/* For a consultation that has found its way straight for so many metres. Returns whether that is long enough for it to
 * hold its course, and read its table no more meanwhile. */
bool renewal_go_straight(const Crowd *crowd, const Renewal *renewal, float metres);

/* Puts off its next review for as long as it will surely go on as it does. */
void renewal_hold_course(const Crowd *crowd, const Renewal *renewal, Vec2 preferred, Vec2 velocity);

bool renewal_avoids_areas(const Crowd *crowd, const BackgroundAgent *background_agent);
/* Metres to a wall or to an area that is barred to it, and at most WIDEST_STREET. */
float renewal_distance_to_side(const Crowd *crowd, const BackgroundAgent *background_agent, Vec2 from, Vec2 side);

#endif
