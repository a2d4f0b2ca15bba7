/* The gap between the walls on either side of a walker, and noticing one in which two cannot pass. */
#ifndef THRONG_FOLLOWING_GAPS_H
#define THRONG_FOLLOWING_GAPS_H

#include "crowd/store/crowd.h"

/* m that two need to spare, to pass each other between walls. */
#define PASSING_MARGIN 0.15F
/* Radii: two can pass in a gap this wide, and yet crowds that meet there may lock. */
#define LOCKING_WIDTH 7.5F

typedef struct Gap {
    Vec2 middle;
    Vec2 axis;   /* a unit vector through it, the way that the walker goes */
    float width; /* 0 on open ground */
} Gap;

static inline float width_to_pass(float radius, float other_radius)
{
    return 2 * (radius + other_radius) + PASSING_MARGIN;
}

/* Anything from `widest` up is open ground. `heading` is a unit vector. */
Gap gap_at(const Level *level, Vec2 point, Vec2 heading, float widest);

/* For some seconds, whether it stands still or is jostled to and fro. */
bool is_held_up(const Crowd *crowd, int32_t index);

/* The gap that a walker is in, or else the one just before it. */
Gap gap_ahead(const Crowd *crowd, int32_t index, float widest);

/* Whether a walker with no ticket needs one, or has stalled where crowds lock. It may raise its `clearance`. */
bool gap_is_noticed(const Crowd *crowd, int32_t index);
/* The same for many, most of whom are nowhere near a wall. It leaves those who do in the list, and counts them. */
int32_t gaps_notice(const Crowd *crowd, int32_t *indices, int32_t count);

#endif
