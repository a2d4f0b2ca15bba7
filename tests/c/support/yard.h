/* A bare level with its fields, and a walker, for the level's suites. Everything is in metres from the centre. */
#ifndef THRONG_TESTS_LEVEL_YARD_H
#define THRONG_TESTS_LEVEL_YARD_H

#include "nav/fields/fields.h"
#include "support/ledger.h"
#include "support/suite.h"

typedef struct Yard {
    Ledger ledger;
    Memory memory;
    Level *level;
    Fields *fields;
    ARRAY(Region *) regions;
} Yard;

extern const AreaMask ANYWHERE;

void yard_open(Yard *yard, float width, float height);
/* Fails the test if anything has leaked. */
void yard_close(Yard *yard);

/* These regions belong to the yard. */
Region *yard_shapes(Yard *yard, const ThrongShape *shapes, int32_t count);
Region *yard_rect(Yard *yard, double x, double y, double w, double h);
Region *yard_circle(Yard *yard, Vec2 center, double radius);
Region *yard_line(Yard *yard, Vec2 from, Vec2 to, double width);
Region *yard_point(Yard *yard, Vec2 point);

/* Solid, with a debounce of 60 ticks. */
int32_t yard_wall(Yard *yard, Region *region);
/* Rects, circles and lines of all sizes and angles, within `extent` of `center`. */
void yard_clutter(Yard *yard, Random *random, int32_t count, Vec2 center, float extent);

void yard_tick(Yard *yard);
/* Holds the field, and solves it at once. */
FieldId yard_field(Yard *yard, Region *goal, float radius, const AreaMask *mask);

typedef struct Walk {
    Flow flow; /* the last that it was given */
    Vec2 end;
    float length; /* it gives up after 1,500 m */
    Box covered;
} Walk;

/* Follows the field at 1.5 m/s, and fails the test if the body is ever in a wall. */
Walk yard_walk(const Yard *yard, FieldId field, Vec2 from, float radius);

#endif
