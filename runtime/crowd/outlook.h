/* Choosing the next few metres by looking around, for those who have no route to follow. */
#ifndef THRONG_CROWD_OUTLOOK_H
#define THRONG_CROWD_OUTLOOK_H

#include "crowd/crowd.h"

#define OUTLOOK_METRES 14.0F

/* One way that lies open. */
typedef struct Prospect {
    Vec2 from, direction;
    Vec2 end;    /* of a leg that way */
    float depth; /* m that one could walk, up to OUTLOOK_METRES */
} Prospect;

typedef float ProspectScore(const void *context, const Prospect *prospect);

/* The end of the leg that scores best. False for someone who is boxed in. */
bool outlook_choose(Crowd *crowd, int32_t slot, ProspectScore *score, const void *context, Vec2 *out_end);

#endif
