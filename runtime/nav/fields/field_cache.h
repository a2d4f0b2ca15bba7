/* The inside of Fields: field_cache.c keeps the cache, schedule.c the order in which whole fields are solved, and
 * table_requests.c the tables. */
#ifndef THRONG_FIELDS_FIELD_CACHE_H
#define THRONG_FIELDS_FIELD_CACHE_H

#include "nav/eikonal/solver.h"
#include "nav/fields/field_tables.h"
#include "nav/fields/fields.h"
#include "nav/fields/pending_changes.h"
#include "nav/fields/resolution.h"
#include "nav/fields/saved_solutions.h"

enum { NO_FIELD = -1, FIELD_JOBS = 16, HINTS = 8192 };

enum { MOST_BORROWERS = 8192 }; /* who read tables in place of whole fields */

#define TABLE_AREA_CELL 0.25F /* m, to which tables sample areas */

/* A free slot has no goal. */
typedef struct Field {
    FieldSpec spec;
    uint64_t *keys; /* of the mask */
    uint64_t hash;  /* of the spec */
    FieldSolution solution;
    PendingChanges pending;
    int32_t users, watched;
    uint64_t released; /* when, in releases */
    uint64_t needed;   /* the version of the level that it has to be solved for again, or 0 */
    int64_t priority;  /* among those that do */
    bool maybe_stale;  /* taken from the cache after the level changed, so that its "unreachable" means nothing */
    bool behind_crowd; /* the traffic has been counted since it was solved */
    bool shaped_by_crowd;
    bool brief;          /* see fields_expect_brief_use */
    bool crowd_aware;    /* as its goal says, copied to save a cache miss on each tick */
    bool on_table;       /* its users read its table: it has no whole field, or one that is slow to come */
    int32_t coarseness;  /* that its whole field is to have, or 0 for none; as of this tick's plan */
    FieldTable *table;   /* NULL until somebody asks */
    uint64_t solved_for; /* the version of the level; with `traffic`, all that it takes to solve it again */
    Congestion traffic;  /* a copy, if it was shaped by the crowd */
    uint64_t saved_key;  /* of its solution, once a snapshot stands on that; else 0 */
} Field;

typedef enum FieldJobStage { JOB_NONE, JOB_PREPARING, JOB_RUNNING, JOB_DONE } FieldJobStage;

/* A slot for solving one field. There are as many at any thread count. */
typedef struct FieldJob {
    FieldJobStage stage;
    FieldId field;
    Raster *raster;

    Work work, work_done; /* left of this tick's, and spent on this job */
    FieldSolver solver;
} FieldJob;

struct Fields {
    Vec2 headings[UINT8_MAX + 1];
    Memory *memory;
    Level *level;
    ARRAY(Field) fields;
    ARRAY(FlowMap) maps;
    ARRAY(Raster *) rasters;
    FieldId hints[HINTS]; /* by hash: where such a field was last found */
    int32_t allowance;    /* of cells, for all that are held */
    ResolutionSizes sizes;
    uint64_t releases, trimmed_at;

    FieldJob jobs[FIELD_JOBS];
    FieldJob *running[FIELD_JOBS]; /* this tick's tasks */
    Work budget;                   /* a tick, until the backlog is cleared */
    Work backlog;                  /* of the whole fields that are waited for */
    FieldTables tables;
    bool last_was_urgent;
    bool any_is_brief;
    bool wants_reports, wants_traffic;
    Congestion congestion;
    CutNodeQueue cut_node_queue;
    SavedSolutions saved_solutions;
};

/* Avoided areas grow by up to a cell, which may close a way between them. Tables are finer, so they take over once a
 * user is found cut off. */
static inline bool field_may_miss_a_way(const Field *field)
{
    return field->solution.codes && field->solution.cut_by_areas && field->spec.mask.avoid_count > 0 &&
           field->solution.passages->grid.cell > TABLE_AREA_CELL;
}

/* Evicts idle fields that are over the cap, and the rasters that no field needs. */
void field_cache_trim(Fields *fields);
/* NULL when memory runs out. */
Raster *field_cache_raster(Fields *fields, float radius, int32_t coarseness, uint64_t passes);
/* Points the field's map at its solution, if its users read that. */
void field_cache_update_map(Fields *fields, FieldId id);
/* Gives the field the solver's solution, and the solver the field's old one to reuse. */
void field_cache_adopt(Fields *fields, FieldId id, FieldSolver *solver);

/* Takes the field's users to its table, or off it. */
void field_cache_set_on_table(Fields *fields, FieldId id, bool on_table);
void field_cache_drop_solution(Fields *fields, FieldId id);
/* Before a field's solution is replaced: keeps it if a snapshot stands on it, and may leave another in its place. */
void field_cache_retire_solution(Fields *keeper, Field *field);

/* Counts a new field into the backlog, and returns whether that is then too long to wait for. */
bool schedule_admit(Fields *fields);

void field_job_end(FieldJob *job, Memory *memory);

#endif
