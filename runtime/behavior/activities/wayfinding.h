/* Finding the way by sight: strangers toward their goal, and explorers toward wherever they have not been. */
#ifndef THRONG_ACTIVITIES_WAYFINDING_H
#define THRONG_ACTIVITIES_WAYFINDING_H

#include "behavior/activities/activity.h"

typedef enum WayfindingProgress {
    WAYFINDING_OFF,
    WAYFINDING_ON,      /* it is finding its own way, so nothing else should lead it */
    WAYFINDING_EXPLORED /* its time is up, and its routine is to go on */
} WayfindingProgress;

WayfindingProgress wayfinding_step(Activities *activities, Activity *activity);
/* For that long, after which its routine goes on. False when memory runs out. */
bool wayfinding_explore(Activities *activities, int32_t slot, double seconds);
/* Leaves its order alone. A stranger who still has it sets out anew. */
void wayfinding_end(Activity *activity);
/* Undoes wayfinding_end, given the state as it was. */
void wayfinding_resume(Activities *activities, Activity *activity, const Wayfinding *wayfinding);
void wayfinding_forget(Activities *activities, Activity *activity);

#endif
