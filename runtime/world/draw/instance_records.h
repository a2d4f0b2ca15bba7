/* Turns agents, wherever they are stored, into instance records. It may run beside a tick in flight. */
#ifndef THRONG_DRAW_INSTANCE_RECORDS_H
#define THRONG_DRAW_INSTANCE_RECORDS_H

#include "behavior/activities/activity.h"

/* m from a focus, at which each level of detail ends. */
static const float LEVEL_REACHES[] = {15, 40, 80};

/* A view is cut into so many bands, from top to bottom. The last also has whoever is in no row. */
enum { VIEW_BANDS = 64 };

typedef struct InstanceRequest {
    const Crowd *crowd;
    const Activities *activities;
    Units units;         /* of the records */
    uint64_t focus_bits; /* the foci that set levels of detail */
    Box view;
    const Name *floor; /* as in ThrongViewDef */
    Vec2 shift;        /* of the surface in hand */
    float alpha;
    int32_t first_band, end_band;
    ThrongInstance *records; /* NULL only counts */
    int32_t count;
    /* What the kernel works out once: */
    uint32_t looks_seed;
    int32_t kinds[PAIR_LANES]; /* of the first profiles */
} InstanceRequest;

/* Adds a record for everybody whose body reaches into the view. Without records, it only gives an upper bound on their
 * number, which costs next to nothing. */
typedef void WriteInstances(InstanceRequest *request);
WIDE_DECLARE(WriteInstances, write_instances);

typedef struct DrawnPose {
    Vec2 position;
    float heading;
} DrawnPose;

typedef DrawnPose InterpolatePose(const Crowd *crowd, int32_t slot, float alpha);
WIDE_DECLARE(InterpolatePose, interpolate_pose);

typedef struct DrawnLook {
    uint32_t tint;
    ThrongActivity activity;
} DrawnLook;

typedef DrawnLook LookOf(const Activities *activities, int32_t slot);
WIDE_DECLARE(LookOf, look_of);

#endif
