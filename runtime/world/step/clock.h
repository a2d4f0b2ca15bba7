/* The world's clock: the time that has elapsed, the state of the current tick, and what recent ticks have cost. */
#ifndef THRONG_STEP_CLOCK_H
#define THRONG_STEP_CLOCK_H

#include "throng.h"
#include "world/debug/tick_passes.h"

typedef struct WorldClock {
    double fraction; /* of a tick, elapsed and not yet due */
    bool running;    /* the host has used throng_world_elapse */
    bool pipelined;  /* the last tick was begun on the workers */
    bool in_flight;
    bool fields_lag;    /* in this tick, some field does not yet match the level */
    bool lacked_memory; /* an allocation has failed, and the host has not been told yet */
    int32_t field_tasks, route_tasks, renewal_tasks;
    size_t mesh_bytes;
    int32_t fields, fields_pending, routes_pending; /* as of the last finished tick */
    double pass_ms[PASS_COUNT];                     /* of the current tick */
    double smooth_ms[PASS_COUNT];                   /* of finished ticks */
    double avoid_share;                             /* of the time that avoiding and moving take together */
    double physics_share;                           /* theirs, of the time that they and the background take */
} WorldClock;

/* Adds real time, and returns how many ticks are now due. */
int32_t clock_elapse(WorldClock *clock, double seconds);
/* Where drawing stands between the tick before last, 0, and the last, 1. */
float clock_alpha(const WorldClock *clock);
/* Smooths in the pass times of the tick that has just finished, and returns their sum. */
double clock_record_tick(WorldClock *clock, int64_t tick);

#endif
