/* People who walk together. One of them carries out the routine or the order, and the others keep beside that one. */
#ifndef THRONG_ACTIVITIES_GROUP_H
#define THRONG_ACTIVITIES_GROUP_H

#include "behavior/activities/activities.h"

/* Makes the agent the last of the leader's companions. Needs people_reserve for both. */
void group_join(Crowd *crowd, int32_t leader, int32_t slot);
/* For good; it then goes its own way. */
void group_leave(Crowd *crowd, Person *person);
/* For someone who is about to be removed. */
void group_forget(Crowd *crowd, Person *person);

/* An order from outside takes a member away until it is resumed. */
void group_set_away(Crowd *crowd, Person *person, bool away);

/* For a leader: sets its pace, and leads its companions. */
void group_go_on(Crowd *crowd, Person *leader);

/* The leader first. Returns how many; 1 for someone who is alone. */
int32_t group_list(const Crowd *crowd, int32_t slot, int32_t out_slots[THRONG_MAX_GROUP]);

uint64_t group_hash(const Person *person, uint64_t hash);

static inline bool group_is_follower(const Person *person)
{
    return person->company.leader && person->company.leader != person->slot && !person->company.away;
}

#endif
