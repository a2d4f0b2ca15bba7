/* What fields_save.c leaves for fields_rebuild.c, which runs only once the whole snapshot has been checked. */
#ifndef THRONG_FIELDS_SAVED_FIELDS_H
#define THRONG_FIELDS_SAVED_FIELDS_H

#include "nav/fields/field_tables_save.h"

typedef struct SavedRaster {
    float radius;
    int32_t coarseness;
    uint64_t passes;
    bool begun, prepared, drawn; /* for the settled level */
    Work spent;
} SavedRaster;

typedef struct SavedJob {
    FieldJobStage stage;
    FieldId field;
    int32_t coarseness;
    bool by_traffic;
    Work work_done, spent;
} SavedJob;

typedef struct SavedCutNodes {
    const void *bits;
    size_t size;
} SavedCutNodes;

typedef struct SavedFields {
    SavedCutNodes *cut_nodes; /* by field */
    SavedRaster *rasters;
    int32_t raster_count;
    SavedJob jobs[FIELD_JOBS];
    SavedTiles tiles;
} SavedFields;

static inline size_t cut_nodes_size(const FieldSolution *solution)
{
    return (size_t)passages_node_count(solution->passages) / 8 + 1;
}

/* The bounds have changed since the jobs began, so the next plan ends them. */
static inline bool jobs_are_void(const Level *level) { return level->settled_version < level->bounds_version; }

#endif
