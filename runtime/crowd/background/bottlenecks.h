/* Doors and other narrow places, as the background knows them: where they are, and when each is next free. */
#ifndef THRONG_BACKGROUND_BOTTLENECKS_H
#define THRONG_BACKGROUND_BOTTLENECKS_H

#include "level/walls/level.h"

#define WIDEST_BOTTLENECK 6.0F /* m; a wider one is held up by its crowd alone */

/* The shortest line from a corner to the wall opposite. It depends on the level as it stands, and on nothing else. */
typedef struct Bottleneck {
    Vec2 a, b;
} Bottleneck;

typedef ARRAY(Bottleneck) BottleneckList;

/* Appends those that reach into the box, in the order of `a.x`, which is no more than `b.x`. Without memory, some are
 * left out. */
void bottlenecks_find(BottleneckList *list, Memory *memory, const Level *level, Box box);

/* 0 or 1. */
static inline int32_t bottleneck_side(const Bottleneck *bottleneck, Vec2 point)
{
    return vec_cross(vec_sub(bottleneck->b, bottleneck->a), vec_sub(point, bottleneck->a)) < 0;
}

/* For a bottleneck that is in use. */
typedef struct BottleneckMeter {
    uint64_t key;
    uint32_t tick;    /* when it was last used, which the rest is as of */
    float busy;       /* s until the next may pass */
    float backlog[2]; /* s that it would take to pass those who have lately been refused, by side */
} BottleneckMeter;

/* In the order of their keys. */
typedef ARRAY(BottleneckMeter) MeterList;

/* NULL unless it is in use. */
const BottleneckMeter *meter_find(const MeterList *meters, const Bottleneck *bottleneck);
/* Up to date as of that tick, and valid until the next call. NULL when memory runs out. */
BottleneckMeter *meter_use(MeterList *meters, Memory *memory, const Bottleneck *bottleneck, int64_t tick);
BottleneckMeter meter_as_of(const BottleneckMeter *meter, int64_t tick);
/* Drops those that have run down. */
void meters_prune(MeterList *meters, int64_t tick);

/* s within which a backlog is forgotten. */
#define BACKLOG_SECONDS 3.0F

#endif
