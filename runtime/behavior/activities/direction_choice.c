#include "behavior/activities/direction_choice.h"

static const float LONGEST_LEG = 6.0F; /* m */
static const float SHORTEST_LEG = 1.0F;
static const float STOP_SHORT = 0.8F;    /* m before a wall */
static const float CORNER_MARGIN = 0.2F; /* m kept from corners, where there is room for it */
static const float MASK_STEP = 0.5F;     /* m between looks at the ground */

enum { WAYS = 20 };

static float depth_of(const Crowd *crowd, const Agent *agent, Vec2 from, Vec2 direction, float radius)
{
    const AreaMask *mask = &agent->profile->mask;
    const float depth =
        DIRECTION_REACH * level_sweep(crowd->level, from, vec_along(from, direction, DIRECTION_REACH), radius);
    const int32_t steps = mask_is_restricted(mask) ? (int32_t)(depth / MASK_STEP) : 0;
    for (int32_t step = 1; step <= steps; step++)
        if (!level_allows(crowd->level, mask, vec_along(from, direction, MASK_STEP * (float)step)))
            return MASK_STEP * (float)step;
    return depth;
}

bool direction_choose(Crowd *crowd, int32_t slot, const DirectionScorer *scorer, Vec2 *out_end)
{
    const Agent *agent = &crowd->agents[slot];
    const Vec2 from = crowd_position(crowd, slot);
    const float radius =
        agent_radius(agent) + (level_fits(crowd->level, from, agent_radius(agent) + CORNER_MARGIN) ? CORNER_MARGIN : 0);
    const float twist = hash_unit(crowd_random_bits(crowd, slot)) - 0.5F;
    const float favorite = vec_angle(scorer->favorite);
    float best = -INFINITY;
    for (int32_t way = 0; way < WAYS; way++) {
        const int32_t turn = way % 2 ? -(way + 1) / 2 : way / 2;
        DirectionOption option = {from,
                                  .direction = vec_from_angle(favorite + ((float)turn + twist) * (2 * PI / WAYS))};
        if (scorer->at_most && scorer->at_most(scorer->context, option.direction) <= best) continue;
        option.depth = depth_of(crowd, agent, from, option.direction, radius);
        if (option.depth < SHORTEST_LEG + STOP_SHORT) continue;
        option.end = vec_along(from, option.direction, min_float(option.depth - STOP_SHORT, LONGEST_LEG));
        const float points = scorer->score(scorer->context, &option);
        if (points > best) *out_end = option.end;
        best = max_float(best, points);
    }
    return best > -INFINITY;
}
