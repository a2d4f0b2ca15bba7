#include "crowd/store/pushes.h"

#include "base/core/random.h"

bool pushes_reserve(Pushes *pushes, Memory *memory, int32_t slots)
{
    if (!ARRAY_RESERVE(memory, pushes->forces, slots)) return false;
    pushes->forces.count = max_int(pushes->forces.count, slots);
    return true;
}

void push_set(Pushes *pushes, int32_t slot, Vec2 force)
{
    if (slot >= pushes->forces.count) return;
    pushes->pushed += vec_is_zero(pushes->forces.items[slot]) - vec_is_zero(force);
    pushes->forces.items[slot] = force;
}
