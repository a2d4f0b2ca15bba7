#include "world/query/sight.h"

static const float ON_A_WALL = 0.01F; /* m */

/* A horizon pays for a look at every wall in the box only in a crowd: so many agents, with at most so many m² each. */
enum { SECTORS = 128, LEAST_CROWD = 32, MOST_AREA_EACH = 25 };

bool is_in_sight_of(const Level *level, Vec2 eye, Vec2 point)
{
    const float distance = vec_distance(eye, point);
    return distance <= ON_A_WALL || level_is_visible(level, eye, vec_lerp(point, eye, ON_A_WALL / distance));
}

/* In each direction from a point, a distance within which there is no wall. It spares most of a crowd their rays. */
typedef struct Horizon {
    Vec2 center;
    float open[SECTORS];
} Horizon;

/* It is not yet wrapped, and is positive for angles above -3 pi. */
static uint32_t sector_of(float angle) { return (uint32_t)(angle * (SECTORS / (2 * PI)) + 2 * SECTORS); }

static void add_wall(void *context, Vec2 a, Vec2 b, float radius)
{
    Horizon *horizon = context;
    const float distance = wall_distance(&(Wall){a, b, radius}, horizon->center) - ON_A_WALL;
    uint32_t first = 0;
    uint32_t last = SECTORS - 1;
    if (distance > 10 * ON_A_WALL) {
        const float start = vec_angle(vec_sub(a, horizon->center));
        const float end = start + angle_wrap(vec_angle(vec_sub(b, horizon->center)) - start);
        const float margin = PI / 2 * radius / (distance + radius) + 0.01F; /* more than the arcsine, and rounding */
        first = sector_of(min_float(start, end) - margin);
        last = sector_of(max_float(start, end) + margin);
        /* Seen from beside its middle, a long wall spans nearly half a turn, and rounding could pick the other half. */
        if (fabsf(end - start) > 3) last = first + SECTORS - 1;
    }
    for (uint32_t sector = first; sector <= last; sector++)
        horizon->open[sector % SECTORS] = min_float(horizon->open[sector % SECTORS], distance);
}

int32_t keep_in_sight(const Crowd *crowd, Vec2 point, Box box, int32_t *slots, int32_t count)
{
    box = box_union(box_common(box, level_bounds(crowd->level)), (Box){point, point});
    const float side = max_float(box.high.x - box.low.x, box.high.y - box.low.y);
    const bool crowded =
        count >= LEAST_CROWD && side * side <= MOST_AREA_EACH * (float)count && level_is_open(crowd->level, point);
    Horizon horizon;
    horizon.center = point;
    for (int32_t i = 0; crowded && i < SECTORS; i++) horizon.open[i] = INFINITY;
    if (crowded) level_visit_walls(crowd->level, box, add_wall, &horizon);
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i++) {
        const Vec2 at = crowd_position(crowd, slots[i]);
        const Vec2 offset = vec_sub(at, point);
        if ((crowded && vec_length(offset) < horizon.open[sector_of(vec_angle(offset)) % SECTORS]) ||
            is_in_sight_of(crowd->level, at, point))
            slots[kept++] = slots[i];
    }
    return kept;
}
