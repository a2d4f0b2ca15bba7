/* Quest pins. A pinned agent is a hero, and no routine or district removes it. */
#ifndef THRONG_POPULATION_PINS_H
#define THRONG_POPULATION_PINS_H

#include "behavior/activities/activity.h"

/* `name` may be NULL, and must not be another's. Pinning again renames. False, and no change, without memory. */
bool pin_agent(Crowd *crowd, int32_t slot, const Name *name);
/* Removes the pin, and nothing else. */
void pin_forget(Crowd *crowd, int32_t slot);
/* Also lets it back into its tier and its routine. */
void pin_release(Activities *activities, int32_t slot);

/* 0 and NULL for none. */
int32_t pin_holder(const Crowd *crowd, const Name *name);
const Name *pin_name(const Crowd *crowd, int32_t slot);

#endif
