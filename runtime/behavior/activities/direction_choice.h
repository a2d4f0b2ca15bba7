/* Choosing the next few metres by looking around, for those who have no route to follow. */
#ifndef THRONG_ACTIVITIES_DIRECTION_CHOICE_H
#define THRONG_ACTIVITIES_DIRECTION_CHOICE_H

#include "crowd/store/crowd.h"

#define DIRECTION_REACH 14.0F

/* One way that lies open. */
typedef struct DirectionOption {
    Vec2 from, direction;
    Vec2 end;    /* of a leg that way */
    float depth; /* m that one could walk, up to DIRECTION_REACH */
} DirectionOption;

typedef struct DirectionScorer {
    Vec2 favorite; /* the direction that is tried first */
    /* The most that a way in that direction could score, so that hopeless ones need not be measured. May be NULL. */
    float (*at_most)(const void *context, Vec2 direction);
    float (*score)(const void *context, const DirectionOption *option);
    const void *context;
} DirectionScorer;

/* The end of the leg that scores best. False for someone who is boxed in. */
bool direction_choose(Crowd *crowd, int32_t slot, const DirectionScorer *scorer, Vec2 *out_end);

#endif
