/* The calls that ask about the crowd and the level, and change nothing. */
#include "base/core/sort.h"
#include "world/api/checks.h"
#include "world/query/survey.h"
#include "world/readers/defs.h"
#include "world/readers/read_traits.h"

static ThrongStatus read_given_point(ThrongWorld *world, const char *key, const ThrongPlace *place, Vec2 *out_point)
{
    NEED(world, place);
    return read_point_or_agent(&world->reader, key, place, out_point, &(int32_t){0});
}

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
    const ThrongPlace place = point_place(x, y);
    return throng_world_nearest_at(world, &place, filter, out_id, out_distance);
}

ThrongStatus throng_world_nearest_at(ThrongWorld *world, const ThrongPlace *place, const ThrongFilterDef *filter,
                                     ThrongAgentId *out_id, double *out_distance)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_id);
    Vec2 from;
    AgentFilter matching;
    float distance;
    TRY(read_given_point(world, "point", place, &from));
    if (!ARRAY_RESERVE(&world->memory, world->slots, world->crowd.population + 1)) return FAIL_MEMORY(&world->error);
    TRY(filter_read(&world->reader, filter, &matching));
    if (place->type != THRONG_PLACE_POINT) filter_keep_near(&matching, from);
    *out_id = filter_nearest(&matching, from, world->slots.items, &distance);
    filter_release(&matching);
    if (out_distance) *out_distance = units_length_out(&world->crowd.units, distance);
    return THRONG_OK;
}

ThrongStatus throng_world_walkable(ThrongWorld *world, double x, double y, const char *kind, bool *out_walkable)
{
    const ThrongPlace place = point_place(x, y);
    return throng_world_walkable_at(world, &place, kind, out_walkable);
}

ThrongStatus throng_world_walkable_at(ThrongWorld *world, const ThrongPlace *place, const char *kind,
                                      bool *out_walkable)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_walkable);
    Vec2 point;
    Kind *walker;
    TRY(read_given_point(world, "point", place, &point));
    TRY(read_kind(&world->reader, kind, &walker));
    const AreaMask mask = traits_mask(&walker->traits);
    *out_walkable = level_is_open(world->level, point) && level_allows(world->level, &mask, point);
    return THRONG_OK;
}

ThrongStatus throng_world_density(ThrongWorld *world, double x, double y, double *out_density)
{
    const ThrongPlace place = point_place(x, y);
    return throng_world_density_at(world, &place, out_density);
}

ThrongStatus throng_world_density_at(ThrongWorld *world, const ThrongPlace *place, double *out_density)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_density);
    Vec2 point;
    TRY(read_given_point(world, "point", place, &point));
    *out_density = density_around(&world->crowd, point);
    return THRONG_OK;
}

ThrongStatus throng_world_raycast(ThrongWorld *world, double from_x, double from_y, double to_x, double to_y,
                                  ThrongRayHit *out_hit)
{
    const ThrongPlace place = point_place(from_x, from_y);
    return throng_world_raycast_at(world, &place, to_x, to_y, out_hit);
}

ThrongStatus throng_world_raycast_at(ThrongWorld *world, const ThrongPlace *from, double to_x, double to_y,
                                     ThrongRayHit *out_hit)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_hit);
    Vec2 start;
    Vec2 to;
    Vec2 point;
    Vec2 normal;
    TRY(read_given_point(world, "from", from, &start));
    TRY(read_real_point(&world->reader, "to", to_x, to_y, &to));
    const Units *units = &world->crowd.units;
    const Vec2 shift = vec_sub(start, floors_real_position(world->crowd.floors, start));
    ThrongRayHit hit = {.hit = level_raycast(world->level, start, vec_add(to, shift), &point, &normal)};
    if (hit.hit) {
        hit.x = units_x_out(units, point.x - shift.x);
        hit.y = units_y_out(units, point.y - shift.y);
        hit.normal_x = normal.x;
        hit.normal_y = normal.y;
    }
    return def_write(out_hit, &hit, sizeof hit, &world->error);
}

static void write_point(const Crowd *crowd, Location location, ThrongWay *way)
{
    double *xy = (double *)way->points + 2 * (size_t)way->point_count;
    xy[0] = units_x_out(&crowd->units, location.real.x);
    xy[1] = units_y_out(&crowd->units, location.real.y);
    ((double *)way->heights)[way->point_count++] = units_length_out(&crowd->units, location.z);
}

/* A way crosses a seam some way past it. The host gets the point on the seam, where the slope changes. */
static void write_turn(const Crowd *crowd, const RoutePath *path, int32_t turn, ThrongWay *way)
{
    const Floors *floors = crowd->floors;
    const Vec2 point = path->points[turn];
    const Vec2 before = path->points[max_int(turn - 1, 0)];
    const Seam *seam = floors ? surface_seam_passed(floors, floors_surface_at(floors, point), point) : NULL;
    const Seam *last = floors ? surface_seam_passed(floors, floors_surface_at(floors, before), before) : NULL;
    const float depths[] = {seam ? vec_dot(vec_sub(before, seam->a), seam->onward) : 0,
                            seam ? vec_dot(vec_sub(point, seam->a), seam->onward) : 0};
    if (seam && depths[0] < 0)
        write_point(crowd, floors_locate(floors, vec_lerp(before, point, depths[0] / (depths[0] - depths[1]))), way);
    if (!last || floors_on_one_surface(floors, before, point)) write_point(crowd, floors_locate(floors, point), way);
}

ThrongStatus throng_world_path(ThrongWorld *world, const ThrongPathQueryDef *query, ThrongWay *out_way)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_way);
    READ_DEF(ThrongPathQueryDef, def, DEFAULT_DEFS.path_query, query, 0, &world->error);
    Kind *kind;
    RouteRequest request = {0};
    if (!def.from.type) def.from = point_place(def.from_x, def.from_y);
    if (!def.to.type) def.to = point_place(def.to_x, def.to_y);
    TRY(read_given_point(world, "from", &def.from, &request.from));
    const Reader beside =
        def.from.type == THRONG_PLACE_AGENT ? reader_beside(&world->reader, request.from) : world->reader;
    TRY(read_point_or_agent(&beside, "to", &def.to, &request.to, &(int32_t){0}));
    TRY(read_kind(&world->reader, def.kind, &kind));
    request.radius = traits_widest_radius(&kind->traits);
    if (def.radius != 0) TRY(read_radius(&world->reader, def.radius, &request.radius));
    const AreaMask mask = profiles_mask(&world->crowd.profiles, &kind->traits);
    request.mask = &mask;

    RoutePath path = {0};
    const Floors *floors = world->crowd.floors;
    const Box bounds = crowd_bounds(&world->crowd);
    const bool on_map = box_contains(bounds, floors_real_position(floors, request.from)) &&
                        box_contains(bounds, floors_real_position(floors, request.to));
    if ((on_map && !routes_path(world->routes, &request, &path)) ||
        !ARRAY_RESERVE(&world->memory, world->way, 6 * (int64_t)path.count))
        return FAIL_MEMORY(&world->error);
    ThrongWay way = {sizeof way, 0, world->way.items, units_length_out(&world->crowd.units, path.length), NULL};
    way.heights = path.count > 0 ? world->way.items + 4 * (size_t)path.count : NULL;
    for (int32_t i = 0; i < path.count; i++) write_turn(&world->crowd, &path, i, &way);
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
