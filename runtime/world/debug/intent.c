#include "world/debug/intent.h"

#include "motion/following/walking.h"
#include "motion/steering/flight.h"
#include "world/step/world.h"

/* Aiming takes notes in the agent's record and its journey, so it gets a copy of one, and the other is put back. */
static Vec2 wish_of_order(const FollowingPass *pass, const Mover *mover)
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
    Journey *journey = copy.order.follower ? &pass->followers->list.items[copy.order.follower - 1] : NULL;
    const Journey before = journey ? *journey : (Journey){0};
    const Vec2 wish = aim_walking(pass, &walker).wish;
    if (journey) *journey = before;
    return wish;
}

bool find_mover(ThrongWorld *world, int32_t slot, Mover *out_mover)
{
    Crowd *crowd = &world->crowd;
    if (crowd_is_flying(crowd, slot)) {
        if (crowd->flyers.order.stale) flyers_sort(&crowd->flyers, &crowd->profiles, level_bounds(crowd->level));
        *out_mover = mover_in_flight(crowd, slot, world->simd);
        return true;
    }
    if (crowd->agents[slot].body || !crowd_in_columns(crowd, slot) || stance_of(crowd, slot) == STANCE_FROZEN)
        return false;
    *out_mover = mover_in_lane(crowd, crowd->lane_of[slot]);
    if (out_mover->steering->uses == 0 && !is_pushed(&crowd->pushes, slot)) return false;
    const FollowingPass following = world_following_pass(world);
    out_mover->order = wish_of_order(&following, out_mover);
    WIDE_PICK(world->simd, flock_alone)(crowd, out_mover);
    return true;
}

Intent intent_of(const Crowd *crowd, int32_t slot)
{
    if (crowd->agents[slot].body || !crowd_in_columns(crowd, slot))
        return (Intent){.wish = crowd_velocity(crowd, slot)};
    const Columns *c = &crowd->store.now;
    const int32_t lane = crowd->lane_of[slot];
    const Vec2 wish = vec(c->wish_x[lane], c->wish_y[lane]);
    return (Intent){wish, vec_sub(vec(c->want_x[lane], c->want_y[lane]), wish)};
}
