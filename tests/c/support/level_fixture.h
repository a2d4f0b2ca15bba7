/* A bare level with its fields, and a walker, for the level's suites. Everything is in metres from the centre. */
#ifndef THRONG_SUPPORT_LEVEL_FIXTURE_H
#define THRONG_SUPPORT_LEVEL_FIXTURE_H

#include "nav/fields/fields.h"
#include "support/ledger.h"
#include "support/suite.h"

typedef struct LevelFixture {
    Ledger ledger;
    Memory memory;
    Level *level;
    Fields *fields;
    ARRAY(Region *) regions;
} LevelFixture;

extern const AreaMask ANYWHERE;

void fixture_open(LevelFixture *fixture, float width, float height);
/* Fails the test if anything has leaked. */
void fixture_close(LevelFixture *fixture);

/* These regions belong to the fixture. */
Region *fixture_shapes(LevelFixture *fixture, const ThrongShape *shapes, int32_t count);
Region *fixture_rect(LevelFixture *fixture, double x, double y, double w, double h);
Region *fixture_circle(LevelFixture *fixture, Vec2 center, double radius);
Region *fixture_line(LevelFixture *fixture, Vec2 from, Vec2 to, double width);
Region *fixture_point(LevelFixture *fixture, Vec2 point);

/* Solid, with a debounce of 60 ticks. */
int32_t fixture_wall(LevelFixture *fixture, Region *region);
/* Rects, circles and lines of all sizes and angles, within `extent` of `center`. */
void fixture_clutter(LevelFixture *fixture, Random *random, int32_t count, Vec2 center, float extent);

void fixture_tick(LevelFixture *fixture);
/* Holds the field, and solves it at once. With an allowance of 0 it is a table. */
FieldId fixture_field(LevelFixture *fixture, Region *goal, float radius, const AreaMask *mask);

typedef struct Walk {
    Flow flow; /* the last that it was given */
    Vec2 end;
    float length; /* it gives up after 1,500 m */
    Box covered;
} Walk;

/* Follows the field at 1.5 m/s, asking the way where it must, and fails the test if the body is ever in a wall. */
Walk fixture_walk(LevelFixture *fixture, FieldId field, Vec2 from, float radius);

#endif
