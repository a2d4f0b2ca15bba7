#include "world/scene/thing_edits.h"

#include "behavior/activities/dispatch.h"
#include "behavior/population/displacement.h"
#include "behavior/population/spawner.h"
#include "behavior/population/trait_changes.h"
#include "world/readers/read_thing.h"
#include "world/readers/reader.h"
#include "world/scene/gate_edits.h"

ThrongStatus thing_add_index_cost(SceneEditor *editor, const Thing *thing, int32_t index, IndexCost *index_cost)
{
    if (thing->type != THRONG_THING_OBSTACLE) return THRONG_OK;
    index_cost_add(index_cost, thing->region);
    if (thing->name)
        TRY_UNDER(editor->reader->error, index_cost_check(index_cost, editor->reader->error),
                  "obstacles.%s: ", name_text(thing->name));
    else
        TRY_UNDER(editor->reader->error, index_cost_check(index_cost, editor->reader->error),
                  "obstacles[%d]: ", index + 1);
    return THRONG_OK;
}

ThrongStatus things_check_count(SceneEditor *editor, ThrongThing type, int64_t count)
{
    if (count <= things_limit(type)) return THRONG_OK;
    return FAIL(editor->reader->error, THRONG_ERROR_LIMIT, "%ss: a world holds at most %d, not %lld", thing_word(type),
                things_limit(type), (long long)count);
}

bool thing_add_to_level(SceneEditor *editor, Thing *thing, const Thing *old)
{
    Level *level = editor->level;
    if (thing->type == THRONG_THING_AREA)
        thing->handle =
            level_add_area(level, name_key(thing->name), thing->region, thing->cost, thing->effects.direction);
    if (thing->type != THRONG_THING_OBSTACLE) return thing->type != THRONG_THING_AREA || thing->handle >= 0;
    thing->handle = level_add_obstacle(level, thing->region, false, thing->debounce_ticks);
    if (thing->handle < 0) return false;
    level_set_height(level, thing->handle, thing->height);
    if (thing->transparent) level_set_transparent(level, thing->handle);
    gate_stage(editor->crowd, level, thing, old);
    level_set_solid(level, thing->handle, !thing->open);
    return true;
}

void thing_take_from_level(SceneEditor *editor, const Thing *thing)
{
    if (thing->handle >= 0 && thing->type == THRONG_THING_OBSTACLE) level_remove_obstacle(editor->level, thing->handle);
    if (thing->handle >= 0 && thing->type == THRONG_THING_AREA) level_remove_area(editor->level, thing->handle);
}

ThrongStatus level_room_begin(LevelRoom *room, SceneEditor *editor, Box bounds)
{
    const Level *level = editor->level;
    *room = (LevelRoom){editor, {index_cost_of_level(level)}, .cost_count = 1};
    if (box_equal(level_bounds(level), bounds)) return THRONG_OK;
    room->costs[room->cost_count++] = index_cost_within(level, bounds);
    TRY_UNDER(editor->reader->error, index_cost_check(&room->costs[1], editor->reader->error), "size: ");
    return THRONG_OK;
}

ThrongStatus level_room_reserve(LevelRoom *room)
{
    const SceneEditor *editor = room->editor;
    if (!index_cost_reserve(editor->level, &room->costs[0]) || !level_reserve_obstacles(editor->level, room->obstacles))
        return FAIL_MEMORY(editor->reader->error);
    if (room->cost_count == 1) return THRONG_OK;
    room->resizing = resizing_create(editor->level, &room->costs[1]);
    room->covered = room->resizing && crowd_cover(editor->crowd, room->costs[1].bounds);
    return room->covered ? THRONG_OK : FAIL_MEMORY(editor->reader->error);
}

void level_room_commit(LevelRoom *room)
{
    if (room->resizing) resizing_apply(room->resizing, room->editor->level);
    room->covered = false;
}

void level_room_end(LevelRoom *room)
{
    /* This cannot fail, as the grid covered those before. */
    if (room->covered) crowd_cover(room->editor->crowd, level_bounds(room->editor->level));
    if (room->resizing) resizing_destroy(room->resizing, room->editor->reader->memory);
}

