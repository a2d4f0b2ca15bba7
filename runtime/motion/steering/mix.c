#include "motion/steering/mix.h"

#include "motion/steering/context.h"
#include "motion/steering/steering_behaviors.h"

static SteeringOutput add_share(SteeringOutput sum, SteeringOutput output, float share)
{
    return (SteeringOutput){vec_along(sum.delta_v, output.delta_v, share), sum.gain + output.gain * share, 0};
}

/* Each in turn takes what it can of the force that those before it have left. */
static void allocate_by_priority(const Mover *mover, SteeringMix *mix)
{
    float left = mover->most_delta_v;
    for (int32_t i = 0; i < mover->steering->count; i++) {
        const float asked = vec_length(mix->outputs[i].delta_v);
        mix->shares[i] = asked > left ? left / asked : 1;
        left = max_float(left - asked, 0);
    }
}

/* The gain of the order of someone who is not on the way, which is mostly to stand. */
static float standing_gain(const Crowd *crowd, const Mover *mover, float others_gain)
{
    if (mover->airborne || is_pushed(&crowd->pushes, mover->slot)) return 0;
    if (mover->state == MOVER_HOLDING) return max_float(1 - 2 * others_gain, 0);
    return others_gain > 0 ? 0 : 1;
}

/* Returns whether any but the order asks for anything. */
static bool gather_outputs(const SteeringPass *pass, const Mover *mover, SteeringMix *mix)
{
    const Steering *steering = mover->steering;
    const uint32_t active = mover->state == MOVER_HOLDING ? URGENT_BITS : ~(uint32_t)BEHAVIOR_BIT(ORDER);
    Behavior own;
    int32_t order = 0;
    float gain = 0;
    bool any = false;
    for (int32_t i = 0; i < steering->count; i++) {
        const Behavior *behavior = agent_behavior(pass->crowd, mover->slot, &steering->behaviors[i], &own);
        const SteeringOutput output =
            active & 1U << behavior->type ? behavior_output(pass, mover, behavior) : (SteeringOutput){0};
        if (behavior->type == THRONG_BEHAVIOR_ORDER) order = i;
        mix->outputs[i] = output;
        mix->shares[i] = 1;
        gain += output.gain;
        any |= output.gain > 0 || !vec_is_zero(output.delta_v);
    }
    const bool ordered = mover->state == MOVER_ORDERED;
    gain = ordered ? agent_behavior(pass->crowd, mover->slot, &steering->behaviors[order], &own)->weight
                   : standing_gain(pass->crowd, mover, gain);
    mix->outputs[order] = (SteeringOutput){vec_scale(vec_sub(mover->order, mover->velocity), gain), gain, 0};
    return any;
}

/* An order knows where the agent may walk. Without one, a preferred velocity into a barred area is turned from it. */
static Vec2 keep_to_areas(const Crowd *crowd, const Mover *mover, Vec2 preferred)
{
    enum { TURNS = 16 };
    const float stopping = vec_length(mover->velocity) * (mover->step + 1 / mover->rate);
    const Vec2 probe = vec_scale(vec_unit(preferred), mover->radius + 2 * stopping);
    const float side = vec_cross(preferred, mover->heading) < 0 ? -1.0F : 1.0F;
    for (int32_t i = 0; i < TURNS; i++) {
        const int32_t steps = i % 2 ? (i + 1) / 2 : -i / 2;
        const Vec2 turn = vec_from_angle(side * (float)steps * (2 * PI / TURNS));
        if (level_allows(crowd->level, &mover->profile->mask, vec_add(mover->position, vec_turn(probe, turn))))
            return vec_turn(preferred, turn);
    }
    return preferred;
}

Vec2 steer_mix(const SteeringPass *pass, const Mover *mover, SteeringMix *out_mix)
{
    SteeringMix own;
    SteeringMix *mix = out_mix ? out_mix : &own;
    const Steering *steering = mover->steering;
    if (!gather_outputs(pass, mover, mix) && mover->state == MOVER_HOLDING && !mover->airborne) return mover->order;

    const bool by_context = steering->mixer == THRONG_MIXER_CONTEXT;
    if (steering->mixer == THRONG_MIXER_PRIORITY) allocate_by_priority(mover, mix);
    SteeringOutput sum = by_context ? context_choose(pass, mover, mix) : (SteeringOutput){0};
    for (int32_t i = 0; i < steering->count; i++)
        if (!by_context || mix->outputs[i].gain == 0) sum = add_share(sum, mix->outputs[i], mix->shares[i]);

    /* To close more than the whole gap before the next decision would be to overshoot, and shake. */
    const float steadied = 1 / max_float(sum.gain * min_float(mover->rate * mover->step, 1), 1);
    const Vec2 delta_v = vec_limit(vec_scale(sum.delta_v, steadied), mover->most_delta_v);
    const Vec2 preferred = vec_limit(vec_add(mover->velocity, delta_v), mover->speed);
    const bool minds_areas = is_confined(mover->profile) && mover->state != MOVER_ORDERED && !mover->airborne;
    return minds_areas ? keep_to_areas(pass->crowd, mover, preferred) : preferred;
}
