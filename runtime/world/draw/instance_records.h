/* Turns agents, wherever they are stored, into the records that a host draws. It may run beside a tick in flight. */
#ifndef THRONG_DRAW_INSTANCE_RECORDS_H
#define THRONG_DRAW_INSTANCE_RECORDS_H

#include "crowd/store/crowd.h"

/* m from a focus, at which each level of detail ends. */
static const float LEVEL_REACHES[] = {15, 40, 80};

typedef struct Sitting {
    const Crowd *crowd;
    Units units;         /* of the records */
    uint64_t focus_bits; /* the foci that set levels of detail */
    Box view;
    float alpha;
    ThrongInstance *records; /* NULL only counts */
    int32_t count;
} Sitting;

/* Adds a record for everybody whose body reaches into the view. Without records, it counts at least that many, at
 * next to no cost. */
typedef void PortrayAll(Sitting *sitting);
WIDE_DECLARE(PortrayAll, portray_all);

typedef struct Likeness {
    Vec2 position;
    float heading;
} Likeness;

typedef Likeness PortrayOne(const Crowd *crowd, int32_t slot, float alpha);
WIDE_DECLARE(PortrayOne, portray_one);

#endif
