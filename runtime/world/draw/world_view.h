/* The part of a world that drawing and recording read. */
#ifndef THRONG_DRAW_WORLD_VIEW_H
#define THRONG_DRAW_WORLD_VIEW_H

#include "behavior/activities/activity.h"

typedef struct WorldView {
    const Crowd *crowd; /* with its level, its things and its units */
    const Activities *activities;
    const Names *names;
    ThrongSimd simd;
    uint32_t level_version;
    Pool *pool;
} WorldView;

#endif
