#include "crowd/defs/rosters.h"

#include <string.h>

void rosters_free(Rosters *rosters, Memory *memory)
{
    for (int32_t type = 0; type < ROSTER_TYPES; type++) {
        for (int32_t id = 0; id < rosters->by_name[type].capacity; id++)
            ARRAY_FREE(memory, rosters->by_name[type].items[id].slots);
        ARRAY_FREE(memory, rosters->by_name[type]);
    }
}

void rosters_forget(Rosters *rosters, RosterType type)
{
    for (int32_t id = 0; id < rosters->by_name[type].capacity; id++)
        rosters->by_name[type].items[id].state = ROSTER_UNKNOWN;
}

static void add(Roster *roster, Memory *memory, int32_t slot)
{
    int32_t place = roster->count++;
    if (roster->slots.count < place || place == ROSTER_CAPACITY || !ARRAY_RESERVE(memory, roster->slots, place + 1)) {
        roster->slots.count = 0;
        return;
    }
    int32_t *slots = roster->slots.items;
    for (; place > 0 && slots[place - 1] > slot; place--) slots[place] = slots[place - 1];
    slots[place] = slot;
    roster->slots.count++;
}

static void drop(Roster *roster, int32_t slot)
{
    roster->count--;
    if (roster->slots.count == 0) return;
    int32_t *slots = roster->slots.items;
    int32_t place = 0;
    for (roster->slots.count--; place < roster->count && slots[place] != slot;) place++;
    memmove(slots + place, slots + place + 1, (size_t)(roster->count - place) * sizeof slot);
}

static void tally(Roster *roster, Memory *memory, int32_t slot, int32_t change)
{
    if (!roster || roster->state != ROSTER_KEPT) return;
    if (change > 0) add(roster, memory, slot);
    else drop(roster, slot);
}

void rosters_tally(Rosters *rosters, Memory *memory, const Name *kind, const NameList *tags, int32_t slot,
                   int32_t change)
{
    if (kind) tally(BY_NAME(rosters->by_name[ROSTER_OF_KIND], kind), memory, slot, change);
    for (int32_t i = 0; tags && i < tags->count; i++)
        if (!name_list_has(&(NameList){.names = tags->names, .count = i}, tags->names[i])) /* a list may repeat one */
            tally(BY_NAME(rosters->by_name[ROSTER_OF_TAG], tags->names[i]), memory, slot, change);
}

bool rosters_begin(Rosters *rosters, Memory *memory, RosterType type, const Name *name)
{
    if (!BY_NAME_RESERVE(memory, rosters->by_name[type], name)) return false;
    Roster *roster = &rosters->by_name[type].items[name->id];
    roster->state = ROSTER_BEING_MADE;
    roster->count = roster->slots.count = 0;
    return true;
}

void rosters_fill(Rosters *rosters, Memory *memory, RosterType type, const Name *name, int32_t slot)
{
    Roster *roster = name ? BY_NAME(rosters->by_name[type], name) : NULL;
    if (roster && roster->state == ROSTER_BEING_MADE) add(roster, memory, slot);
}

void rosters_end(Rosters *rosters, RosterType type)
{
    for (int32_t id = 0; id < rosters->by_name[type].capacity; id++)
        if (rosters->by_name[type].items[id].state == ROSTER_BEING_MADE)
            rosters->by_name[type].items[id].state = ROSTER_KEPT;
}
