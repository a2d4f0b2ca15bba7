/* The calls that ask about the crowd and the level, and change nothing. */
#include "base/core/sort.h"
#include "world/api/checks.h"
#include "world/query/survey.h"
#include "world/scene/defs.h"
#include "world/scene/read_traits.h"

ThrongStatus throng_world_count(ThrongWorld *world, const ThrongFilterDef *filter, int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_count);
    if (!filter) {
        *out_count = world->crowd.population - world->crowd.bodies.count;
        return THRONG_OK;
    }
    TRY(filter_collect(&world->reader, filter, &world->slots));
    *out_count = world->slots.count;
    return THRONG_OK;
}

ThrongStatus throng_world_find(ThrongWorld *world, const ThrongFilterDef *filter, const ThrongAgentId **out_ids,
                               int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_ids);
    NEED(world, out_count);
    TRY(filter_collect(&world->reader, filter, &world->slots));
    const int32_t count = world->slots.count;
    if (!ARRAY_RESERVE(&world->memory, world->found, count)) return FAIL_MEMORY(&world->error);
    for (int32_t i = 0; i < count; i++) world->found.items[i] = crowd_id(&world->crowd, world->slots.items[i]);
    sort_keys(world->found.items, count);
    *out_ids = world->found.items;
    *out_count = count;
    return THRONG_OK;
}

ThrongStatus throng_world_nearest(ThrongWorld *world, double x, double y, const ThrongFilterDef *filter,
                                  ThrongAgentId *out_id, double *out_distance)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_id);
    Vec2 from;
    AgentFilter matching;
    float distance;
    TRY(read_point(&world->reader, "point", x, y, &from));
    if (!ARRAY_RESERVE(&world->memory, world->slots, world->crowd.population + 1)) return FAIL_MEMORY(&world->error);
    TRY(filter_read(&world->reader, filter, &matching));
    *out_id = filter_nearest(&matching, from, world->slots.items, &distance);
    filter_release(&matching);
    if (out_distance) *out_distance = units_length_out(&world->crowd.units, distance);
    return THRONG_OK;
}

ThrongStatus throng_world_walkable(ThrongWorld *world, double x, double y, const char *kind, bool *out_walkable)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_walkable);
    Vec2 point;
    Kind *walker;
    TRY(read_point(&world->reader, "point", x, y, &point));
    TRY(read_kind(&world->reader, kind, &walker));
    const AreaMask mask = traits_mask(&walker->traits);
    *out_walkable = level_is_open(world->level, point) && level_allows(world->level, &mask, point);
    return THRONG_OK;
}

ThrongStatus throng_world_density(ThrongWorld *world, double x, double y, double *out_density)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_density);
    Vec2 point;
    TRY(read_point(&world->reader, "point", x, y, &point));
    *out_density = density_around(&world->crowd, point);
    return THRONG_OK;
}

ThrongStatus throng_world_raycast(ThrongWorld *world, double from_x, double from_y, double to_x, double to_y,
                                  ThrongRayHit *out_hit)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_hit);
    Vec2 from;
    Vec2 to;
    Vec2 point;
    Vec2 normal;
    TRY(read_point(&world->reader, "from", from_x, from_y, &from));
    TRY(read_point(&world->reader, "to", to_x, to_y, &to));
    const Units *units = &world->crowd.units;
    ThrongRayHit hit = {.hit = level_raycast(world->level, from, to, &point, &normal)};
    if (hit.hit) {
        hit.x = units_x_out(units, point.x);
        hit.y = units_y_out(units, point.y);
        hit.normal_x = normal.x;
        hit.normal_y = normal.y;
    }
    return def_write(out_hit, &hit, sizeof hit, &world->error);
}

ThrongStatus throng_world_path(ThrongWorld *world, const ThrongPathQueryDef *query, ThrongWay *out_way)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_way);
    READ_DEF(ThrongPathQueryDef, def, DEFAULT_DEFS.path_query, query, 0, &world->error);
    Kind *kind;
    RouteRequest request = {0};
    TRY(read_point(&world->reader, "from", def.from_x, def.from_y, &request.from));
    TRY(read_point(&world->reader, "to", def.to_x, def.to_y, &request.to));
    TRY(read_kind(&world->reader, def.kind, &kind));
    request.radius = traits_widest_radius(&kind->traits);
    if (def.radius != 0) TRY(read_radius(&world->reader, def.radius, &request.radius));
    const AreaMask mask = profiles_mask(&world->crowd.profiles, &kind->traits);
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

ThrongStatus throng_world_survey(ThrongWorld *world, const ThrongAgentId *ids, int32_t count,
                                 ThrongReading *out_readings)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_number(&world->error, "count", count, 0, INFINITY));
    if (count == 0) return THRONG_OK;
    NEED(world, ids);
    NEED(world, out_readings);
    for (int32_t i = 0; i < count; i++) {
        const int32_t slot = crowd_slot(&world->crowd, ids[i]);
        out_readings[i] = slot ? survey_agent(&world->activities, slot) : (ThrongReading){0};
    }
    return THRONG_OK;
}

ThrongStatus throng_world_spawner_info(ThrongWorld *world, const char *name, ThrongSpawnerInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    Thing *thing;
    TRY(find_thing(&world->reader, THRONG_THING_SPAWNER, NULL, name, &thing));
    const ThrongSpawnerInfo filled = survey_spawner(&world->population, thing->spawner);
    return def_write(info, &filled, sizeof filled, &world->error);
}
