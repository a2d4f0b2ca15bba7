/* Doors as the walls make them: any gap of a few metres or less, whatever the scene calls it. */
#ifndef THRONG_ORDERS_DOORS_H
#define THRONG_ORDERS_DOORS_H

#include "level/walls/level.h"

#define WIDEST_DOOR 4.0F /* m */
#define DOOR_SIGHT 24.0F /* m: nobody weighs one that is farther off */

enum { MOST_DOORS = 24 };

typedef struct Door {
    Vec2 middle;
    Vec2 through; /* a unit vector */
    float width;
} Door;

typedef struct Doors {
    Door items[MOST_DOORS];
    int32_t count;
} Doors;

/* The door in which a body at that point and heading is, if any. */
bool door_at(const Level *level, Vec2 point, Vec2 heading, Door *out_door);
/* Adds the nearest of the doors that a body can walk straight up to from there. */
void doors_add_in_sight(Doors *doors, const Level *level, Vec2 from, float radius);

/* Where a body that comes from that point is about to step in. */
Vec2 door_threshold(const Door *door, Vec2 from, float radius);

#endif
