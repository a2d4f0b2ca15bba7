/* The inside of Routes. */
#ifndef THRONG_ROUTES_REQUEST_QUEUE_H
#define THRONG_ROUTES_REQUEST_QUEUE_H

#include "nav/routes/planner.h"

/* Two queues serve the simulation. Queries have a planner too, so that they touch nothing of the simulation's. */
enum { DESK_HEROES, DESK_OTHERS, QUEUE_COUNT, DESK_QUERIES = QUEUE_COUNT, DESK_COUNT };
enum { NONE = -1 };

typedef struct Route {
    Job job;
    MaskKeys keys;
    ARRAY(Station) stations; /* both arrays stay with the slot for its next route */
    uint64_t changes_seen;
    RouteState state;
    int32_t desk;
    RouteId previous, next; /* in its queue while it is pending; `next` also links the free slots */
} Route;

/* Waits for publish. An unreachable one has no stations. */
typedef struct Answer {
    RouteId route; /* NONE once it has been released */
    int32_t first_station, station_count;
    uint64_t changes_seen;
} Answer;

typedef struct Desk {
    Memory memory; /* Recast's allocator, since workers may not call the host's */
    Planner *planner;
    RouteId first, last;
    int64_t credit; /* work that it may still do; what one tick overdraws, the next repays */
    RouteId served; /* by the planner, unless that is idle */
    ARRAY(Answer) answers;
    ARRAY(Station) stations;
    size_t published_bytes;
} Desk;

struct Routes {
    Memory *memory;
    const Level *level;
    ARRAY(Route) slots;
    RouteId first_free;
    int32_t pending;
    Desk desks[DESK_COUNT];
    int32_t tasks[QUEUE_COUNT], task_count;
};

#endif
