/* The part of a world that overlays and inspection read. */
#ifndef THRONG_DEBUG_DEBUG_VIEW_H
#define THRONG_DEBUG_DEBUG_VIEW_H

#include "behavior/squads/squad.h"
#include "motion/following/following_pass.h"
#include "motion/steering/steering.h"

typedef struct DebugView {
    const Crowd *crowd;
    const Routes *routes;
    const Activities *activities;
    const Squads *squads;
    FollowingPass following; /* as the next tick would have these two */
    SteeringPass steering;
    ThrongSimd simd;
    double budget_ms; /* for one tick; 0 for none */
} DebugView;

#endif
