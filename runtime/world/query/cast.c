#include "world/query/cast.h"

#include "crowd/store/crowd_cast.h"

typedef struct CastTargets {
    const AgentFilter *filter;
    int32_t spared;
} CastTargets;

static bool can_be_hit(void *context, int32_t slot, Vec2 position)
{
    const CastTargets *targets = context;
    return slot != targets->spared && filter_matches(targets->filter, slot, position);
}

/* The agents come first, as in a crowd they leave the least of the way to be searched again. */
CastHit cast_first_hit(const AgentFilter *filter, Vec2 from, Vec2 to, float radius, int32_t spared)
{
    const Level *level = filter->crowd->level;
    const Box bounds = level_bounds(level);
    if (!box_contains(bounds, from)) return (CastHit){true, from, 0};
    const Vec2 direction = vec_unit(vec_sub(to, from));
    /* An end that lies far beyond the level's edge would cost the hit its precision. */
    CrowdCast cast = {from,
                      vec_is_zero(direction) ? vec(1, 0) : direction,
                      radius,
                      can_be_hit,
                      &(CastTargets){filter, spared},
                      .length = min_float(vec_distance(from, to), vec_distance(bounds.low, bounds.high) + 1)};
    crowd_cast(filter->crowd, filter->simd, &cast);
    const Vec2 end = vec_along(from, cast.direction, cast.length);
    const float share = level_cast(level, from, end, radius);
    if (share < 1) return (CastHit){true, vec_lerp(from, end, share), 0};
    return (CastHit){cast.slot != 0, end, cast.slot};
}
