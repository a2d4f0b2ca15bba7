#include "crowd/store/knocks.h"

bool knocks_reserve(Knocks *knocks, Memory *memory, int32_t slots)
{
    return ARRAY_EXTEND(memory, knocks->list, slots) && ARRAY_RESERVE(memory, knocks->numbers, slots);
}

void knocks_free(Knocks *knocks, Memory *memory)
{
    ARRAY_FREE(memory, knocks->list);
    ARRAY_FREE(memory, knocks->numbers);
}

void knock_add(Knocks *knocks, int32_t slot, Vec2 velocity)
{
    int32_t *number = &knocks->numbers.items[slot];
    if (!*number) {
        knocks->list.items[knocks->list.count++] = (Knock){.slot = slot};
        *number = knocks->list.count;
    }
    Knock *knock = &knocks->list.items[*number - 1];
    knock->velocity = vec_limit(vec_add(knock->velocity, velocity), MOST_KNOCK);
}

void knock_drop(Knocks *knocks, int32_t slot)
{
    Knock *knock = knock_of(knocks, slot);
    if (!knock) return;
    *knock = knocks->list.items[--knocks->list.count];
    knocks->numbers.items[knock->slot] = knocks->numbers.items[slot];
    knocks->numbers.items[slot] = 0;
}
