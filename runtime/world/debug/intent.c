#include "world/debug/intent.h"

#include "motion/following/walking.h"
#include "motion/steering/flight.h"
#include "motion/steering/steering.h"
#include "world/step/world.h"

/* Aiming takes notes in the agent's record and its journey, so it gets a copy of one, and the other is put back. */
static Vec2 preferred_by_order(const FollowingPass *pass, const Mover *mover)
{
    const Crowd *crowd = pass->crowd;
    Agent copy = crowd->agents[mover->slot];
    const Walker walker = {
        .agent = &copy,
        .slot = mover->slot,
        .position = mover->position,
        .velocity = mover->velocity,
        .radius = mover->radius,
        .speed = mover->speed,
    };
    if (!order_is_walking(&copy.order)) return vec(0, 0);
    RouteFollower *follower = copy.order.follower ? &pass->followers->list.items[copy.order.follower - 1] : NULL;
    const RouteFollower before = follower ? *follower : (RouteFollower){0};
    const Vec2 preferred = decide_walking(pass, &walker).preferred;
    if (follower) *follower = before;
    return preferred;
}

bool find_mover(ThrongWorld *world, int32_t slot, Mover *out_mover)
{
    Crowd *crowd = &world->crowd;
    if (crowd_is_flying(crowd, slot)) {
        if (crowd->flyers.grid.stale) flyers_sort(&crowd->flyers, &crowd->profiles, level_bounds(crowd->level));
        *out_mover = mover_in_flight(crowd, slot, world->simd);
        return true;
    }
    if (crowd->agents[slot].body || !crowd_in_columns(crowd, slot) || mover_state(crowd, slot) == MOVER_FROZEN)
        return false;
    *out_mover = mover_at_index(crowd, crowd->entries[slot]);
    if (out_mover->steering->uses == 0 && !is_pushed(&crowd->pushes, slot)) return false;
    const FollowingPass following = world_following_pass(world);
    out_mover->order = preferred_by_order(&following, out_mover);
    WIDE_PICK(world->simd, flock_alone)(crowd, out_mover);
    return true;
}

Intent intent_of(const Crowd *crowd, int32_t slot)
{
    if (crowd->agents[slot].body || !crowd_in_columns(crowd, slot))
        return (Intent){.preferred = crowd_velocity(crowd, slot)};
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->entries[slot];
    const Vec2 preferred = vec(c->preferred_vx[lane], c->preferred_vy[lane]);
    return (Intent){preferred, vec_sub(vec(c->target_vx[lane], c->target_vy[lane]), preferred)};
}
