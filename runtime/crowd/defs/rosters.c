#include "crowd/defs/rosters.h"

#include <string.h>

void rosters_free(Rosters *rosters, Memory *memory)
{
    for (int32_t type = 0; type < ROSTER_TYPES; type++) {
        for (int32_t id = 0; id < rosters->by_name[type].capacity; id++)
            memory_free(memory, rosters->by_name[type].items[id]);
        ARRAY_FREE(memory, rosters->by_name[type]);
    }
}

void rosters_forget(Rosters *rosters)
{
    for (int32_t type = 0; type < ROSTER_TYPES; type++)
        for (int32_t id = 0; id < rosters->by_name[type].capacity; id++)
            if (rosters->by_name[type].items[id]) rosters->by_name[type].items[id]->counted = false;
}

Roster *rosters_begin(Rosters *rosters, Memory *memory, RosterType type, const Name *name)
{
    if (!BY_NAME_RESERVE(memory, rosters->by_name[type], name)) return NULL;
    Roster **entry = &rosters->by_name[type].items[name->id];
    if (!*entry) *entry = NEW(memory, Roster, 1);
    if (!*entry) return NULL;
    (*entry)->count = 0;
    (*entry)->counted = (*entry)->listed = true;
    return *entry;
}

void roster_add(Roster *roster, int32_t slot)
{
    int32_t place = roster->count++;
    roster->listed &= roster->count <= ROSTER_CAPACITY;
    if (!roster->listed) return;
    for (; place > 0 && roster->slots[place - 1] > slot; place--) roster->slots[place] = roster->slots[place - 1];
    roster->slots[place] = slot;
}

static void roster_remove(Roster *roster, int32_t slot)
{
    roster->count--;
    if (!roster->listed) return;
    int32_t place = 0;
    while (place < roster->count && roster->slots[place] != slot) place++;
    memmove(roster->slots + place, roster->slots + place + 1, (size_t)(roster->count - place) * sizeof slot);
}

static void tally(Roster *const *entry, int32_t slot, int32_t change)
{
    if (!entry || !*entry || !(*entry)->counted) return;
    if (change > 0) roster_add(*entry, slot);
    else roster_remove(*entry, slot);
}

void rosters_tally(Rosters *rosters, const Name *kind, const NameList *tags, int32_t slot, int32_t change)
{
    if (kind) tally(BY_NAME(rosters->by_name[ROSTER_OF_KIND], kind), slot, change);
    for (int32_t i = 0; tags && i < tags->count; i++)
        if (!name_list_has(&(NameList){.names = tags->names, .count = i}, tags->names[i])) /* a list may repeat one */
            tally(BY_NAME(rosters->by_name[ROSTER_OF_TAG], tags->names[i]), slot, change);
}
