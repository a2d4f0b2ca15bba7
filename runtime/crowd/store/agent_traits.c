#include "crowd/store/agent_traits.h"

static const float HURRY = 0.2F; /* the most assertive walk faster than the least by this share */

float crowd_draw_trait(const Crowd *crowd, const Traits *traits, ThrongAgentId id, ThrongTraitKey key)
{
    if (!(traits->given & 1U << key)) return TRAIT_SPECS[key].default_value;
    const TraitRange range = traits->numbers[key];
    return range.low + (range.high - range.low) * hash_unit(hash_mix(hash_mix(~crowd->seed, id), trait_salt(key)));
}

/* From 20 to 70 these are the speeds of RiMEA's test 7, over that at 30. The two ends are our own guess. */
static float pace_at_age(float years)
{
    static const Vec2 CURVE[] = {{0, 0.3F},   {10, 0.85F}, {20, 1.05F}, {30, 1},    {40, 0.96F},
                                 {50, 0.92F}, {60, 0.82F}, {70, 0.69F}, {120, 0.2F}};
    const Vec2 *from = CURVE;
    while (from + 2 < CURVE + COUNT_OF(CURVE) && years >= from[1].x) from++;
    return from->y + (from[1].y - from->y) * (years - from->x) / (from[1].x - from->x);
}

float agent_usual_pace(const Crowd *crowd, int32_t slot)
{
    if (!(crowd->agents[slot].profile->traits.given & (1U << THRONG_TRAIT_AGE | 1U << THRONG_TRAIT_ASSERTIVENESS)))
        return 1;
    return pace_at_age(agent_trait(crowd, slot, THRONG_TRAIT_AGE)) *
           (1 + HURRY * (agent_trait(crowd, slot, THRONG_TRAIT_ASSERTIVENESS) - 0.5F));
}

bool agent_set_pace(Crowd *crowd, int32_t slot, float factor)
{
    Agent *agent = &crowd->agents[slot];
    const float steps = (agent_usual_pace(crowd, slot) * factor - 1) * PACE_STEPS;
    const int32_t pace = (int32_t)floorf(clamp_float(steps + 0.5F, -PACE_STEPS, INT8_MAX));
    const bool changed = pace != agent->pace;
    agent->pace = pace;
    return changed;
}
