#include "behavior/activities/character.h"

#include "behavior/activities/activities.h"

static const float HURRY = 0.2F;   /* share of the pace between the least assertive and the most */
static const float SHYNESS = 0.5F; /* priority lost for each metre of personal space */

/* From 20 to 70 these are the speeds of RiMEA's test 7, over that at 30. The two ends are our own guess. */
static float pace_at_age(float years)
{
    static const Vec2 CURVE[] = {{0, 0.3F},   {10, 0.85F}, {20, 1.05F}, {30, 1},    {40, 0.96F},
                                 {50, 0.92F}, {60, 0.82F}, {70, 0.69F}, {120, 0.2F}};
    const Vec2 *from = CURVE;
    while (from + 2 < CURVE + COUNT_OF(CURVE) && years >= from[1].x) from++;
    return from->y + (from[1].y - from->y) * (years - from->x) / (from[1].x - from->x);
}

float character_pace(const Crowd *crowd, int32_t slot)
{
    return pace_at_age(character_trait(crowd, slot, THRONG_TRAIT_AGE)) *
           (1 + HURRY * (character_trait(crowd, slot, THRONG_TRAIT_ASSERTIVENESS) - 0.5F));
}

bool character_set_pace(Crowd *crowd, int32_t slot, float factor)
{
    Agent *agent = &crowd->agents[slot];
    const float steps = (character_pace(crowd, slot) * factor - 1) * PACE_STEPS;
    const int32_t pace = (int32_t)floorf(clamp_float(steps + 0.5F, -PACE_STEPS, INT8_MAX));
    const bool changed = pace != agent->pace;
    agent->pace = pace;
    return changed;
}

void character_follow_traits(Crowd *crowd, int32_t slot)
{
    Agent *agent = &crowd->agents[slot];
    const Traits *traits = &agent->profile->traits;
    if (!(traits->given >> KEPT_TRAITS) && !agent->person && !agent->pace) return;
    if (!((agent->overridden | traits->given) & 1U << THRONG_TRAIT_PRIORITY))
        agent->numbers[THRONG_TRAIT_PRIORITY] =
            max_float(0, character_trait(crowd, slot, THRONG_TRAIT_ASSERTIVENESS) -
                             SHYNESS * character_trait(crowd, slot, THRONG_TRAIT_PERSONAL_SPACE));
    const bool stranger = !agent->body && character_trait(crowd, slot, THRONG_TRAIT_FAMILIARITY) < 1;
    /* Without memory a stranger knows the way. */
    if (stranger) person_make(crowd, slot);
    if (agent->person) person_of(crowd, slot)->trip.stranger = stranger;
    character_set_pace(crowd, slot, agent->person ? person_of(crowd, slot)->pace : 1);
}
