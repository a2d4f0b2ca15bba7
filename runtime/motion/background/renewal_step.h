/* A renewal, one stroller at a time: for those whom the kernel cannot serve from a field and the listed walls. */
#ifndef THRONG_BACKGROUND_RENEWAL_STEP_H
#define THRONG_BACKGROUND_RENEWAL_STEP_H

#include "motion/following/following_pass.h"

typedef struct Renewal {
    Stroller *stroller;
    Vec2 position, velocity;
    float seconds; /* that the new segment lasts */
    float room;    /* m that it can go in any direction, at least */
} Renewal;

/* Asks the agent's record what it wants. If the aim is plain, the stroller follows its field from now on. */
Aim stroll_consult(const FollowingPass *pass, const Renewal *renewal);

/* Its velocity until the next renewal, for a way that may bend or end within the segment: walks it in short steps, as
 * far as a straight line can follow. */
Vec2 stroll_trace(const FollowingPass *pass, const Renewal *renewal, Vec2 wish);

/* Puts off its next review for as long as it will surely go on as it does. */
void stroll_hold_course(const Crowd *crowd, const Renewal *renewal, Vec2 wish, Vec2 velocity);

bool stroll_has_limits(const Crowd *crowd, const Stroller *stroller);
/* To a wall or to barred ground, and at most WIDEST_STREET. */
float stroll_distance_to_side(const Crowd *crowd, const Stroller *stroller, Vec2 from, Vec2 side);

#endif
