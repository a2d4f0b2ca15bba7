#include "world/scene/thing_edits.h"

#include "behavior/activities/dispatch.h"
#include "behavior/population/displacement.h"
#include "behavior/population/spawner.h"
#include "behavior/population/trait_changes.h"
#include "world/scene/defs.h"
#include "world/scene/read.h"
#include "world/step/world.h"

ThrongStatus thing_weigh(ThrongWorld *world, const Thing *thing, int32_t index, IndexCost *index_cost)
{
    if (thing->type != THRONG_THING_OBSTACLE) return THRONG_OK;
    index_cost_add(index_cost, thing->region);
    if (thing->name)
        TRY_UNDER(world, index_cost_check(index_cost, &world->error), "obstacles.%s: ", name_text(thing->name));
    else TRY_UNDER(world, index_cost_check(index_cost, &world->error), "obstacles[%d]: ", index + 1);
    return THRONG_OK;
}

ThrongStatus things_check_count(ThrongWorld *world, ThrongThing type, int64_t count)
{
    if (count <= things_limit(type)) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_LIMIT, "%ss: a world holds at most %d, not %lld", thing_word(type),
                things_limit(type), (long long)count);
}

ThrongStatus thing_stage(ThrongWorld *world, Thing *thing)
{
    Level *level = world->level;
    if (thing->name && !BY_NAME_RESERVE(&world->memory, world->things.by_name, thing->name))
        return FAIL_MEMORY(&world->error);
    if (thing->type == THRONG_THING_OBSTACLE) {
        const Thing *old = thing->name ? thing_named(&world->things, thing->name, thing->type) : NULL;
        if (old && thing->from_scene && old->declared_open == thing->declared_open) thing->open = old->open;
        if (old && !thing->from_scene) thing->declared_open = old->declared_open;
        thing->handle = level_add_obstacle(level, thing->region, !thing->open, thing->debounce_ticks);
        if (thing->handle >= 0) level_set_height(level, thing->handle, thing->height);
    } else if (thing->type == THRONG_THING_AREA) {
        thing->handle = level_add_area(level, name_key(thing->name), thing->region, thing->cost);
    } else {
        return THRONG_OK;
    }
    return thing->handle < 0 ? FAIL_MEMORY(&world->error) : THRONG_OK;
}

void thing_free(ThrongWorld *world, Thing *thing)
{
    if (!thing) return;
    if (thing->handle >= 0 && thing->type == THRONG_THING_OBSTACLE) level_remove_obstacle(world->level, thing->handle);
    if (thing->handle >= 0 && thing->type == THRONG_THING_AREA) level_remove_area(world->level, thing->handle);
    if (thing->traits) traits_release(thing->traits, &world->memory);
    if (thing->spawner) {
        region_release(thing->spawner->at.region);
        region_release(thing->spawner->enter.region);
        region_release(thing->spawner->goal.region);
    }
    region_release(thing->region);
    memory_free(&world->memory, thing->traits);
    memory_free(&world->memory, thing->spawner);
    memory_free(&world->memory, thing->district);
    memory_free(&world->memory, thing->rules);
    memory_free(&world->memory, thing);
}

void thing_commit(ThrongWorld *world, Thing *thing)
{
    Thing *old = thing->name ? thing_named(&world->things, thing->name, thing->type) : NULL;
    thing->index = old ? old->index : world->things.lists[thing->type].count++;
    world->things.lists[thing->type].items[thing->index] = thing;
    if (thing->name) world->things.by_name.items[thing->name->id].by_type[thing->type] = thing;
    if (thing->traits && thing->name)
        profiles_define_kind(&world->crowd.profiles, profiles_kind(&world->crowd.profiles, thing->name), thing->traits);
    if (thing->spawner && old) spawner_take_over(thing->spawner, old->spawner);
    if (thing->district && old)
        *thing->district = (District){thing->district->load_within, old->district->proximity, old->district->loaded};
    world->level_version += thing->region != NULL;
    thing_free(world, old);
}

void thing_remove(ThrongWorld *world, Thing *thing)
{
    Thing **items = world->things.lists[thing->type].items;
    Thing *last = items[--world->things.lists[thing->type].count];
    items[thing->index] = last;
    last->index = thing->index;
    if (thing->name) world->things.by_name.items[thing->name->id].by_type[thing->type] = NULL;
    world->level_version += thing->region != NULL;
    thing_free(world, thing);
}

void things_settle(ThrongWorld *world, uint32_t types)
{
    if (types & (1U << THRONG_THING_GOAL | 1U << THRONG_THING_AREA | 1U << THRONG_THING_PATH))
        dispatch_changed_targets(&world->activities);
    if (types & 1U << THRONG_THING_KIND) agents_follow_kinds(&world->activities);
}

static ThrongStatus stage_named(ThrongWorld *world, Thing *thing)
{
    if (!thing->name) return FAIL(&world->error, THRONG_ERROR_INVALID, "name: must be given");
    TRY(things_check_count(world, thing->type,
                           world->things.lists[thing->type].count +
                               !thing_named(&world->things, thing->name, thing->type)));
    IndexCost index_cost = index_cost_of_level(world->level);
    TRY(thing_weigh(world, thing, 0, &index_cost));
    return thing_stage(world, thing);
}

