/* Whether an agent is getting anywhere, and how it has left its way to let that happen, to itself or to another. */
#ifndef THRONG_STORE_PROGRESS_H
#define THRONG_STORE_PROGRESS_H

#include "nav/routes/route_types.h"

/* Snapshots hold these numbers, so add at the end. */
typedef enum Manoeuvre {
    MANOEUVRE_NONE,
    MANOEUVRE_STEP_ASIDE,  /* it goes to `aside`, and stands there */
    MANOEUVRE_STEP_BACK,   /* to its spot */
    MANOEUVRE_CHANGE_LANE, /* it walks on, along the line through `aside` */
    MANOEUVRE_GO_BY        /* it walks straight to `aside`, and takes up its way from there */
} Manoeuvre;

#define DETOUR_OVER 1e30F

/* All zeros is someone who is getting on. */
typedef struct Progress {
    Vec2 mark; /* where it last made progress */
    Vec2 aside;
    uint32_t until; /* the tick at which the manoeuvre ends */
    int32_t detour; /* a RouteId, counted from 1; 0 for none */
    RouteCursor cursor;
    float rejoins_at;      /* m before the detour's end; DETOUR_OVER once it is over */
    uint32_t planned_tick; /* when it last asked for one */
    uint16_t held_ticks;   /* since the mark */
    uint16_t queue_ticks;  /* since it, or anyone ahead in its queue, made prompt progress */
    uint8_t requests;      /* reviews in a row at which it has asked someone to make way */
    uint8_t manoeuvre;     /* Manoeuvre */
} Progress;

/* Whether the manoeuvre takes the place of what its order would have it do. */
static inline bool progress_leaves_order(const Progress *progress)
{
    return progress->manoeuvre == MANOEUVRE_STEP_ASIDE || progress->manoeuvre == MANOEUVRE_STEP_BACK;
}

static inline void progress_end_detour(Progress *progress) { progress->rejoins_at = DETOUR_OVER; }
static inline bool progress_detour_is_over(const Progress *progress)
{
    return progress->detour && progress->rejoins_at == DETOUR_OVER;
}

#endif
