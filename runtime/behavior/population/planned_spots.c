#include "behavior/population/planned_spots.h"

#include <string.h>

bool planned_spots_open(PlannedSpots *spots, Memory *memory, int32_t most, float reach)
{
    /* With cells twice as wide as the reach, two by two of them hold all within it. */
    *spots = (PlannedSpots){.bucket_mask = 1, .cells_per_metre = 0.5F / reach};
    while (spots->bucket_mask < (uint32_t)most) spots->bucket_mask = 2 * spots->bucket_mask + 1;
    spots->items = NEW_SCRATCH(memory, PlannedSpot, most);
    spots->buckets = NEW(memory, int32_t, spots->bucket_mask + 1);
    return spots->items && spots->buckets;
}

void planned_spots_close(PlannedSpots *spots, Memory *memory)
{
    memory_free(memory, spots->items);
    memory_free(memory, spots->buckets);
}

void planned_spots_clear(PlannedSpots *spots)
{
    if (spots->hashed > 0) memset(spots->buckets, 0, ((size_t)spots->bucket_mask + 1) * sizeof *spots->buckets);
    spots->count = spots->hashed = 0;
}

static int32_t *bucket_of(const PlannedSpots *spots, float column, float row)
{
    const uint32_t hash = (uint32_t)(int32_t)floorf(column) + (uint32_t)(int32_t)floorf(row) * 0x9E3779B1U;
    return &spots->buckets[hash & spots->bucket_mask];
}

void planned_spots_add(PlannedSpots *spots, Vec2 at, float radius)
{
    spots->items[spots->count++] = (PlannedSpot){at, radius, 0};
}

static void hash_new_spots(PlannedSpots *spots)
{
    while (spots->hashed < spots->count) {
        PlannedSpot *spot = &spots->items[spots->hashed++];
        int32_t *bucket = bucket_of(spots, spot->at.x * spots->cells_per_metre, spot->at.y * spots->cells_per_metre);
        spot->next = *bucket;
        *bucket = spots->hashed;
    }
}

float planned_spots_gap(PlannedSpots *spots, Vec2 at, float radius, float gap)
{
    hash_new_spots(spots);
    const Vec2 cell = vec_scale(at, spots->cells_per_metre);
    for (int32_t corner = 0; corner < 4 && spots->count > 0; corner++) {
        int32_t link = *bucket_of(spots, cell.x + (corner % 2 ? 0.5F : -0.5F), cell.y + (corner < 2 ? 0.5F : -0.5F));
        for (; link; link = spots->items[link - 1].next)
            gap = min_float(gap, vec_distance(spots->items[link - 1].at, at) - radius - spots->items[link - 1].radius);
    }
    return gap;
}
