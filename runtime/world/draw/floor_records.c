#include "world/draw/floor_records.h"

Location drawn_location(const Floors *floors, Vec2 point, float alpha)
{
    Location location = floors_locate(floors, point);
    const Link *link = floors ? surface_link(floors, location.surface) : NULL;
    if (link) {
        location.real = vec_along(location.real, link->car.step, alpha - 1);
        location.z += link->car.climb * (alpha - 1);
    }
    return location;
}

ThrongActivity activity_on_surface(const Floors *floors, int32_t surface, ThrongActivity activity)
{
    const Link *link = floors ? surface_link(floors, surface) : NULL;
    const bool moves = activity == THRONG_ACTIVITY_WALK || activity == THRONG_ACTIVITY_RUN;
    const bool climbs = link && (link->type == THRONG_LINK_LADDER || (link->type == THRONG_LINK_STAIRS && moves));
    return climbs ? THRONG_ACTIVITY_CLIMB : activity;
}

bool surface_is_shown(const Floors *floors, int32_t surface, const Name *floor)
{
    const Link *link = surface_link(floors, surface);
    for (int32_t i = 0; link && i < link->stop_count; i++)
        if (floors->floors.items[link->stops[i].floor].surface.name == floor) return true;
    return !floor || floors_surface(floors, surface)->name == floor;
}

/* Of a lift's riders, a floor shows those who are nearest to it. */
static void place_records(InstanceRequest *request, int32_t first, int32_t surface, const Units *units,
                          const Name *floor)
{
    const Floors *floors = request->crowd->floors;
    const Link *link = surface_link(floors, surface);
    const Vec2 shift = surface_shift(floors, surface);
    const Vec2 lag = link ? vec_scale(link->car.step, (request->alpha - 1) * (float)units->meter) : vec(0, 0);
    const float sunk = link ? link->car.climb * (1 - request->alpha) : 0;
    ThrongInstance *kept = request->records + first;
    for (const ThrongInstance *record = kept; record < request->records + request->count; record++) {
        const Vec2 real = units_point_in(units, record->x, record->y);
        const bool flies = record->flags & THRONG_INSTANCE_FLYING;
        const Seam *seam = flies ? NULL : surface_seam_passed(floors, surface, vec_add(real, shift));
        Location location = {seam ? seam->other : surface, real, 0};
        location.z = surface_height(floors, location.surface, real) - sunk;
        const int32_t number = location_floor(floors, location);
        if (floor && link && link->shape && link->surface.name != floor &&
            floors->floors.items[number].surface.name != floor)
            continue;
        *kept = *record;
        kept->x += lag.x;
        kept->y += lag.y;
        kept->z += location.z * (float)units->meter;
        kept->floor = (uint8_t)number;
        kept->activity = (uint8_t)activity_on_surface(floors, location.surface, kept->activity);
        kept++;
    }
    request->count = (int32_t)(kept - request->records);
}

void write_floor_instances(InstanceRequest *request, WriteInstances *write)
{
    const Floors *floors = request->crowd->floors;
    const InstanceRequest real = *request;
    for (int32_t surface = 0; surface < floors_surface_count(floors); surface++) {
        request->shift = surface_shift(floors, surface);
        request->view = surface_box(floors, surface, real.view);
        if (box_is_empty(request->view) || !surface_is_shown(floors, surface, real.floor)) continue;
        request->units.origin_x = real.units.origin_x - units_length_out(&real.units, request->shift.x);
        request->units.origin_y = real.units.origin_y - units_length_out(&real.units, request->shift.y);
        const int32_t first = request->count;
        write(request);
        if (request->records) place_records(request, first, surface, &real.units, real.floor);
    }
    request->units = real.units;
    request->view = real.view;
    request->shift = vec(0, 0);
}
