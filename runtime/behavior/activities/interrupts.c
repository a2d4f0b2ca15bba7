#include "behavior/activities/interrupts.h"

#include "behavior/activities/leading.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/wayfinding.h"

void activity_end_all(Activities *activities, Activity *activity)
{
    visit_end(activities, activity);
    wayfinding_end(activity);
    activity->reaction.stage = REACTION_NONE;
    activity->vacating.ordered = true;
    activity->vacating.stepping = false;
    lead_set_pace(activities->crowd, activity, 1);
}
