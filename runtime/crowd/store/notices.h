/* What a host that runs scripts needs to hear of the agents that it watches. The others cost it nothing. */
#ifndef THRONG_STORE_NOTICES_H
#define THRONG_STORE_NOTICES_H

#include "crowd/defs/traits.h"

struct Crowd;

typedef struct Notices {
    ARRAY(ThrongNotice) queue;
    int32_t taken;
    bool watching_behaviors;
} Notices;

/* Does nothing unless the agent is watched. Without memory the notice is dropped. */
void notices_add(struct Crowd *crowd, int32_t slot, ThrongNoticeType type);
/* The notice, if any, that goes with an event. */
void notices_follow_event(struct Crowd *crowd, int32_t slot, ThrongEventType event);
/* For when the agent is new, or its profile has changed. */
void notices_follow_profile(struct Crowd *crowd, int32_t slot);
/* For when a call has given the agent these traits. */
void notices_follow_change(struct Crowd *crowd, int32_t slot, const Traits *given);

bool notices_take(Notices *notices, ThrongNotice *out_notice);

#endif
