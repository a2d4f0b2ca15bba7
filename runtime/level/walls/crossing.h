/* Floors lie side by side in the level, each in a slot of its own. Crossings are the ways from one place to another. */
#ifndef THRONG_WALLS_CROSSING_H
#define THRONG_WALLS_CROSSING_H

#include "base/core/maths.h"

/* One way over a seam, anywhere between `a` and `b`; or by a link, from the one point that both are. */
typedef struct Crossing {
    Vec2 a, b;
    Vec2 onward;  /* the unit normal of a seam; zero for a link */
    Vec2 shift;   /* from where it is taken to where it lets out */
    float cost;   /* m */
    uint8_t pass; /* as a gate's: see view.h */
} Crossing;

/* A point of the level is its real position plus the shift of its slot. */
typedef struct PlaneSlot {
    Box box;
    Vec2 shift;
} PlaneSlot;

/* Slots lie in shelves of one height, and are listed as text is read. There must be one at least. */
static inline int32_t plane_slot_at(const PlaneSlot *slots, int32_t count, Vec2 point)
{
    int32_t found = 0;
    for (; count > 1; count -= count / 2) {
        const Box *box = &slots[found + count / 2].box;
        if (box->low.y <= point.y && (box->high.y <= point.y || box->low.x <= point.x)) found += count / 2;
    }
    return found;
}

#endif