static ThrongStatus set_thing(ThrongWorld *world, ThrongThing type, const void *def)
{
    TRY(world_enter(world));
    if (!ARRAY_RESERVE(&world->memory, world->things.lists[type], world->things.lists[type].count + 1))
        return FAIL_MEMORY(&world->error);
    Thing *thing;
    TRY(thing_read(world, type, def, 0, &thing));
    const ThrongStatus status = stage_named(world, thing);
    if (status != THRONG_OK) {
        thing_free(world, thing);
        return status;
    }
    thing_commit(world, thing);
    if (type == THRONG_THING_OBSTACLE && !thing->open) agents_clear_walls(&world->crowd, region_bounds(thing->region));
    things_settle(world, 1U << type);
    return THRONG_OK;
}

ThrongStatus throng_world_set_obstacle(ThrongWorld *world, const ThrongObstacleDef *def)
{
    USE_DEFAULT_FLOAT_MODE();
    return set_thing(world, THRONG_THING_OBSTACLE, def);
}
ThrongStatus throng_world_set_area(ThrongWorld *world, const ThrongAreaDef *def)
{
    USE_DEFAULT_FLOAT_MODE();
    return set_thing(world, THRONG_THING_AREA, def);
}
ThrongStatus throng_world_set_goal(ThrongWorld *world, const ThrongGoalDef *def)
{
    USE_DEFAULT_FLOAT_MODE();
    return set_thing(world, THRONG_THING_GOAL, def);
}
ThrongStatus throng_world_set_kind(ThrongWorld *world, const ThrongKindDef *def)
{
    USE_DEFAULT_FLOAT_MODE();
    return set_thing(world, THRONG_THING_KIND, def);
}
ThrongStatus throng_world_set_spawner(ThrongWorld *world, const ThrongSpawnerDef *def)
{
    USE_DEFAULT_FLOAT_MODE();
    return set_thing(world, THRONG_THING_SPAWNER, def);
}

ThrongStatus throng_world_set_path(ThrongWorld *world, const ThrongPathDef *def)
{
    USE_DEFAULT_FLOAT_MODE();
    return set_thing(world, THRONG_THING_PATH, def);
}
ThrongStatus throng_world_set_district(ThrongWorld *world, const ThrongDistrictDef *def)
{
    USE_DEFAULT_FLOAT_MODE();
    return set_thing(world, THRONG_THING_DISTRICT, def);
}

static ThrongStatus check_type(ThrongWorld *world, ThrongThing type)
{
    if ((uint32_t)type < THRONG_THING_COUNT) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_INVALID, "thing: there is no type of thing %d", (int)type);
}

ThrongStatus thing_find(ThrongWorld *world, ThrongThing type, const char *word, const char *name, Thing **out_thing)
{
    TRY(check_type(world, type));
    NEED(world, name);
    const Name *found = names_find(&world->names, name);
    *out_thing = found ? thing_named(&world->things, found, type) : NULL;
    if (*out_thing) return THRONG_OK;
    return FAIL(&world->error, THRONG_ERROR_UNKNOWN_NAME, "no %s is named '%s'", word ? word : thing_word(type), name);
}

ThrongStatus throng_world_remove_thing(ThrongWorld *world, ThrongThing thing, const char *name)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    Thing *found;
    TRY(thing_find(world, thing, NULL, name, &found));
    thing_remove(world, found);
    things_settle(world, 1U << thing);
    return THRONG_OK;
}

ThrongStatus throng_world_set_door(ThrongWorld *world, const char *name, bool open)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    Thing *door;
    TRY(thing_find(world, THRONG_THING_OBSTACLE, "door", name, &door));
    if (door->open == open) return THRONG_OK;
    door->open = open;
    world->level_version++;
    level_set_solid(world->level, door->handle, !open);
    if (!open) agents_clear_walls(&world->crowd, region_bounds(door->region));
    return THRONG_OK;
}

int32_t throng_world_thing_count(const ThrongWorld *world, ThrongThing thing)
{
    return world && (uint32_t)thing < THRONG_THING_COUNT ? world->things.lists[thing].count : 0;
}

static ThrongStatus describe(ThrongWorld *world, const Thing *thing, ThrongThingInfo *info)
{
    ThrongThingInfo filled = {.name = name_text(thing->name), .cost = thing->cost, .open = thing->open};
    if (thing->region) filled.shapes = region_shapes(thing->region, &filled.shape_count);
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_world_thing_at(ThrongWorld *world, ThrongThing thing, int32_t index, ThrongThingInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    TRY(check_type(world, thing));
    TRY(check_number(&world->error, "index", index, 0, world->things.lists[thing].count - 1));
    return describe(world, world->things.lists[thing].items[index], info);
}

ThrongStatus throng_world_thing_named(ThrongWorld *world, ThrongThing thing, const char *name, ThrongThingInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    Thing *found;
    TRY(thing_find(world, thing, NULL, name, &found));
    return describe(world, found, info);
}

uint32_t throng_world_level_version(const ThrongWorld *world) { return world ? world->level_version : 0; }
