/* For kernels: which lanes of a block use an avoidance model. */
#ifndef THRONG_PHYSICS_MODEL_LANES_H
#define THRONG_PHYSICS_MODEL_LANES_H

#include "base/simd/wide.h"
#include "motion/physics/physics.h"

/* An x for the lanes that are not a kernel's to steer: from there they see neither agents nor padding. */
#define OUT_OF_SIGHT 1e7F

static const float DEFERENCE = 2.5F; /* how strongly a difference in rank shifts a sidestep to the lower */

WIDE_INLINE ThrongAvoidance model_at_index(const PhysicsPass *pass, int32_t index)
{
    return traits_avoidance(&pass->profiles->by_id.items[pass->store->now.profile[index]]->traits);
}

WIDE_INLINE Mask lanes_of_model(const PhysicsPass *pass, int32_t block, ThrongAvoidance model)
{
    const Profiles *profiles = pass->profiles;
    if (profiles->avoiding[model] == profiles->by_id.count - profiles->free_ids.count) return wide_mask(UINT32_MAX);
    uint32_t lanes = 0;
    int32_t unlike = 0;
    for (int lane = 0; lane < WIDE_LANES; lane++)
        unlike |= pass->store->now.profile[block + lane] ^ pass->store->now.profile[block];
    if (!unlike) return wide_mask(model_at_index(pass, block) == model ? UINT32_MAX : 0);
    for (int lane = 0; lane < WIDE_LANES; lane++)
        lanes |= (uint32_t)(model_at_index(pass, block + lane) == model) << (uint32_t)lane;
    return wide_mask(lanes);
}

#endif
