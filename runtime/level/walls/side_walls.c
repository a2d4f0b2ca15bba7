/* The nearest wall on each side of a heading. */
#include "level/walls/nearby.h"
#include "level/walls/walls.h"

typedef struct SideSearch {
    Vec2 point, heading;
    Vec2 offsets[2];
    float distances[2];
} SideSearch;

static inline void keep_side_wall(SideSearch *sides, Wall wall)
{
    const Vec2 away = segment_offset(wall.a, wall.b, sides->point);
    const float distance = vec_length(away) - wall.radius;
    const int32_t side = vec_cross(sides->heading, away) < 0;
    if (distance >= sides->distances[side]) return;
    sides->distances[side] = distance;
    sides->offsets[side] = vec_scale(vec_unit(away), -distance);
}

static inline void keep_side_walls(SideSearch *sides, const IndexEntry *entry)
{
    const QuadOffsets to = quad_offsets(&entry->quad, sides->point);
    const Int4 lanes = {0, 1, 2, 3};
    const Int4 right = to.y * sides->heading.x - to.x * sides->heading.y > 0;
    for (int32_t side = 0; side < 2; side++) {
        /* Floats that are not negative sort as their bits do, and the last two bits can hold the lane. */
        const Int4 absent = ((side ? ~right : right) | (lanes >= entry->wall_count)) & INT32_MAX;
        const Int4 keys = ((Int4)to.distance_squared & ~3) | lanes | absent;
        const int32_t key = min_int(min_int(keys[0], keys[1]), min_int(keys[2], keys[3]));
        const int32_t lane = key & 3;
        const float within = sides->distances[side] + entry->radius;
        if (key == INT32_MAX || to.distance_squared[lane] >= within * within) continue;
        const float length = sqrtf(to.distance_squared[lane]);
        sides->distances[side] = length - entry->radius;
        sides->offsets[side] = vec_scale(vec(to.x[lane], to.y[lane]), 1 - entry->radius / max_float(length, 1e-9F));
    }
}

SideWalls view_side_walls(const Level *level, LevelView view, Vec2 point, Vec2 heading, float reach)
{
    const Vec2 right = vec_scale(vec_right(vec_unit(heading)), reach);
    SideSearch sides = {point, heading, {vec_scale(right, -1), right}, {reach, reach}};
    const IndexEntry *quads = level->indexes[INDEX_QUADS].entries.items;
    const NearbyWalls nearby = nearby_walls(&level->indexes[INDEX_QUADS], point);
    if (reach > nearby.reach) {
        IndexScan scan = index_scan_start(&level->indexes[INDEX_WALLS], view, (Wall){point, point, reach});
        for (const IndexEntry *entry; (entry = index_scan_next(&scan));) keep_side_wall(&sides, entry->wall);
    } else {
        for (int32_t number = nearby.cell->first; number; number = quads[number].next)
            if (entry_is_in(&quads[number], view)) keep_side_walls(&sides, &quads[number]);
    }
    return (SideWalls){sides.offsets[0], sides.offsets[1]};
}

SideWalls level_side_walls(const Level *level, Vec2 point, Vec2 heading, float reach)
{
    return view_side_walls(level, VIEW_LIVE, point, heading, reach);
}
