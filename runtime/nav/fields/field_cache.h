/* The inside of Fields: fields.c keeps the cache, and schedule.c the order in which it is solved. */
#ifndef THRONG_FIELDS_FIELD_CACHE_H
#define THRONG_FIELDS_FIELD_CACHE_H

#include "nav/eikonal/solver.h"
#include "nav/fields/pending_changes.h"
#include "nav/fields/resolution.h"

enum { NO_FIELD = -1, LANES = 16, HINTS = 8192 };

/* A free slot has no goal. */
typedef struct Field {
    Question question;
    uint64_t *keys; /* of the mask */
    uint64_t hash;  /* of the question */
    Solution solution;
    Doubts doubts;
    int32_t holders, watched;
    uint64_t released; /* when, in releases */
    uint64_t needed;   /* the version of the level that it has to be solved for again, or 0 */
    int64_t priority;  /* among those that do */
    bool doubted;      /* taken from the cache after the level changed, so that its "unreachable" means nothing */
    bool behind_crowd; /* the traffic has been counted since it was solved */
    bool shaped_by_crowd;
    bool crowd_aware;    /* as its goal says, to save a look at it on each tick */
    bool draft;          /* coarser than it is to stay */
    uint64_t solved_for; /* the version of the level; with `traffic`, all that it takes to solve it again */
    Congestion traffic;  /* a copy, if it was shaped by the crowd */
} Field;

typedef enum JobStage { JOB_NONE, JOB_PREPARING, JOB_RUNNING, JOB_DONE } JobStage;

/* One job at a time. There are as many lanes at any thread count. */
typedef struct Lane {
    JobStage stage;
    FieldId field;
    Raster *raster;
    bool draft;
    Work work, work_done; /* left of this tick's, and spent on this job */
    Solver solver;
} Lane;

struct Fields {
    Memory *memory;
    Level *level;
    ARRAY(Field) fields;
    ARRAY(FlowMap) maps;
    ARRAY(Raster *) rasters;
    FieldId hints[HINTS]; /* by hash: where such a field was last found */
    int32_t allowance;    /* of cells, for all that are held */
    GrainSizes sizes;
    uint64_t releases, trimmed_at;

    Lane lanes[LANES];
    Lane *running[LANES]; /* this tick's tasks */
    Work budget;          /* a tick, until the backlog is cleared */
    bool last_was_urgent;
    bool wants_sightings, wants_traffic;
    Congestion congestion;
    ShadowQueue shadow_queue;
};

/* Evicts idle fields that are over the cap, and the rasters that no field needs. */
void cache_trim(Fields *fields);
/* NULL when memory runs out. */
Raster *cache_raster(Fields *fields, float radius, int32_t coarseness);
/* Points the field's map at its solution. */
void cache_show(Fields *fields, FieldId id);
/* Gives the field the solver's solution, and the solver the field's old one to reuse. */
void cache_adopt(Fields *fields, FieldId id, Solver *solver);

void lane_end_job(Lane *lane, Memory *memory);

#endif
