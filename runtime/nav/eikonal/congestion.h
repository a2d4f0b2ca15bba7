/* Where the crowd is dense and which way it goes, smoothed over some seconds, for crowd-aware fields. It is counted
 * in rounds, a strip of the level a tick. */
#ifndef THRONG_EIKONAL_CONGESTION_H
#define THRONG_EIKONAL_CONGESTION_H

#include "base/core/memory.h"
#include "level/shapes/geometry.h"
#include "nav/eikonal/flow_map.h"

typedef struct Traffic {
    float density; /* people a m² */
    Vec2 flux;     /* the same, times their velocity */
} Traffic;

/* In fixed point, so that the order of counting does not matter. */
typedef struct TrafficTally {
    int32_t people, x, y;
} TrafficTally;

/* All zeros is one that covers nothing. */
typedef struct Congestion {
    CellGrid grid;
    Traffic *traffic;            /* by cell */
    ARRAY(TrafficTally) tallies; /* of the strip */
    CellSpan strip;              /* its rows */
    int32_t next_row;            /* of the round */
    int32_t ticks;               /* since the round began */
    float blend;                 /* the share that this round has in the traffic */
    bool crowded;                /* anywhere in this round */
} Congestion;

/* Starts afresh unless it has that grid already. False when memory runs out. */
bool congestion_cover(Congestion *congestion, Memory *memory, CellGrid grid);
/* Only the grid and its traffic. Without memory the copy covers nothing. */
void congestion_copy(Congestion *copy, Memory *memory, const Congestion *congestion);
void congestion_free(Congestion *congestion, Memory *memory);

/* Everyone in the box that opening gives is to be counted before the strip is closed. False when memory runs out. */
bool congestion_open_strip(Congestion *congestion, Memory *memory, int32_t population, Box *out_box);
void congestion_count(Congestion *congestion, Vec2 point, Vec2 velocity);
/* Returns whether that has ended a round. */
bool congestion_close_strip(Congestion *congestion);

/* What the traffic costs those who follow a field, summed over the ground, in metres times m². */
typedef struct TrafficChange {
    float now, changed; /* the second is the sum of each cell's change since the field was solved */
} TrafficChange;

/* `before` is NULL for a field that knows of no traffic. */
TrafficChange congestion_change(const Congestion *congestion, const Congestion *before, const FlowMap *map,
                                const Vec2 *headings);

#define FREE_DENSITY 0.6F /* people a m² who hinder nobody */

static inline bool traffic_hinders(const Traffic *traffic) { return traffic->density > FREE_DENSITY; }

/* What the traffic adds to the cost of a metre along that unit vector. Only for traffic that hinders. */
float traffic_cost(const Traffic *traffic, Vec2 heading);

#endif
