
#include "behavior/activities/group.h"

int32_t group_list(const Activities *activities, int32_t slot, int32_t out_slots[THRONG_MAX_GROUP])
{
    const int32_t leader = activities->crowd->agents[slot].person ? person_of(activities, slot)->company.leader : 0;
    out_slots[0] = leader ? leader : slot;
    int32_t count = 1;
    for (; leader && person_of(activities, out_slots[count - 1])->company.next != leader; count++)
        out_slots[count] = person_of(activities, out_slots[count - 1])->company.next;
    return count;
}

void group_set_leader(Activities *activities, const int32_t *slots, int32_t count, int32_t leader)
{
    for (int32_t i = 0; i < count; i++) person_of(activities, slots[i])->company.leader = leader;
}

void group_rejoin(Activities *activities, Person *person)
{
    Membership *company = &person->company;
    if (!company->leader || !company->away) return;
    company->away = false;
    company->stage = COMPANY_WALKING;
    if (!person_of(activities, company->leader)->company.away) return;
    int32_t slots[THRONG_MAX_GROUP];
    group_set_leader(activities, slots, group_list(activities, person->slot, slots), person->slot);
}

uint64_t group_hash(const Person *person, uint64_t hash)
{
    const Membership *company = &person->company;
    const uint64_t parts[] = {(uint64_t)company->leader, (uint64_t)company->next, company->stage, company->lost,
                              company->away};
    hash = hash_words(hash, parts, COUNT_OF(parts));
    return hash_double(hash_double(hash_double(hash, company->crush), company->heading.x), company->heading.y);
}
