#include "world/query/filter.h"

#include "behavior/squads/squad_state.h"
#include "crowd/store/crowd_search.h"
#include "world/scene/defs.h"

static const float DENSITY_REACH = 2.0F; /* m */

ThrongStatus filter_read(const Reader *reader, const ThrongFilterDef *given, AgentFilter *filter)
{
    *filter = (AgentFilter){reader->crowd, .box = box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS)};
    if (!given) return THRONG_OK;
    READ_DEF(ThrongFilterDef, def, DEFAULT_DEFS.filter, given, 0, reader->error);
    filter->def = def;
    TRY(check_count(reader, "except", def.except_count, def.except));
    TRY(read_length(reader, "radius", def.radius, 0, INFINITY, &filter->radius));
    if (def.kinds) TRY(read_names(reader, "kind", def.kinds, THRONG_THING_KIND, &filter->kinds));
    if (def.tags) filter->tags = names_add_list(reader->names, def.tags);
    if (def.tags && !filter->tags) return FAIL_MEMORY(reader->error);
    if ((def.within.type == THRONG_PLACE_POINT || def.within.type == THRONG_PLACE_AGENT) && def.radius == 0)
        return FAIL(reader->error, THRONG_ERROR_INVALID, "within: a point or an agent needs a radius");
    TRY(read_place(reader, "within", &def.within, &filter->within));
    filter->region = place_region(reader->things, &filter->within);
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

static bool is_within(const AgentFilter *filter, Vec2 position)
{
    if (filter->within.type == PLACE_NONE) return true;
    if (filter->region && filter->radius == 0) return region_contains(filter->region, position);
    return vec_distance(filter->region ? region_nearest(filter->region, position) : filter->within.point, position) <=
           filter->radius;
}

static bool matches(const AgentFilter *filter, int32_t slot, Vec2 position)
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
    const AgentFilter *filter;
    int32_t *slots; /* NULL only counts */
    int32_t count;
} Collection;

static bool collect(void *context, int32_t slot, Vec2 position)
{
    Collection *collection = context;
    if (!matches(collection->filter, slot, position)) return true;
    if (collection->slots) collection->slots[collection->count] = slot;
    collection->count++;
    return true;
}

int32_t filter_list(const AgentFilter *filter, int32_t *out_slots)
{
    Collection collection = {.filter = filter};
    collection.slots = out_slots;
    crowd_visit_all(filter->crowd, filter->box, filter->kinds, collect, &collection);
    return collection.count;
}

ThrongStatus filter_collect(const Reader *reader, const ThrongFilterDef *given, SlotList *slots)
{
    if (!ARRAY_RESERVE(reader->memory, *slots, reader->crowd->population + 1)) return FAIL_MEMORY(reader->error);
    AgentFilter filter;
    TRY(filter_read(reader, given, &filter));
    slots->count = filter_list(&filter, slots->items);
    filter_release(&filter);
    return THRONG_OK;
}

float density_around(const Crowd *crowd, Vec2 point)
{
    const AgentFilter near = {crowd, .within = {PLACE_POINT, .point = point}, .radius = DENSITY_REACH};
    Collection collection = {.filter = &near};
    crowd_visit(crowd, box_around(point, DENSITY_REACH), collect, &collection);
    return (float)collection.count / (PI * DENSITY_REACH * DENSITY_REACH);
}

typedef struct NearestSearch {
    const AgentFilter *filter;
    Vec2 from;
    ThrongAgentId id;
    float distance;
} NearestSearch;

static bool keep_nearer(void *context, int32_t slot, Vec2 position)
{
    NearestSearch *nearest = context;
    const float distance = vec_distance(position, nearest->from);
    if (distance > nearest->distance || !matches(nearest->filter, slot, position)) return true;
    const ThrongAgentId id = crowd_id(nearest->filter->crowd, slot);
    if (distance < nearest->distance || id < nearest->id) nearest->id = id;
    nearest->distance = distance;
    return true;
}

ThrongAgentId filter_nearest(const AgentFilter *filter, Vec2 from, float *out_distance)
{
    NearestSearch nearest = {filter, from, .distance = INFINITY};
    const Box all = box_common(filter->box, level_bounds(filter->crowd->level));
    for (int32_t reach = 2;; reach *= 4) {
        const Box near = box_around(from, (float)reach);
        crowd_visit_all(filter->crowd, box_common(near, filter->box), filter->kinds, keep_nearer, &nearest);
        if (nearest.distance <= (float)reach || (box_contains(near, all.low) && box_contains(near, all.high))) break;
    }
    *out_distance = nearest.distance;
    return nearest.id;
}
