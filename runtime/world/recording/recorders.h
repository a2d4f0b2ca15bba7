/* Recorders watch a world and write what they see. They are no part of its state. */
#ifndef THRONG_RECORDING_RECORDERS_H
#define THRONG_RECORDING_RECORDERS_H

#include "base/core/memory.h"

typedef struct Recorder Recorder;

typedef struct Recorders {
    ARRAY(Recorder *) running;
    int32_t last_id;
    const uint8_t *lent; /* the bytes that were last handed to the host */
} Recorders;

/* As a tick begins, so that each frame holds what the host did after the tick before. */
void recorders_watch(ThrongWorld *world);

/* Finishes their files. The world must still be whole. */
void recorders_free(ThrongWorld *world);

#endif
