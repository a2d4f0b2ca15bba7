/* Who is in which area, for the entered and left events. It is kept only while one of them is listened for. */
#ifndef THRONG_STEP_AREA_TRIGGERS_H
#define THRONG_STEP_AREA_TRIGGERS_H

#include "crowd/defs/names.h"

enum { AREA_BITS = 17, MOST_WATCHED_AREAS = 1 << AREA_BITS };

typedef struct AreaOccupants {
    const Name *area;
    ARRAY(ThrongAgentId) inside; /* in no particular order */
} AreaOccupants;

typedef struct Presence {
    ARRAY(AreaOccupants) areas; /* by name */
    ARRAY(uint8_t) marks;       /* by slot; all zero between areas */
    ARRAY(uint64_t) crossings;
    bool kept;
} Presence;

/* Starts or stops keeping it, as the events are listened for. Those who are in an area at the start do not enter it. */
void presence_follow_listeners(ThrongWorld *world);
/* Reports the crossings since the last tick, by agent, and for each its leavings first. */
void presence_tick(ThrongWorld *world);
void presence_free(Presence *presence, Memory *memory);

#endif
