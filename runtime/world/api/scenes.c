/* The calls that apply a scene, and that change or read its things one by one. */
#include "behavior/population/districts.h"
#include "world/api/checks.h"
#include "world/readers/defs.h"
#include "world/scene/floor_edits.h"
#include "world/scene/scene.h"

ThrongStatus throng_world_apply(ThrongWorld *world, const ThrongSceneDef *scene)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!world) return THRONG_ERROR_INVALID;
    tick_finish(world);
    READ_DEF(ThrongSceneDef, def, DEFAULT_DEFS.scene, scene, 0, &world->error);
    Box bounds;
    TRY(scene_read_bounds(&world->editor, &def, &bounds));
    const bool first = !world->level;
    const ThrongStatus status = first && !world_open_level(world, bounds)
                                    ? FAIL_MEMORY(&world->error)
                                    : scene_apply(&world->editor, &def, bounds, &world->scene_hash);
    if (first && status != THRONG_OK) world_close_level(world);
    return status;
}

static ThrongStatus set_thing(ThrongWorld *world, ThrongThing type, const void *def)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    return thing_set(&world->editor, type, def);
}

ThrongStatus throng_world_set_obstacle(ThrongWorld *world, const ThrongObstacleDef *def)
{
    return set_thing(world, THRONG_THING_OBSTACLE, def);
}

ThrongStatus throng_world_set_area(ThrongWorld *world, const ThrongAreaDef *def)
{
    return set_thing(world, THRONG_THING_AREA, def);
}

ThrongStatus throng_world_set_goal(ThrongWorld *world, const ThrongGoalDef *def)
{
    return set_thing(world, THRONG_THING_GOAL, def);
}

ThrongStatus throng_world_set_kind(ThrongWorld *world, const ThrongKindDef *def)
{
    return set_thing(world, THRONG_THING_KIND, def);
}

ThrongStatus throng_world_set_spawner(ThrongWorld *world, const ThrongSpawnerDef *def)
{
    return set_thing(world, THRONG_THING_SPAWNER, def);
}

ThrongStatus throng_world_set_path(ThrongWorld *world, const ThrongPathDef *def)
{
    return set_thing(world, THRONG_THING_PATH, def);
}

ThrongStatus throng_world_set_district(ThrongWorld *world, const ThrongDistrictDef *def)
{
    return set_thing(world, THRONG_THING_DISTRICT, def);
}

ThrongStatus throng_world_remove_thing(ThrongWorld *world, ThrongThing thing, const char *name)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    Thing *found;
    TRY(find_thing(&world->reader, thing, NULL, name, &found));
    thing_remove(&world->editor, found);
    things_update_agents(&world->editor, 1U << thing);
    return THRONG_OK;
}

ThrongStatus throng_world_set_door(ThrongWorld *world, const char *name, bool open)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    Link *link = find_link(&world->reader, name);
    const bool has_door = link && thing_named(&world->things, link->surface.name, THRONG_THING_OBSTACLE);
    if (link) TRY(link_set_open(&world->editor, link, open));
    if (link && !has_door) return THRONG_OK;
    Thing *door;
    TRY(find_thing(&world->reader, THRONG_THING_OBSTACLE, "door", name, &door));
    door_set_open(&world->editor, door, open);
    return THRONG_OK;
}

int32_t throng_world_thing_count(const ThrongWorld *world, ThrongThing thing)
{
    return world && (uint32_t)thing < THRONG_THING_COUNT ? world->things.lists[thing].count : 0;
}

static ThrongStatus describe(ThrongWorld *world, const Thing *thing, ThrongThingInfo *info)
{
    ThrongThingInfo filled = {.name = name_text(thing->name), .cost = thing->cost, .open = thing->open};
    filled.transparent = thing->transparent;
    filled.passable = thing->gate.toll > 0;
    if (filled.passable) filled.cost = thing->gate.toll * world->crowd.units.meter;
    if (thing->gate.by) filled.by = thing->gate.by->texts;
    if (thing->type == THRONG_THING_GOAL) filled.open = !thing->closed;
    if (thing->region) filled.shapes = region_shapes(thing_real_region(thing), &filled.shape_count);
    if (thing->region) filled.floor = thing->floor ? thing->floor->text : "ground";
    filled.speed = thing->effects.speed;
    filled.direction_x = thing->effects.direction.x;
    filled.direction_y = thing->effects.direction.y;
    filled.carry_x = units_length_out(&world->crowd.units, thing->effects.carry.x);
    filled.carry_y = units_length_out(&world->crowd.units, thing->effects.carry.y);
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_world_thing_at(ThrongWorld *world, ThrongThing thing, int32_t index, ThrongThingInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    TRY(check_thing_type(&world->reader, thing));
    TRY(check_number(&world->error, "index", index, 0, world->things.lists[thing].count - 1));
    return describe(world, world->things.lists[thing].items[index], info);
}

ThrongStatus throng_world_thing_named(ThrongWorld *world, ThrongThing thing, const char *name, ThrongThingInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    Thing *found;
    TRY(find_thing(&world->reader, thing, NULL, name, &found));
    return describe(world, found, info);
}

int32_t throng_world_rename_count(const ThrongWorld *world) { return world ? world->editor.renames.count : 0; }

ThrongStatus throng_world_rename_at(ThrongWorld *world, int32_t index, ThrongRenameInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    TRY(check_number(&world->error, "index", index, 0, world->editor.renames.count - 1));
    const Rename *rename = &world->editor.renames.items[index];
    const ThrongRenameInfo filled = {.thing = rename->type, .from = rename->from->text, .to = name_text(rename->to)};
    return def_write(info, &filled, sizeof filled, &world->error);
}

uint32_t throng_world_level_version(const ThrongWorld *world) { return world ? world->editor.level_version : 0; }

ThrongStatus throng_world_load_district(ThrongWorld *world, const char *name, bool loaded)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    Thing *thing;
    TRY(find_thing(&world->reader, THRONG_THING_DISTRICT, NULL, name, &thing));
    district_load(&world->population, thing, loaded);
    return THRONG_OK;
}

ThrongStatus throng_world_district_loaded(ThrongWorld *world, const char *name, bool *out_loaded)
{
    TRY(world_enter(world));
    NEED(world, out_loaded);
    Thing *thing;
    TRY(find_thing(&world->reader, THRONG_THING_DISTRICT, NULL, name, &thing));
    *out_loaded = thing->district->loaded;
    return THRONG_OK;
}
