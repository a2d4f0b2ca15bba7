/* Takes one request at a time from its two points to a taut way and a corridor, stopping whenever its work runs out.
 * Planners share nothing but the level, so each may run on a thread of its own. */
#ifndef THRONG_ROUTES_PLANNER_H
#define THRONG_ROUTES_PLANNER_H

#include "nav/graph/search.h"
#include "nav/routes/corridor_builder.h"
#include "nav/routes/string_pulling.h"

typedef struct Job {
    Terrain terrain; /* its mask is borrowed until the job ends */
    Vec2 from, to;
    bool wants_corridor;
} Job;

typedef enum Stage {
    STAGE_IDLE,
    STAGE_START,
    STAGE_SEARCH,
    STAGE_TRACE,
    STAGE_SHORTEN,
    STAGE_SURVEY,
    STAGE_FOUND,
    STAGE_UNREACHABLE,
    STAGE_STARVED /* memory ran out */
} Stage;

/* A stretch of an attempt in which the level stood still. */
typedef struct Spell {
    int64_t work; /* when it began */
    uint64_t version;
} Spell;

typedef struct Planner {
    Atlas atlas;
    Search search;
    Shortener shortener; /* holds the way that was found */
    Surveyor surveyor;   /* and its corridor */
    Job job;
    Stage stage;
    Vec2 start, end; /* where the body can stand */
    const Gate *tracing;
    int32_t attempts;
    /* A snapshot replays the attempt in hand from these. */
    ARRAY(Spell) spells;
    uint64_t stamps_before;
} Planner;

/* NULL when memory runs out. */
Planner *planner_create(Memory *memory);
void planner_destroy(Planner *planner);

void planner_begin(Planner *planner, const Job *job);
/* Works until the job ends, or planner_work has come to `until`. Returns whether it ended. */
bool planner_run(Planner *planner, int64_t until);

static inline int64_t planner_work(const Planner *planner) { return planner->atlas.workshop.work; }

static inline Corridor planner_corridor(const Planner *planner)
{
    return (Corridor){planner->surveyor.stations.items, planner->surveyor.stations.count};
}

#endif