ThrongStatus thing_stage(SceneEditor *editor, Thing *thing)
{
    if (thing->name && !BY_NAME_RESERVE(editor->reader->memory, editor->things->by_name, thing->name))
        return FAIL_MEMORY(editor->reader->error);
    const bool is_door = thing->name && thing->type == THRONG_THING_OBSTACLE;
    const Thing *old = is_door ? thing_named(editor->things, thing->name, thing->type) : NULL;
    if (old && thing->from_scene && old->declared_open == thing->declared_open) thing->open = old->open;
    if (old && !thing->from_scene) thing->declared_open = old->declared_open;
    TRY(gate_take_pass(editor->crowd, thing, editor->reader->error));
    return thing_add_to_level(editor, thing, old) ? THRONG_OK : FAIL_MEMORY(editor->reader->error);
}

void thing_discard(SceneEditor *editor, Thing *thing)
{
    if (!thing) return;
    thing_take_from_level(editor, thing);
    gate_release(editor->crowd, thing);
    thing_free(thing, editor->reader->memory);
}

void thing_commit(SceneEditor *editor, Thing *thing)
{
    Thing *old = thing->name ? thing_named(editor->things, thing->name, thing->type) : NULL;
    thing->index = old ? old->index : editor->things->lists[thing->type].count++;
    editor->things->lists[thing->type].items[thing->index] = thing;
    if (thing->name) editor->things->by_name.items[thing->name->id].by_type[thing->type] = thing;
    if (thing->traits && thing->name)
        profiles_define_kind(&editor->crowd->profiles, profiles_kind(&editor->crowd->profiles, thing->name),
                             thing->traits);
    if (thing->spawner && old) spawner_take_over(thing->spawner, old->spawner);
    if (thing->district && old)
        *thing->district =
            (District){thing->district->load_within, old->district->proximity, .loaded = old->district->loaded};
    editor->level_version += thing->region != NULL;
    thing_discard(editor, old);
}

void thing_remove(SceneEditor *editor, Thing *thing)
{
    Thing **items = editor->things->lists[thing->type].items;
    Thing *last = items[--editor->things->lists[thing->type].count];
    items[thing->index] = last;
    last->index = thing->index;
    if (thing->name) editor->things->by_name.items[thing->name->id].by_type[thing->type] = NULL;
    editor->level_version += thing->region != NULL;
    thing_discard(editor, thing);
}

void things_update_agents(SceneEditor *editor, uint32_t types)
{
    if (types & (1U << THRONG_THING_GOAL | 1U << THRONG_THING_AREA | 1U << THRONG_THING_PATH))
        dispatch_changed_targets(editor->activities);
    const bool other_passes =
        types & 1U << THRONG_THING_OBSTACLE && profiles_follow_passes(&editor->crowd->profiles, true);
    if (other_passes || types & 1U << THRONG_THING_KIND) agents_follow_kinds(editor->activities);
}

static ThrongStatus stage_named(SceneEditor *editor, Thing *thing)
{
    if (!thing->name) return FAIL(editor->reader->error, THRONG_ERROR_INVALID, "name: must be given");
    TRY(things_check_count(editor, thing->type,
                           editor->things->lists[thing->type].count +
                               !thing_named(editor->things, thing->name, thing->type)));
    IndexCost index_cost = index_cost_of_level(editor->level);
    TRY(thing_add_index_cost(editor, thing, 0, &index_cost));
    return thing_stage(editor, thing);
}

ThrongStatus thing_set(SceneEditor *editor, ThrongThing type, const void *def)
{
    if (!ARRAY_RESERVE(editor->reader->memory, editor->things->lists[type], editor->things->lists[type].count + 1))
        return FAIL_MEMORY(editor->reader->error);
    Thing *thing;
    TRY(thing_read(editor->reader, type, def, 0, &thing));
    const uint64_t changes = level_change_count(editor->level);
    const ThrongStatus status = stage_named(editor, thing);
    if (status != THRONG_OK) {
        thing_discard(editor, thing);
        return status;
    }
    thing_commit(editor, thing);
    if (type == THRONG_THING_OBSTACLE && !thing->open)
        agents_clear_walls(editor->crowd, region_bounds(thing->region), changes);
    things_update_agents(editor, 1U << type);
    return THRONG_OK;
}

void door_set_open(SceneEditor *editor, Thing *door, bool open)
{
    if (door->open == open) return;
    door->open = open;
    editor->level_version++;
    const uint64_t changes = level_change_count(editor->level);
    gate_note_switch(editor->crowd, editor->level, door);
    level_set_solid(editor->level, door->handle, !open);
    if (!open) agents_clear_walls(editor->crowd, region_bounds(door->region), changes);
}
