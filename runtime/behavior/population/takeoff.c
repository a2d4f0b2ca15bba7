#include "behavior/population/takeoff.h"

#include "behavior/population/displacement.h"
#include "crowd/store/entries.h"
#include "crowd/store/flyers.h"
#include "crowd/tiers/tier_moves.h"
#include "motion/orders/orders.h"

static bool take_off(Crowd *crowd, int32_t slot, bool just_spawned)
{
    Flyers *flyers = &crowd->flyers;
    if (!flyers_reserve(flyers, crowd->memory, flyers->count + 1)) return false;
    const AgentMotion motion = crowd_motion(crowd, slot);
    tier_remove_from_counts(crowd, slot);
    crowd_close_entry(crowd, slot);
    crowd->agents[slot].tier = THRONG_TIER_MID;

    const int32_t index = flyers->count++;
    Flyer *flyer = &flyers->items[index];
    *flyer = (Flyer){.slot = slot};
    crowd->entries[slot] = FIRST_FLYER + index;
    flyer_refresh(crowd, slot);
    flyer->target_speed = flyer->max_speed;
    const float speed = just_spawned ? flyer->max_speed : vec_length(motion.velocity);
    flyers->poses[index] = (FlightPose){
        .position = motion.position,
        .velocity = vec_scale(vec_from_angle(motion.heading), speed),
        .altitude = just_spawned ? flyer->preferred_altitude : LEAST_ALTITUDE,
        .facing = vec_from_angle(motion.heading),
        .speed = speed,
    };
    flyer_relocate(crowd, slot, motion.position);
    return true;
}

static bool land(Crowd *crowd, int32_t slot)
{
    if (!crowd_reserve_columns(crowd, 1)) return false;
    const AgentMotion motion = {.position = crowd_position(crowd, slot), .heading = crowd_motion(crowd, slot).heading};
    flyer_forget(crowd, slot);
    crowd_open_index(crowd, slot, &motion);
    tier_add_to_counts(crowd, slot);
    crowd_refresh(crowd, slot);
    agent_put_beside_walls(crowd, slot);
    order_after_teleport(crowd, slot);
    tier_follow_request(crowd, slot);
    return true;
}

void flyer_follow_traits(Crowd *crowd, int32_t slot, bool just_spawned)
{
    const Agent *agent = &crowd->agents[slot];
    const bool flies = flight_flies(&agent->profile->traits.flight) && !agent->body;
    if (flies == crowd_is_flying(crowd, slot)) return;
    const bool done = flies ? take_off(crowd, slot, just_spawned) : land(crowd, slot);
    crowd->flyers.waiting |= !done;
}

void flyers_prepare(Crowd *crowd)
{
    Flyers *flyers = &crowd->flyers;
    const bool waiting = flyers->waiting;
    flyers->waiting = false;
    for (int32_t slot = 1; waiting && slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile) flyer_follow_traits(crowd, slot, false);
    if (flyers->count == 0) return;
    flyers_follow_level(crowd);
    if (flyers->grid.stale) flyers_sort(flyers, &crowd->profiles, level_bounds(crowd->level));
}
