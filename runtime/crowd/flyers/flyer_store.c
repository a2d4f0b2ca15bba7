/* Flyers cross a row in a few ticks, so each sort starts from scratch. */
#include "crowd/flyers/flyer_store.h"

#include "base/core/sort.h"
#include "base/simd/backend.h"

static const float LEAST_ROW = 2; /* m */

void flyers_sort(Flyers *flyers, const Profiles *profiles, Box bounds)
{
    FlyerGrid *grid = &flyers->grid;
    grid->profiles = profiles;
    grid->reach = 0;
    grid->rare_count = 0;
    for (int32_t index = 0; index < flyers->count; index++) {
        grid->reach = max_float(grid->reach, flyers->items[index].reach);
        if (flyers->items[index].kind->flyers <= FEW_FLYERS) grid->rare[grid->rare_count++] = index;
    }
    grid->origin = bounds.low;
    grid->rows_per_metre = 1 / max_float(grid->reach, LEAST_ROW);
    grid->steps_per_metre = (float)(1U << (uint32_t)FLYER_X_BITS) / (bounds.high.x - bounds.low.x);
    for (int32_t index = 0; index < flyers->count; index++) {
        const Vec2 at = flyers->poses[index].position;
        flyers->sorting[index] = flyers_key(grid, flyers_row(grid, at.y), at.x) | (uint32_t)index;
    }
    grid->keys = sort_keys_by_value(flyers->sorting, flyers->sorting + flyers->count, flyers->count);
    for (int32_t sorted = 0; sorted < flyers->count; sorted++) {
        const uint32_t index = (uint32_t)grid->keys[sorted];
        const FlightPose *pose = &flyers->poses[index];
        grid->x[sorted] = pose->position.x;
        grid->y[sorted] = pose->position.y;
        grid->z[sorted] = pose->altitude;
        grid->vx[sorted] = pose->velocity.x;
        grid->vy[sorted] = pose->velocity.y;
        grid->vz[sorted] = pose->climb;
        grid->kind[sorted] = (float)flyers->items[index].kind->number;
    }
    grid->stale = false;
}

int32_t flyers_seek(const Flyers *flyers, uint64_t key)
{
    const uint64_t *keys = flyers->grid.keys;
    int32_t low = 0;
    for (int32_t high = flyers->count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (keys[middle] < key) low = middle + 1;
        else high = middle;
    }
    return low;
}

static void *carve(char **rest, size_t bytes)
{
    char *part = *rest;
    *rest += bytes;
    return part;
}

bool flyers_reserve(Flyers *flyers, Memory *memory, int32_t needed)
{
    if (needed <= flyers->capacity) return true;
    Flyers grown = {.count = flyers->count,
                    .capacity = max_int(max_int(64, needed), 2 * flyers->capacity),
                    .waiting = flyers->waiting};
    FlyerGrid *grid = &grown.grid;
    float **columns[] = {&grid->x, &grid->y, &grid->z, &grid->vx, &grid->vy, &grid->vz, &grid->kind};
    const size_t padded = (size_t)grown.capacity + LANES; /* a kernel reads a whole block from the last */
    const size_t each = sizeof(Flyer) + 2 * sizeof(FlightPose) + 2 * sizeof(uint64_t) + sizeof(int32_t) +
                        COUNT_OF(columns) * sizeof(float);
    char *rest = memory_take(memory, 1, sizeof(Skyline) + padded * each);
    if (!rest) return false;
    grown.skyline = carve(&rest, sizeof(Skyline));
    if (flyers->skyline) *grown.skyline = *flyers->skyline; /* or the run would depend on when they grow */
    grown.items = carve(&rest, padded * sizeof(Flyer));
    grown.sorting = carve(&rest, 2 * padded * sizeof(uint64_t));
    grown.poses = carve(&rest, padded * sizeof(FlightPose));
    grown.next_poses = carve(&rest, padded * sizeof(FlightPose));
    grid->rare = carve(&rest, padded * sizeof(int32_t));
    for (int32_t i = 0; i < COUNT_OF(columns); i++) *columns[i] = carve(&rest, padded * sizeof(float));
    for (int32_t i = 0; i < flyers->count; i++) {
        grown.items[i] = flyers->items[i];
        grown.poses[i] = flyers->poses[i];
    }
    memory_free(memory, flyers->skyline);
    *flyers = grown;
    return true;
}
