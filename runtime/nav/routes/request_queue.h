/* The inside of Routes. */
#ifndef THRONG_ROUTES_REQUEST_QUEUE_H
#define THRONG_ROUTES_REQUEST_QUEUE_H

#include "nav/routes/planner.h"

/* Two queues serve the simulation. Queries have a planner too, so that they touch nothing of the simulation's. */
enum { QUEUE_HEROES, QUEUE_OTHERS, SIMULATION_QUEUES, QUEUE_QUERIES = SIMULATION_QUEUES, QUEUE_COUNT };
enum { NO_ROUTE = -1, JOINABLE_ROUTES = 32 };

typedef struct Route {
    PlannerJob job;
    MaskKeys keys;
    ARRAY(CostDisc) discs;
    ARRAY(CorridorStation) stations; /* the arrays stay with the slot for its next route */
    uint64_t changes_seen;
    RouteState state;
    int32_t queue;
    RouteId previous, next; /* in its queue while it is pending; `next` also links the free slots */
} Route;

/* Waits for publish. An unreachable one has no stations. */
typedef struct RouteResult {
    RouteId route; /* NONE once it has been released */
    int32_t first_station, station_count;
    uint64_t changes_seen;
    bool joinable; /* it is shared, and was found by a search */
} RouteResult;

typedef struct RequestQueue {
    Memory memory; /* the C library's, since workers may not call the host's */
    Planner *planner;
    RouteId first, last;
    int64_t credit; /* work that it may still do; what one tick overdraws, the next repays */
    RouteId served; /* by the planner, unless that is idle */
    ARRAY(RouteResult) results;
    ARRAY(CorridorStation) stations;
    size_t published_bytes;
} RequestQueue;

typedef struct Routes {
    Memory *memory;
    const Level *level;
    ARRAY(Route) slots;
    RouteId first_free;
    int32_t pending, pending_shared;   /* the second are among the first */
    RouteId joinable[JOINABLE_ROUTES]; /* the latest first; NO_ROUTE for one that has been released */
    RequestQueue queues[QUEUE_COUNT];
    int32_t tasks[SIMULATION_QUEUES], task_count;
} Routes;

#endif
