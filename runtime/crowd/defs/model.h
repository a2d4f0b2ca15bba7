/* The figures of the walking model that several passes share; physics/avoid_wide.c has those of avoidance. */
#ifndef THRONG_DEFS_MODEL_H
#define THRONG_DEFS_MODEL_H

#include "base/core/maths.h"

/* They were tuned together, so change one only with `make trials` and `make validate`. */

enum {
    /* Ticks in a steering step, which is the time between two searches for contacts and the unit of stalls. */
    STEER_TICKS = 3,
    STALL_NOTICED = 5, /* steering steps after which a plain walker gets a closer look */
    STALL_BLOCKED = 30 /* steering steps without headway that make an agent blocked */
};

static const float RESPONSE = 3.0F;        /* 1/s: the default acceleration, per unit of speed */
static const float SKIN = 0.04F;           /* m: contacts act this much before bodies touch */
static const float STIFFNESS = 0.27F;      /* share of an overlap that one tick removes; stiffer makes a jam tremble */
static const float VISCOSITY = 1.25F;      /* damps bodies that close on each other */
static const float STANDING_MASS = 0.385F; /* against 1 for a walker */
static const float SEATED_MASS = 50.0F;
static const float ASIDE_MASS = 8.0F; /* of someone who steps aside or back, and must not be swept along */

static const float WALL_ROOM = 0.3F;      /* m that a walker likes between its body and a wall */
static const float WALL_SHYNESS = 0.127F; /* of its pace: the veer from one that it touches */
static const float VEER_KEPT = 0.2F;      /* share of a veer that stays at the next look */

#define BODY_MASS 1e6F
/* Marks someone without contacts. It is too slight to push anyone, and unlike 0 it can be divided by. */
#define NO_CONTACT_MASS 1e-15F

/* m: the most that the `clearance` column holds, and so how far from a new wall anyone needs to hear of it. */
#define CLEARANCE_CAP 8.0F

/* m/s: a standing agent prefers this speed toward what it looks at, which turns it without moving it. */
#define GAZE_SPEED 1e-4F
/* m/s: a lower preferred speed means standing. */
#define WALKING_SPEED 0.01F

/* m/s: someone standing resists a slower shove, so that a crowd comes wholly to rest. */
#define REST_SPEED 0.06F

/* Nobody is shoved faster than this many times their own speed, or than SHOVE_FLOOR m/s if that is more. */
#define SHOVE_LIMIT 1.3F
#define SHOVE_FLOOR 0.8F

/* The farthest, in metres, that someone of that speed can be from where the last sort saw them. */
static inline float travel_between_sorts(float speed)
{
    return max_float(SHOVE_LIMIT * speed, SHOVE_FLOOR) * (STEER_TICKS * TICK_SECONDS);
}

#endif
