#include "crowd/defs/borders.h"

#include "crowd/defs/model.h"

static const float PROBE = 1.0F;           /* m to each side, in which an allowed area is searched for its edge */
static const float CROSSING_PROBE = 0.05F; /* m */

static const Region *area_named(const Things *things, const Name *name)
{
    const Thing *area = thing_named(things, name, THRONG_THING_AREA);
    return area ? area->region : NULL;
}

static bool is_in_any(const Things *things, const NameList *areas, Vec2 point)
{
    for (int32_t i = 0; i < areas->count; i++) {
        const Region *area = area_named(things, areas->names[i]);
        if (area && region_contains(area, point)) return true;
    }
    return false;
}

static bool border_allows(const Things *things, const Profile *profile, Vec2 point)
{
    if (profile->mask.avoid_count && is_in_any(things, profile->traits.avoid_areas, point)) return false;
    return !profile->mask.only_count || is_in_any(things, profile->traits.areas, point);
}

float border_clearance(const Things *things, const Profile *profile, Vec2 point, float most)
{
    float clearance = most;
    for (int32_t i = 0; i < profile->mask.avoid_count; i++) {
        const Region *area = area_named(things, profile->traits.avoid_areas->names[i]);
        if (area && box_overlaps(region_bounds(area), box_around(point, clearance)))
            clearance = min_float(clearance, vec_distance(region_nearest(area, point), point));
    }
    if (!profile->mask.only_count || clearance < BORDER_NEAR) return clearance;
    for (uint32_t corner = 0; corner < 4; corner++)
        if (!is_in_any(things, profile->traits.areas,
                       vec_add(point, vec(corner & 1U ? PROBE : -PROBE, corner & 2U ? PROBE : -PROBE))))
            return 0;
    return min_float(clearance, PROBE);
}

/* Squarely, that is: one who merely grazes the border slides along it. */
static bool means_to_cross(const Things *things, const Profile *profile, Vec2 from, Vec2 preferred)
{
    if (vec_dot(preferred, preferred) <= WALKING_SPEED * WALKING_SPEED) return false;
    const Vec2 probe = vec_scale(vec_unit(preferred), CROSSING_PROBE);
    const Vec2 ahead = vec_add(from, probe);
    return !border_allows(things, profile, vec_add(ahead, vec_right(probe))) &&
           !border_allows(things, profile, vec_sub(ahead, vec_right(probe)));
}

Vec2 border_keep(const Things *things, const Profile *profile, Vec2 from, Vec2 to, Vec2 preferred)
{
    if (border_allows(things, profile, to) || !border_allows(things, profile, from)) return to;
    if (means_to_cross(things, profile, from, preferred)) return to;

    /* The step's own share along directions ever farther to either side of it. */
    static const Vec2 TURNS[] = {{0.93F, 0.25F}, {0.75F, 0.43F}, {0.41F, 0.49F}, {0.12F, 0.32F}};
    const Vec2 step = vec_sub(to, from);
    for (int32_t i = 0; i < 2 * COUNT_OF(TURNS); i++) {
        const Vec2 turn = TURNS[i / 2];
        const Vec2 end = vec_along(vec_along(from, step, turn.x), vec_right(step), i % 2 ? -turn.y : turn.y);
        if (border_allows(things, profile, end)) return end;
    }
    return from;
}
