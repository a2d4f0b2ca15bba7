/* Recorded crowds that are drawn with the live one. */
#ifndef THRONG_RECORDING_PLAYBACKS_H
#define THRONG_RECORDING_PLAYBACKS_H

#include "world/draw/instances.h"

/* A tick never looks at a playback. Its time is worked out from the world's tick whenever something is drawn. */
typedef struct Playback Playback;

typedef struct Playbacks {
    ARRAY(Playback *) running;
    int32_t last_id;
} Playbacks;

/* The def has been checked. Here and below, `tick` is the world's. */
ThrongStatus playbacks_start(Playbacks *playbacks, Memory *memory, ThrongRecording *recording,
                             const ThrongPlaybackDef *def, int64_t tick, Error *error, ThrongPlaybackId *out_id);
/* Its index in `running`, or -1. */
int32_t playbacks_find(const Playbacks *playbacks, ThrongPlaybackId id);
ThrongPlaybackDef playback_get(const Playback *playback, int64_t tick);
void playback_set(Playback *playback, const ThrongPlaybackDef *def, int64_t tick);
void playbacks_stop(Playbacks *playbacks, Memory *memory, int32_t index);
void playbacks_free(Playbacks *playbacks, Memory *memory);

/* Adds those who reach into the request's view to its records, which are in `list`. False when memory runs out. */
bool playbacks_draw(Playbacks *playbacks, const WorldView *world, InstanceRequest *request, InstanceList *list);

#endif
