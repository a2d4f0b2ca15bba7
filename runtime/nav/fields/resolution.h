/* How coarse a field's cells are, as a multiple of the level's finest. Fields share an allowance of cells, so that
 * their memory and the time to solve them hardly grow with the number of goals. */
#ifndef THRONG_FIELDS_RESOLUTION_H
#define THRONG_FIELDS_RESOLUTION_H

#include "nav/eikonal/solution.h"

enum { GRAINS = 8, CELL_ALLOWANCE = 12000000 };

/* What a field takes at each grain, as so many cells, on that version of the level. */
typedef struct GrainSizes {
    uint64_t version;
    float cells[GRAINS];
    float wall_metres, narrow_metres[GRAINS]; /* the second are along gaps that need spots */
} GrainSizes;

/* What the fields that are held ask for. */
typedef struct Demand {
    int32_t allowance;
    int32_t fields, waiting; /* the second have nothing to go by */
    int32_t drafts;
    int64_t holders;
    GrainSizes *sizes;
} Demand;

/* For a field that is to last. */
int32_t grain_to_keep(const Level *level, Demand *demand, const Question *question, int32_t holders);

/* For a first solution that gets people moving. It is 1 when the wait for fine ones is short. */
int32_t grain_to_draft(const Level *level, Demand *demand);

#endif
