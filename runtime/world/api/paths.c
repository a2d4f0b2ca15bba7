/* The shortest way between two points, as a query. */
#include "world/scene/defs.h"
#include "world/scene/reader.h"
#include "world/step/world.h"

ThrongStatus throng_world_path(ThrongWorld *world, const ThrongPathQueryDef *query, ThrongWay *out_way)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_way);
    READ_DEF(ThrongPathQueryDef, def, DEFAULT_DEFS.path_query, query, 0, &world->error);
    Kind *kind;
    RouteRequest request = {.radius = DEFAULT_RADIUS};
    TRY(read_point(&world->reader, "from", def.from_x, def.from_y, &request.from));
    TRY(read_point(&world->reader, "to", def.to_x, def.to_y, &request.to));
    TRY(read_kind(&world->reader, def.kind, &kind));
    if (kind->traits.given & 1U << THRONG_TRAIT_RADIUS) request.radius = kind->traits.numbers[THRONG_TRAIT_RADIUS].high;
    if (def.radius != 0) TRY(read_length(&world->reader, "radius", def.radius, 0.05, 5, &request.radius));
    const AreaMask mask = traits_mask(&kind->traits);
    request.mask = &mask;

    RoutePath path = {0};
    const Box bounds = level_bounds(world->level);
    const bool on_map = box_contains(bounds, request.from) && box_contains(bounds, request.to);
    if ((on_map && !routes_path(world->routes, &request, &path)) ||
        !ARRAY_RESERVE(&world->memory, world->way, 2 * (int64_t)path.count))
        return FAIL_MEMORY(&world->error);
    const Units *units = &world->crowd.units;
    for (size_t i = 0; i < (size_t)path.count; i++) {
        world->way.items[2 * i] = units_x_out(units, path.points[i].x);
        world->way.items[2 * i + 1] = units_y_out(units, path.points[i].y);
    }
    const ThrongWay way = {sizeof way, path.count, world->way.items, units_length_out(units, path.length)};
    return def_write(out_way, &way, sizeof way, &world->error);
}
