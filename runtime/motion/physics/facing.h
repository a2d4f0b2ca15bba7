/* Chooses the way that each agent turns to face, under any model. Part of avoid_wide.c. */
#ifndef THRONG_PHYSICS_FACING_H
#define THRONG_PHYSICS_FACING_H

#include "base/simd/wide.h"
#include "crowd/columns/columns.h"
#include "crowd/defs/model.h"

static const float LEAN = 0.3F;           /* m/s in its preferred direction that add to a walker's velocity */
static const float NUDGE = 0.2F;          /* m/s: nobody turns for a slower shove, or step back to its spot */
static const float TURN_PER_METRE = 7.0F; /* rad: how soon one who is pushed along turns to walk that way */

/* Walkers face where they go, leaning toward their preferred velocity. Whoever is moved some other way turns to that
 * by the distance covered, so a jostle spins nobody, and nobody slides for more than a step. */
WIDE_INLINE void choose_facing(const Columns *c, int32_t block, Mask due, Wide steps)
{
    const Wide preferred_vx = wide_load(c->preferred_vx + block);
    const Wide preferred_vy = wide_load(c->preferred_vy + block);
    const Wide pace = wide_length(preferred_vx, preferred_vy);
    const Wide vx = wide_load(c->pose.vx + block);
    const Wide vy = wide_load(c->pose.vy + block);
    const Wide speed = wide_length(vx, vy);
    const Mask walks = wide_above(pace, wide_clamp(0.3F * wide_load(c->speed + block), WALKING_SPEED, NUDGE));
    const Mask gazes = wide_above(pace, wide(0)) & wide_below(pace, wide(WALKING_SPEED));
    const Mask onward = walks & wide_above(vx * preferred_vx + vy * preferred_vy, wide(0));
    const Mask pushed = ~onward & wide_above(speed, wide_only(~walks, wide(NUDGE))) &
                        wide_above(wide_load(c->response + block), wide(0));
    const Wide lean = wide_only(~pushed, LEAN / wide_max(pace, wide(1e-9F)));
    const Wide angle = wide_angle(preferred_vx * lean + wide_only(onward | pushed, vx),
                                  preferred_vy * lean + wide_only(onward | pushed, vy));
    const Wide facing = wide_load(c->facing + block);
    const Wide most = speed * steps * (TURN_PER_METRE * STEER_TICKS * TICK_SECONDS);
    const Wide turned = wide_wrap_angle(facing + wide_min(wide_max(wide_wrap_angle(angle - facing), -most), most));
    wide_store_only(due & (pushed | walks | gazes), c->facing + block, wide_pick(pushed, turned, angle));
}

#endif
