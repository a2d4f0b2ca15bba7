#include "crowd/defs/behaviors.h"

void steering_release(Steering *steering, Memory *memory)
{
    if (!steering || --steering->shared.users > 0) return;
    for (int32_t i = 0; i < steering->count; i++) {
        region_release(steering->behaviors[i].target.region);
        region_release(steering->behaviors[i].other.region);
    }
    memory_free(memory, steering);
}
