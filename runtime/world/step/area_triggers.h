/* Tracks who is in which area, for the entered and left events, while either is listened for. */
#ifndef THRONG_STEP_AREA_TRIGGERS_H
#define THRONG_STEP_AREA_TRIGGERS_H

#include "crowd/store/crowd.h"

enum { AREA_BITS = 17, MOST_WATCHED_AREAS = 1 << AREA_BITS };

typedef struct AreaOccupants {
    const Name *area;
    ARRAY(ThrongAgentId) inside; /* in no particular order */
} AreaOccupants;

typedef struct AreaTriggers {
    ARRAY(AreaOccupants) areas; /* by name */
    ARRAY(uint8_t) occupancies; /* by slot; all zero between areas */
    ARRAY(uint64_t) crossings;
    bool enabled;
} AreaTriggers;

/* Starts or stops tracking, as the events are listened for. Those who are in an area at the start do not enter it. */
void area_triggers_follow_listeners(AreaTriggers *triggers, Crowd *crowd);
/* Reports the crossings since the last tick, by agent, with its left events before its entered events. */
void area_triggers_tick(AreaTriggers *triggers, Crowd *crowd);
void area_triggers_free(AreaTriggers *triggers, Memory *memory);

#endif
