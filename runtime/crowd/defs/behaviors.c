#include "crowd/defs/behaviors.h"

#include "base/core/random.h"

Behavior behavior_draw(const Behavior *behavior, uint64_t bits)
{
    Behavior own = *behavior;
    const BehaviorSpreads *spreads = &behavior->spreads;
    bits = hash_mix(bits, behavior->type);
    own.weight -= spreads->weight * hash_unit(hash_mix(bits, 0));
    own.radius -= spreads->radius * hash_unit(hash_mix(bits, 1));
    own.field_of_view -= spreads->field_of_view * hash_unit(hash_mix(bits, 2));
    own.distance -= spreads->distance * hash_unit(hash_mix(bits, 3));
    own.lookahead -= spreads->lookahead * hash_unit(hash_mix(bits, 4));
    own.jitter -= spreads->jitter * hash_unit(hash_mix(bits, 5));
    if (own.radius_is_sight) own.sight = own.radius;
    if (spreads->field_of_view > 0) own.view_cosine = view_cosine_of(own.field_of_view);
    return own;
}

void steering_release(Steering *steering, Memory *memory)
{
    if (!steering || --steering->shared.users > 0) return;
    for (int32_t i = 0; i < steering->count; i++) {
        region_release(steering->behaviors[i].target.region);
        region_release(steering->behaviors[i].other.region);
    }
    memory_free(memory, steering);
}
