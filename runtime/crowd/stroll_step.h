/* A stroller's next segment: the one straight step that stands in for a stretch of its way. */
#ifndef THRONG_CROWD_STROLL_STEP_H
#define THRONG_CROWD_STROLL_STEP_H

#include "crowd/crowd.h"

typedef struct Renewal {
    Vec2 position, velocity;
    Vec2 heading; /* with `pace`, its wish */
    float pace;
    int32_t slot;
    float radius;
    const AreaMask *mask;
    const FlowMap *map; /* NULL unless it is on a field's plain headings */
    uint8_t code;       /* of that heading */
    float *room, *sidestep;
} Renewal;

/* Its velocity until the next renewal. */
Vec2 stroll_step(const Crowd *crowd, const Renewal *renewal);

/* For a way that bends or ends within the segment: walks it in short steps, as far as a straight line can follow. */
Vec2 stroll_trace(const Crowd *crowd, const Renewal *renewal, Vec2 velocity);

#endif
