/* Tracks who is in which area, for the entered and left events, while either is listened for. */
#ifndef THRONG_POPULATION_AREA_TRIGGERS_H
#define THRONG_POPULATION_AREA_TRIGGERS_H

#include "crowd/store/crowd.h"

enum { AREA_BITS = 17, MOST_WATCHED_AREAS = 1 << AREA_BITS };

typedef struct AreaOccupants {
    const Name *area;
    ARRAY(ThrongAgentId) inside; /* in no particular order */
} AreaOccupants;

/* One of the areas that an agent is in. */
typedef struct AreaLink {
    int32_t area, next; /* `next` is counted from 1; 0 ends the list */
} AreaLink;

typedef struct AreaTriggers {
    ARRAY(AreaOccupants) areas; /* by name */
    ARRAY(uint8_t) occupancies; /* by slot; all zero between areas */
    ARRAY(uint64_t) crossings;
    bool enabled;

    /* The same occupants by slot, for removals. They are listed when the first after a scan needs them. */
    ARRAY(int32_t) first_links;
    ARRAY(AreaLink) links;
    bool linked;
} AreaTriggers;

/* Starts or stops tracking, as the events are listened for. Those who are in an area at the start do not enter it. */
void area_triggers_follow_listeners(AreaTriggers *triggers, Crowd *crowd);
/* Reports the crossings since the last tick, by agent, with its left events before its entered events. */
void area_triggers_tick(AreaTriggers *triggers, Crowd *crowd);
/* Reports that an agent who is about to be removed leaves every area that it is in. */
void area_triggers_remove_agent(AreaTriggers *triggers, Crowd *crowd, int32_t slot);
void area_triggers_free(AreaTriggers *triggers, Memory *memory);

#endif
