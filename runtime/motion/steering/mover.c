#include "motion/steering/mover.h"

#include "motion/following/walker.h"

static const float NEAR_SPOT = 3; /* m: from here steering leaves a walker to reach the spot that it was dealt */

static float draw(const Crowd *crowd, int32_t slot, TraitRange range, uint64_t salt, float otherwise)
{
    if (range.high == range.low) return range.high > 0 ? range.high : otherwise;
    const uint64_t bits = hash_mix(hash_mix(~crowd->seed, crowd_id(crowd, slot)), salt);
    return range.low + (range.high - range.low) * hash_unit(bits);
}

Inertia inertia_of(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    const Traits *traits = &agent->profile->traits;
    return (Inertia){draw(crowd, slot, traits->mass, MASS_SALT, 1),
                     draw(crowd, slot, traits->max_force, MAX_FORCE_SALT, agent->numbers[THRONG_TRAIT_ACCELERATION])};
}

MoverState mover_state(const Crowd *crowd, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    if (crowd->tiers.frozen[agent->tier]) return MOVER_FROZEN;
    const bool near_spot =
        order_is_dealt(&agent->order) && vec_distance(agent->order.spot, crowd_position(crowd, slot)) < NEAR_SPOT;
    if (order_is_walking(&agent->order) && !order_holds_place(&agent->order) && !near_spot) return MOVER_ORDERED;
    return agent_roams(crowd, slot) ? MOVER_ROAMING : MOVER_HOLDING;
}

Mover mover_of(const Crowd *crowd, int32_t slot, Vec2 position, Vec2 velocity, Vec2 heading)
{
    static const Behavior ALWAYS[] = {{THRONG_BEHAVIOR_PUSH, .weight = 1}, {THRONG_BEHAVIOR_ORDER, .weight = 1}};
    static const Steering NO_STEERING = {.count = COUNT_OF(ALWAYS), .behaviors = (Behavior *)ALWAYS};
    const Agent *agent = &crowd->agents[slot];
    const Steering *steering = agent->profile->traits.steering;
    const Inertia inertia = inertia_of(crowd, slot);
    const float pace = max_float(agent_speed(agent), 0.5F);
    const float rate = min_float(agent->numbers[THRONG_TRAIT_ACCELERATION] / pace, THRONG_TICKS_PER_SECOND);
    return (Mover){
        .slot = slot,
        .profile = agent->profile,
        .steering = steering ? steering : &NO_STEERING,
        .state = mover_state(crowd, slot),
        .position = position,
        .velocity = velocity,
        .heading = heading,
        .radius = agent_radius(agent),
        .speed = agent_speed(agent),
        .rate = rate,
        .step = (float)crowd->tiers.mid_ticks * TICK_SECONDS,
        .mass = inertia.mass,
        .most_delta_v = inertia.max_force / (inertia.mass * rate),
    };
}

Mover mover_body_at_index(const Crowd *crowd, int32_t index)
{
    const Columns *c = &crowd->store.now;
    const Vec2 velocity = column_velocity(c, index);
    const float speed = vec_length(velocity);
    const Vec2 heading =
        speed > HEADING_SPEED ? vec_scale(velocity, 1 / speed) : vec_from_angle(c->pose.heading[index]);
    return (Mover){.slot = c->slot[index],
                   .position = column_position(c, index),
                   .velocity = velocity,
                   .heading = heading,
                   .radius = c->radius[index],
                   .speed = c->speed[index],
                   .clearance = c->clearance[index]};
}

Mover mover_at_index(const Crowd *crowd, int32_t index)
{
    const Mover body = mover_body_at_index(crowd, index);
    return mover_of(crowd, body.slot, body.position, body.velocity, body.heading);
}
