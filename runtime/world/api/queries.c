#include "base/core/sort.h"
#include "crowd/store/crowd_search.h"
#include "world/scene/defs.h"
#include "world/scene/reader.h"
#include "world/step/world.h"

static const float DENSITY_REACH = 2.0F; /* m */

typedef struct Filter {
    const Crowd *crowd;
    ThrongFilterDef def;
    const NameList *kinds, *tags;
    Place within;
    const Region *region;
    float radius;
    Box box; /* around all who can match */
} Filter;

/* The caller releases `within.region`. */
static ThrongStatus read_filter(ThrongWorld *world, const ThrongFilterDef *given, Filter *filter)
{
    *filter = (Filter){&world->crowd, .box = box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS)};
    if (!given) return THRONG_OK;
    READ_DEF(ThrongFilterDef, def, DEFAULT_DEFS.filter, given, 0, &world->error);
    filter->def = def;
    TRY(check_count(&world->reader, "except", def.except_count, def.except));
    TRY(read_length(&world->reader, "radius", def.radius, 0, INFINITY, &filter->radius));
    if (def.kinds) TRY(read_names(&world->reader, "kind", def.kinds, THRONG_THING_KIND, &filter->kinds));
    if (def.tags) filter->tags = names_add_list(&world->names, def.tags);
    if (def.tags && !filter->tags) return FAIL_MEMORY(&world->error);
    if ((def.within.type == THRONG_PLACE_POINT || def.within.type == THRONG_PLACE_AGENT) && def.radius == 0)
        return FAIL(&world->error, THRONG_ERROR_INVALID, "within: a point or an agent needs a radius");
    TRY(read_place(&world->reader, "within", &def.within, &filter->within));
    filter->region = place_region(&world->things, &filter->within);
    if (filter->region) filter->box = box_grow(region_bounds(filter->region), filter->radius);
    else if (filter->within.type != PLACE_NONE) filter->box = box_around(filter->within.point, filter->radius);
    return THRONG_OK;
}

static bool has_any_tag(const Profile *profile, const NameList *tags)
{
    for (int32_t i = 0; i < tags->count; i++)
        if (name_list_has(profile->traits.tags, tags->names[i])) return true;
    return false;
}

static bool is_within(const Filter *filter, Vec2 position)
{
    if (filter->within.type == PLACE_NONE) return true;
    if (filter->region && filter->radius == 0) return region_contains(filter->region, position);
    return vec_distance(filter->region ? region_nearest(filter->region, position) : filter->within.point, position) <=
           filter->radius;
}

static bool matches(const Filter *filter, int32_t slot, Vec2 position)
{
    const Agent *agent = &filter->crowd->agents[slot];
    const ThrongFilterDef *def = &filter->def;
    if (agent->body || (def->statuses && !(def->statuses & 1U << order_status(&agent->order)))) return false;
    if ((def->tiers && !(def->tiers & 1U << agent->tier)) || (def->by_pin && def->pinned != agent->pinned))
        return false;
    if (filter->kinds && !name_list_has(filter->kinds, agent->profile->kind->name)) return false;
    if (filter->tags && !has_any_tag(agent->profile, filter->tags)) return false;
    if (def->squad && !agent_matches_squad(agent, def->squad)) return false;
    for (int32_t i = 0; i < def->except_count; i++)
        if (def->except[i] == crowd_id(filter->crowd, slot)) return false;
    return is_within(filter, position);
}

typedef struct Collection {
    Filter filter;
    int32_t *slots; /* NULL only counts */
    int32_t count;
} Collection;

static bool collect(void *context, int32_t slot, Vec2 position)
{
    Collection *collection = context;
    if (!matches(&collection->filter, slot, position)) return true;
    if (collection->slots) collection->slots[collection->count] = slot;
    collection->count++;
    return true;
}

static ThrongStatus run_filter(ThrongWorld *world, const ThrongFilterDef *filter, Collection *collection)
{
    TRY(read_filter(world, filter, &collection->filter));
    crowd_visit_all(&world->crowd, collection->filter.box, collection->filter.kinds, collect, collection);
    region_release(collection->filter.within.region);
    return THRONG_OK;
}

ThrongStatus filter_collect(ThrongWorld *world, const ThrongFilterDef *filter)
{
    if (!ARRAY_RESERVE(&world->memory, world->slots, world->crowd.population + 1)) return FAIL_MEMORY(&world->error);
    Collection collection = {.slots = world->slots.items};
    TRY(run_filter(world, filter, &collection));
    world->slots.count = collection.count;
    return THRONG_OK;
}

ThrongStatus throng_world_count(ThrongWorld *world, const ThrongFilterDef *filter, int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_count);
    Collection collection = {.count = filter ? 0 : world->crowd.population - world->crowd.bodies.count};
    if (filter) TRY(run_filter(world, filter, &collection));
    *out_count = collection.count;
    return THRONG_OK;
}

ThrongStatus throng_world_find(ThrongWorld *world, const ThrongFilterDef *filter, const ThrongAgentId **out_ids,
                               int32_t *out_count)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_ids);
    NEED(world, out_count);
    TRY(filter_collect(world, filter));
    const int32_t count = world->slots.count;
    if (!ARRAY_RESERVE(&world->memory, world->found, count)) return FAIL_MEMORY(&world->error);
    for (int32_t i = 0; i < count; i++) world->found.items[i] = crowd_id(&world->crowd, world->slots.items[i]);
    sort_keys(world->found.items, count);
    *out_ids = world->found.items;
    *out_count = count;
    return THRONG_OK;
}

typedef struct Nearest {
    Filter filter;
    Vec2 from;
    ThrongAgentId id;
    float distance;
} Nearest;

static bool keep_nearer(void *context, int32_t slot, Vec2 position)
{
    Nearest *nearest = context;
    const float distance = vec_distance(position, nearest->from);
    if (distance > nearest->distance || !matches(&nearest->filter, slot, position)) return true;
    const ThrongAgentId id = crowd_id(nearest->filter.crowd, slot);
    if (distance < nearest->distance || id < nearest->id) nearest->id = id;
    nearest->distance = distance;
    return true;
}

ThrongStatus throng_world_nearest(ThrongWorld *world, double x, double y, const ThrongFilterDef *filter,
                                  ThrongAgentId *out_id, double *out_distance)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, out_id);
    Nearest nearest = {.distance = INFINITY};
    TRY(read_point(&world->reader, "point", x, y, &nearest.from));
    TRY(read_filter(world, filter, &nearest.filter));
    const Box all = box_common(nearest.filter.box, level_bounds(world->level));
    for (int32_t reach = 2;; reach *= 4) {
        const Box near = box_around(nearest.from, (float)reach);
        crowd_visit_all(&world->crowd, box_common(near, nearest.filter.box), nearest.filter.kinds, keep_nearer,
                        &nearest);
        if (nearest.distance <= (float)reach || (box_contains(near, all.low) && box_contains(near, all.high))) break;
    }
    region_release(nearest.filter.within.region);
    *out_id = nearest.id;
    if (out_distance) *out_distance = units_length_out(&world->crowd.units, nearest.distance);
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
    Collection near = {.filter = {&world->crowd, .within.type = PLACE_POINT, .radius = DENSITY_REACH}};
    TRY(read_point(&world->reader, "point", x, y, &near.filter.within.point));
    crowd_visit(&world->crowd, box_around(near.filter.within.point, DENSITY_REACH), collect, &near);
    *out_density = (float)near.count / (PI * DENSITY_REACH * DENSITY_REACH);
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
