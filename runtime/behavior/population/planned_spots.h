/* The spots that a batch is to be spawned on, and the gaps that they leave. */
#ifndef THRONG_POPULATION_PLANNED_SPOTS_H
#define THRONG_POPULATION_PLANNED_SPOTS_H

#include "base/core/maths.h"
#include "base/core/memory.h"

typedef struct PlannedSpot {
    Vec2 at;
    float radius;
    int32_t next; /* in its bucket: an index plus one */
} PlannedSpot;

typedef struct PlannedSpots {
    PlannedSpot *items;
    int32_t count;
    int32_t hashed;   /* so many are in their buckets. A large batch has an occupancy grid, and seldom asks */
    int32_t *buckets; /* by hashed cell */
    uint32_t bucket_mask;
    float cells_per_metre;
} PlannedSpots;

/* For `most` spots, whose gaps matter while their centres are within `reach`. False when memory runs out. */
bool planned_spots_open(PlannedSpots *spots, Memory *memory, int32_t most, float reach);
void planned_spots_close(PlannedSpots *spots, Memory *memory);
void planned_spots_clear(PlannedSpots *spots);
void planned_spots_add(PlannedSpots *spots, Vec2 at, float radius);

/* The least of `gap` and the gaps between that body and those in reach. */
float planned_spots_gap(PlannedSpots *spots, Vec2 at, float radius, float gap);

#endif
