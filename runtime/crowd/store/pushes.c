#include "crowd/store/pushes.h"

bool pushes_reserve(SteeringState *state, Memory *memory, int32_t slots)
{
    if (!ARRAY_RESERVE(memory, state->pushes, slots)) return false;
    state->pushes.count = max_int(state->pushes.count, slots);
    return true;
}

void push_set(SteeringState *state, int32_t slot, Vec2 force)
{
    if (slot >= state->pushes.count) return;
    state->pushed += vec_is_zero(state->pushes.items[slot]) - vec_is_zero(force);
    state->pushes.items[slot] = force;
}

uint64_t steering_state_hash(const SteeringState *state, uint64_t hash)
{
    for (int32_t slot = 0; slot < state->pushes.count; slot++) {
        const Vec2 push = state->pushes.items[slot];
        if (!vec_is_zero(push)) hash = hash_double(hash_double(hash_mix(hash, (uint64_t)slot), push.x), push.y);
    }
    return hash;
}

void steering_state_free(SteeringState *state, Memory *memory)
{
    ARRAY_FREE(memory, state->pushes);
    ARRAY_FREE(memory, state->flows);
}
