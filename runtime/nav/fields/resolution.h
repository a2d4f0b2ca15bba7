/* Which goals get a whole field, and how coarse its cells are, as a multiple of the level's finest. Whole fields share
 * an allowance of cells, so that their memory and the time to solve them do not grow with the number of goals. */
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
    int32_t fields;
    int64_t users;
    ResolutionSizes *sizes;
    bool at_once; /* for a scene's first tick, in which nobody waits for them */
} FieldDemand;

/* Whether a table will not do, however much a whole field costs. */
bool resolution_needs_field(int32_t users, bool must);

typedef enum FieldUse {
    USE_UNTRIED, /* if its goal is a point, it may well be given up as soon as its users are there */
    USE_LASTING,
    USE_WHOLE_ONLY
} FieldUse;

/* 0 when the goal is better served by a table. */
int32_t resolution_for(const Level *level, const FieldDemand *demand, const FieldSpec *spec, int32_t users,
                       FieldUse use);
/* For a field that will be out of date within a second or two. */
int32_t resolution_for_brief_use(const Level *level, const FieldDemand *demand, int32_t users);

#endif
