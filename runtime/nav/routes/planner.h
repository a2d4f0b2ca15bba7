/* Takes one request at a time from its two points to a taut way and a corridor, stopping whenever its work runs out.
 * Planners share nothing but the level, so each may run on a thread of its own. */
#ifndef THRONG_ROUTES_PLANNER_H
#define THRONG_ROUTES_PLANNER_H

#include "nav/graph/search.h"
#include "nav/routes/corridor_builder.h"
#include "nav/routes/nearest_place.h"
#include "nav/routes/string_pulling.h"

typedef struct PlannerJob {
    Terrain terrain; /* its mask and discs are borrowed until the job ends, and so is the region */
    Vec2 from, to;
    Region *region; /* in place of `to` */
    float within;
    float shared_width; /* as in RouteRequest */
    bool wants_corridor;
    bool nearest_only; /* as in RouteRequest */
} PlannerJob;

typedef enum PlannerStage {
    PLANNER_IDLE,
    PLANNER_START,
    PLANNER_SEARCH,
    PLANNER_NEAREST,
    PLANNER_TRACE,
    PLANNER_PULL,
    PLANNER_CORRIDOR,
    PLANNER_FOUND,
    PLANNER_UNREACHABLE,
    PLANNER_OUT_OF_MEMORY /* memory ran out */
} PlannerStage;

/* A part of an attempt during which the level did not change. */
typedef struct PlannerInterval {
    int64_t work; /* when it began */
    uint64_t version;
} PlannerInterval;

typedef struct Planner {
    TileCache cache;
    GoalTable table;
    PortalSearch search;
    StringPuller puller;     /* holds the way that was found */
    CorridorBuilder builder; /* and its corridor */
    /* Those two take the way from one crossing to the next. If it has any, these hold all of it. */
    Polyline whole_way;
    ARRAY(CorridorStation) whole_corridor;
    bool at_crossing; /* the part in hand ends at one */
    PlannerJob job;
    PlannerStage stage;
    Vec2 start, end; /* where the body can stand */
    NearestPlace nearest;
    WayCursor tracing;
    int32_t attempts;
    /* A snapshot replays the current attempt from these. */
    ARRAY(PlannerInterval) intervals;
    uint64_t stamps_before;
} Planner;

/* NULL when memory runs out. */
Planner *planner_create(Memory *memory);
void planner_destroy(Planner *planner);

void planner_begin(Planner *planner, const PlannerJob *job);
/* Works until the job ends, or planner_work has come to `until`. Returns whether it ended. */
bool planner_run(Planner *planner, int64_t until);

static inline int64_t planner_work(const Planner *planner) { return planner->cache.context.work; }

static inline Corridor planner_corridor(const Planner *planner)
{
    if (planner->whole_way.count > 0) return (Corridor){planner->whole_corridor.items, planner->whole_corridor.count};
    return (Corridor){planner->builder.stations.items, planner->builder.stations.count};
}

static inline const Polyline *planner_way(const Planner *planner)
{
    return planner->whole_way.count > 0 ? &planner->whole_way : &planner->puller.way;
}

#endif
