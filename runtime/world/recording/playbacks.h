/* Recorded crowds that are drawn with the living one. A tick never looks at them: where each stands in its recording
 * is worked out from the world's tick, when something is drawn. */
#ifndef THRONG_RECORDING_PLAYBACKS_H
#define THRONG_RECORDING_PLAYBACKS_H

#include "base/core/maths.h"
#include "base/core/memory.h"

typedef struct Playback Playback;

typedef struct Playbacks {
    ARRAY(Playback *) running;
    int32_t last_id;
} Playbacks;

/* Adds those who reach into the view to `world->instances`. False when memory runs out. */
bool playbacks_draw(ThrongWorld *world, Box view, float alpha);
void playbacks_free(ThrongWorld *world);

#endif
