/* The events that the host has yet to hear, and the notices for a host that runs scripts. */
#ifndef THRONG_STORE_EVENT_QUEUE_H
#define THRONG_STORE_EVENT_QUEUE_H

#include "base/core/memory.h"

typedef ARRAY(ThrongEvent) EventList;

typedef struct Notices {
    ARRAY(ThrongNotice) queue;
    int32_t taken;
    bool watching_behaviors;
} Notices;

typedef struct EventQueue {
    EventList list;
    uint32_t listened; /* a bit for each ThrongEventType */
    Notices notices;
} EventQueue;

#endif
