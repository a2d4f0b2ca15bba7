/* The calls that read floors and links, and change links. */
#include "behavior/links/rides.h"
#include "crowd/floors/floor_defs.h"
#include "world/api/checks.h"
#include "world/readers/defs.h"
#include "world/readers/read_floors.h"
#include "world/scene/floor_edits.h"

int32_t throng_world_floor_count(const ThrongWorld *world)
{
    return world && world->crowd.floors ? world->crowd.floors->floors.count : world && world->level;
}

ThrongStatus throng_world_floor_at(ThrongWorld *world, int32_t index, ThrongFloorDef *out_def)
{
    TRY(world_peek(world));
    TRY(check_number(&world->error, "index", index, 0, throng_world_floor_count(world) - 1));
    const ThrongFloorDef def = floors_floor_def(world->crowd.floors, index);
    return def_write(out_def, &def, sizeof def, &world->error);
}

int32_t throng_world_seam_count(const ThrongWorld *world)
{
    return world && world->crowd.floors ? world->crowd.floors->seam_defs.count : 0;
}

ThrongStatus throng_world_seam_at(ThrongWorld *world, int32_t index, ThrongSeamDef *out_def)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    TRY(check_number(&world->error, "index", index, 0, throng_world_seam_count(world) - 1));
    const ThrongSeamDef def = floors_seam_def(world->crowd.floors, index);
    return def_write(out_def, &def, sizeof def, &world->error);
}

int32_t throng_world_link_count(const ThrongWorld *world)
{
    return world && world->crowd.floors ? world->crowd.floors->links.count : 0;
}

ThrongStatus throng_world_link_at(ThrongWorld *world, int32_t index, ThrongLinkDef *out_def)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    TRY(check_number(&world->error, "index", index, 0, throng_world_link_count(world) - 1));
    const ThrongLinkDef def = floors_link_def(world->crowd.floors, index);
    return def_write(out_def, &def, sizeof def, &world->error);
}

ThrongStatus throng_world_set_link(ThrongWorld *world, const ThrongLinkDef *def)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    return link_set(&world->editor, def);
}

static ThrongStatus read_link_name(ThrongWorld *world, const char *name, Link **out_link)
{
    NEED(world, name);
    *out_link = find_link(&world->reader, name);
    return *out_link ? THRONG_OK : FAIL(&world->error, THRONG_ERROR_UNKNOWN_NAME, "no link is named '%s'", name);
}

ThrongStatus throng_world_remove_link(ThrongWorld *world, const char *name)
{
    USE_DEFAULT_FLOAT_MODE();
    Link *link;
    Floors *floors;
    TRY(world_enter(world));
    TRY(read_link_name(world, name, &link));
    const Name *removed = link->surface.name;
    const uint64_t declared = link->declared;
    if (!BY_NAME_RESERVE(&world->memory, world->declarations.by_name, removed)) return FAIL_MEMORY(&world->error);
    TRY(floors_read_without(&world->reader, removed, &floors));
    TRY(floors_replace(&world->editor, floors));
    world->declarations.by_name.items[removed->id].hashes[REMOVED_LINK] = declared;
    return THRONG_OK;
}

ThrongStatus throng_world_link_info(ThrongWorld *world, const char *name, ThrongLinkInfo *info)
{
    USE_DEFAULT_FLOAT_MODE();
    Link *link;
    TRY(world_peek(world));
    TRY(read_link_name(world, name, &link));
    ThrongLinkInfo filled = {.z = units_length_out(&world->crowd.units, link->car.z)};
    for (const Rider *rider = link->car.riders.items; rider < link->car.riders.items + link->car.riders.count; rider++)
        if (crowd_slot(&world->crowd, rider->agent))
            ++*(rider->stage == RIDE_RIDING ? &filled.riders : &filled.waiting);
    return def_write(info, &filled, sizeof filled, &world->error);
}

ThrongStatus throng_agent_finish_link(ThrongWorld *world, ThrongAgentId id)
{
    USE_DEFAULT_FLOAT_MODE();
    int32_t slot;
    TRY(world_enter_agent(world, id, &slot));
    rides_finish(&world->crowd, slot);
    return THRONG_OK;
}

ThrongStatus throng_world_surface(ThrongWorld *world, const ThrongPlace *place, ThrongSurface *out_surface)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    NEED(world, place);
    Vec2 point;
    int32_t slot;
    TRY(read_point_or_agent(&world->reader, "point", place, &point, &slot));
    const Location location = slot ? crowd_location(&world->crowd, slot) : floors_locate(world->crowd.floors, point);
    const ThrongSurface filled = {.floor = location_name(world->crowd.floors, location),
                                  units_length_out(&world->crowd.units, location.z)};
    return def_write(out_surface, &filled, sizeof filled, &world->error);
}
