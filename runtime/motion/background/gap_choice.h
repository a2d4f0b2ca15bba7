/* A field leads a whole crowd to the nearest of a row of gaps. The mid tier is pressed on to the others, and the
 * background has to look for them. */
#ifndef THRONG_BACKGROUND_GAP_CHOICE_H
#define THRONG_BACKGROUND_GAP_CHOICE_H

#include "crowd/store/crowd.h"

/* One agent's request to pass. */
typedef struct Passing {
    Crowd *crowd;
    const BackgroundAgent *agent;
    Vec2 from;
    float seconds; /* that its segment lasts */
    bool booking;  /* nothing has refused it, so it takes its turns */
    const Bottleneck *refused_by;
} Passing;

/* Sends one who has been refused on to the next gap, if that is in the range and has a shorter queue. A companion stays
 * with its leader. */
bool gap_choose_another(const Passing *passing, BottleneckRange range, int32_t entry);

#endif
