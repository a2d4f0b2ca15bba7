/* How far many points are from the walls. Each stage is a loop without branches, so that its cache misses overlap. */
#include "base/core/prefetch.h"
#include "level/walls/level.h"
#include "level/walls/level_state.h"
#include "level/walls/nearby.h"

static float distance_to_listed(const IndexEntry *entries, int32_t number, Vec2 point, float least)
{
    for (; number; number = entries[number].next) {
        const IndexEntry *entry = &entries[number];
        if (!(entry->views & VIEW_LIVE)) continue;
        const Float4 squares = quad_offsets(&entry->quad, point).distance_squared;
        const float square = min_float(min_float(squares[0], squares[1]), min_float(squares[2], squares[3]));
        least = min_float(least, sqrtf(square) - entry->radius);
    }
    return least;
}

void level_clearances(const Level *level, const Vec2 *points, int32_t count, float *out_distances)
{
    const LevelIndex index = level->indexes[INDEX_QUADS]; /* a copy, as a store might otherwise change any of it */
    const IndexCell *cells[MOST_CLEARANCES];
    for (int32_t i = 0; i < count; i++) {
        const NearbyWalls nearby = nearby_walls(&index, points[i]);
        cells[i] = nearby.cell;
        out_distances[i] = nearby.reach;
        prefetch(nearby.cell);
    }
    int32_t walled[MOST_CLEARANCES];
    int32_t walled_count = 0;
    for (int32_t i = 0; i < count; i++) {
        out_distances[i] += (float)((cells[i]->live_nearby == 0) & (out_distances[i] > 0)) * index.grid.cell;
        prefetch(&index.entries.items[cells[i]->first]);
        walled[walled_count] = i;
        walled_count += cells[i]->first != 0;
    }
    for (const int32_t *i = walled; i < walled + walled_count; i++)
        out_distances[*i] = distance_to_listed(index.entries.items, cells[*i]->first, points[*i], out_distances[*i]);
}
