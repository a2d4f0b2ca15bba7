/* How coarse a field's cells are, as a multiple of the level's finest. Fields share an allowance of cells, so that
 * their memory and the time to solve them hardly grow with the number of goals. */
#ifndef THRONG_FIELDS_RESOLUTION_H
#define THRONG_FIELDS_RESOLUTION_H

#include "nav/eikonal/solution.h"

enum { RESOLUTIONS = 8, CELL_ALLOWANCE = 12000000 };

/* What a field takes at each resolution, as so many cells, on that version of the level. */
typedef struct ResolutionSizes {
    uint64_t version;
    float cells[RESOLUTIONS];
    float wall_metres, narrow_metres[RESOLUTIONS]; /* the narrow ones are along gaps that need waypoints */
} ResolutionSizes;

/* What the fields that are held ask for. */
typedef struct FieldDemand {
    int32_t allowance;
    int32_t fields, waiting; /* the waiting ones have no usable solution */
    int32_t drafts;
    int64_t users;
    ResolutionSizes *sizes;
} FieldDemand;

/* For a field that is to last. */
int32_t resolution_for_final(const Level *level, FieldDemand *demand, const FieldSpec *spec, int32_t users);

/* For a first solution that gets people moving. It is 1 when the wait for fine ones is short. */
int32_t resolution_for_draft(const Level *level, FieldDemand *demand);

#endif
