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

uint64_t pushes_hash(const Pushes *pushes, uint64_t hash)
{
    for (int32_t slot = 0; slot < pushes->forces.count; slot++) {
        const Vec2 push = pushes->forces.items[slot];
        if (!vec_is_zero(push)) hash = hash_double(hash_double(hash_mix(hash, (uint64_t)slot), push.x), push.y);
    }
    return hash;
}
