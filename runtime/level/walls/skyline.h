/* Obstacle heights, for flyers: an obstacle blocks only those below its height. The level's edge is
 * a wall at any height. The queries may run on many threads at once. */
#ifndef THRONG_WALLS_SKYLINE_H
#define THRONG_WALLS_SKYLINE_H

#include "level/walls/level.h"

enum { SKYLINE_SIDE = 64 };

/* The tallest obstacle in each part of the level, which spares most queries a look at the walls. */
typedef struct Skyline {
    const Level *level;
    uint64_t changes; /* the level's count, when this was drawn */
    Box bounds;
    float cells_per_metre;
    float heights[SKYLINE_SIDE][SKYLINE_SIDE];
} Skyline;

/* In metres. For an obstacle that has just been added. */
void level_set_height(Level *level, int32_t obstacle, float height);

/* Catches up with the level, if that has changed. A new skyline is all zeros. */
void skyline_update(Skyline *skyline, const Level *level);

/* The height of the tallest obstacle under the point; 0 over open ground. */
float skyline_roof(const Skyline *skyline, Vec2 point);

/* True only if the box is on the map, and nothing in it rises above that altitude. */
bool skyline_is_open(const Skyline *skyline, Box box, float altitude);

/* Whether a body at that altitude can go straight, keeping `clearance` from the walls or at least coming no nearer. */
bool skyline_is_clear(const Skyline *skyline, Vec2 from, Vec2 to, float altitude, float clearance);

#endif
