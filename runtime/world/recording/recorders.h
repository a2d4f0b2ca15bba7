/* Recorders write what happens in a world, to a file or to memory. They are no part of its state. */
#ifndef THRONG_RECORDING_RECORDERS_H
#define THRONG_RECORDING_RECORDERS_H

#include "world/draw/world_view.h"

typedef struct Recorder Recorder;

typedef struct Recorders {
    ARRAY(Recorder *) running;
    int32_t last_id;
    const uint8_t *lent; /* the bytes that were last handed to the host */
} Recorders;

/* The def has been checked, and has its defaults filled in. */
ThrongStatus recorders_start(Recorders *recorders, const WorldView *world, const ThrongRecorderDef *def, Error *error,
                             ThrongRecorderId *out_id);
/* Its index in `running`, or -1. */
int32_t recorders_find(const Recorders *recorders, ThrongRecorderId id);

/* As a tick begins, so that each frame holds what the host did after the tick before. */
void recorders_watch(Recorders *recorders, const WorldView *world);

/* These two fail once the recorder has. `info` is the host's, and may be NULL. */
ThrongStatus recorder_describe(const Recorder *recorder, Error *error, ThrongRecorderInfo *info);
ThrongStatus recorders_finish(Recorders *recorders, const WorldView *world, int32_t index, Error *error,
                              ThrongRecorderInfo *info);
/* Abandons its file. */
void recorders_remove(Recorders *recorders, Memory *memory, int32_t index);

/* Keeps the names of the kinds that they have met. */
void recorders_mark_names(const Recorders *recorders, const Names *names);

/* Finishes their files, for which the world must still be whole. */
void recorders_free(Recorders *recorders, Memory *memory, const WorldView *world);

#endif
