/* A goal's spots: who holds which, and finding those on which a group can sit together. */
#ifndef THRONG_ACTIVITIES_SEATS_H
#define THRONG_ACTIVITIES_SEATS_H

#include "behavior/activities/activity.h"

/* These two are for a visitor of a goal with spots. The second follows the first, and seats its group too. */
bool seats_are_free(const Activities *activities, const Activity *visitor);
void seats_take(Activities *activities, Activity *visitor);

/* Whether it holds a spot for a turn that is still on. */
bool seat_is_in_use(const Activities *activities, const Activity *activity);
/* Whether it is on that spot, too. */
bool seat_is_occupied(const Activities *activities, const Activity *activity);

/* For one who has reached its spot: has it settle there, facing the right way, and go back when it is knocked off.
 * False if it has no straight way there. */
bool seat_keep(Activities *activities, Activity *activity);
/* Gives up the spot once the turn is over, and its holder out of the way. */
void seat_step(Activities *activities, Activity *activity);
void seat_release(Activities *activities, Activity *activity);

/* For when its goal may have been made anew. False, and it has no spot, if there is none where that was. */
bool seat_reclaim(Activities *activities, Activity *activity);

#endif
