/* The kernel with which a cast picks its candidates from the background. */
#ifndef THRONG_BACKGROUND_STRIP_H
#define THRONG_BACKGROUND_STRIP_H

#include "crowd/background/background.h"

/* A rectangle that lies along a line. */
typedef struct Strip {
    Vec2 middle, direction; /* a unit vector */
    float half_length, half_width;
} Strip;

/* A bit for each agent of the chunk whose centre is in the strip at that tick. */
typedef uint32_t ChunkInStrip(const Background *background, int32_t chunk, int64_t tick, const Strip *strip);
WIDE_DECLARE(ChunkInStrip, chunk_in_strip);

#endif
