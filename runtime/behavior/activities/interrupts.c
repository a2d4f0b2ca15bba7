#include "behavior/activities/interrupts.h"

#include "behavior/activities/incidents.h"
#include "behavior/activities/leading.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/wayfinding.h"

void activity_end_all(Activities *activities, Activity *activity)
{
    activity_wake(activities, activity->slot);
    visit_end(activities, activity);
    wayfinding_end(activity);
    reaction_set_stage(activities->crowd, activity, REACTION_NONE);
    reaction_drop_order(activities, activity);
    activity->group.ring_size = 0;
    activity->vacating.ordered = true;
    activity->vacating.stepping = false;
    lead_set_pace(activities->crowd, activity, 1);
}
