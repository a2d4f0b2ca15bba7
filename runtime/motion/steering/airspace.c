#include "motion/steering/airspace.h"

static const float AREA_STRIDE = 1; /* m between looks at the ground along a line */

enum { MOST_STRIDES = 64, RING_POINTS = 16, RINGS = 15 };

/* The areas of a kind that walks are for the ground, and do not bind one of them who has taken off. */
static bool keeps_to_areas(const Profile *profile)
{
    return mask_is_restricted(&profile->mask) &&
           (flight_flies(&profile->kind->traits.flight) || profile->own.areas || profile->own.avoid_areas);
}

Airspace airspace_of(const Flyers *flyers, const Flyer *flyer, const FlightPose *pose)
{
    const Profile *profile = flyers->grid.profiles->by_id.items[flyer->profile];
    Airspace air = {flyers->skyline, NULL, pose->position, pose->altitude, false};
    if (!keeps_to_areas(profile)) return air;
    air.is_astray = !level_allows(air.skyline->level, &profile->mask, pose->position);
    air.mask = air.is_astray ? NULL : &profile->mask;
    return air;
}

bool airspace_is_clear(const Airspace *air, Vec2 to, float clearance)
{
    if (!skyline_is_clear(air->skyline, air->position, to, air->altitude, clearance)) return false;
    if (!air->mask) return true;
    const Level *level = air->skyline->level;
    if (level_line_is_avoided(level, air->mask, air->position, to)) return false;
    if (air->mask->only_count == 0) return true;
    const int32_t strides = min_int(1 + (int32_t)(vec_distance(air->position, to) / AREA_STRIDE), MOST_STRIDES);
    for (int32_t i = 1; i < strides; i++)
        if (!level_allows(level, air->mask, vec_lerp(air->position, to, (float)i / (float)strides))) return false;
    return level_allows(level, air->mask, to);
}

static bool nearest_area(const Things *things, const NameList *areas, Vec2 from, Vec2 *out_point)
{
    float least = INFINITY;
    for (int32_t i = 0; i < areas->count; i++) {
        const Thing *area = thing_named(things, areas->names[i], THRONG_THING_AREA);
        if (!area || !area->region) continue;
        const Vec2 point = region_nearest(area->region, from);
        if (vec_distance(point, from) >= least) continue;
        least = vec_distance(point, from);
        *out_point = point;
    }
    return least > 0 && least < INFINITY;
}

bool airspace_way_back(const Airspace *air, const Things *things, const Profile *profile, Vec2 *out_point)
{
    if (profile->mask.only_count > 0 && nearest_area(things, profile->traits.areas, air->position, out_point))
        return true;
    for (uint32_t ring = 0; ring < RINGS; ring++)
        for (int32_t i = 0; i < RING_POINTS; i++) {
            *out_point = vec_along(air->position, vec_from_angle(angle_wrap((float)i * (2 * PI / RING_POINTS))),
                                   (float)(1U << ring));
            if (box_contains(air->skyline->bounds, *out_point) &&
                level_allows(air->skyline->level, &profile->mask, *out_point))
                return true;
        }
    return false;
}
