#include "behavior/activities/interrupts.h"

#include "behavior/activities/leading.h"
#include "behavior/activities/visit.h"
#include "behavior/activities/wayfinding.h"

void person_drop_errands(Activities *activities, Person *person)
{
    visit_end(activities, person);
    trip_end(person);
    person->reaction.stage = REACTION_NONE;
    person->departure.ordered = true;
    person->departure.stepping = false;
    person_set_pace(activities->crowd, person, 1);
}
