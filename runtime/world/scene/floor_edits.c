#include "world/scene/floor_edits.h"

#include "behavior/links/rides.h"
#include "behavior/population/displacement.h"
#include "crowd/floors/floor_layout.h"
#include "crowd/floors/floor_walls.h"
#include "crowd/floors/link_ways.h"
#include "level/walls/skyline.h"
#include "world/readers/read_floors.h"
#include "world/scene/floor_moves.h"

static const float STOREY = 3; /* m: to flyers, the height of what is not ground in a mesh */

ThrongStatus floors_begin(FloorsChange *change, SceneEditor *editor, Floors *floors)
{
    *change = (FloorsChange){editor, floors, !floors_are_alike(floors, editor->crowd->floors),
                             level_change_count(editor->level)};
    if (!change->differs || !floors) return THRONG_OK;
    TRY(floors_lay_out(floors, editor->reader->error));
    return floors_make_walls(floors, editor->crowd->floors, editor->reader->error);
}

Floors *floors_to_come(const FloorsChange *change)
{
    return change->differs ? change->floors : change->editor->crowd->floors;
}

/* ---- Staging ---- */

static bool add_wall(Level *level, Region *region, float height, int32_t *out_handle)
{
    const int32_t handle = level_add_obstacle(level, region, false, 0);
    if (handle < 0) return false;
    level_set_height(level, handle, height);
    if (height == 0) level_set_transparent(level, handle);
    level_set_solid(level, handle, true);
    *out_handle = handle;
    return true;
}

static bool is_uneven(const Floors *floors, int32_t surface)
{
    return !surface_link(floors, surface) && floors->floors.items[surface].heights;
}

/* Walls that are the same as before keep their handle, which the two then share. */
static bool add_surface_walls(Level *level, Floors *floors, int32_t number, const Floors *old)
{
    Surface *surface = floors_surface(floors, number);
    const int32_t former = floors_surface_named(old, surface->name);
    const Surface *before = old && former != NO_SURFACE && is_uneven(old, former) == is_uneven(floors, number)
                                ? floors_surface(old, former)
                                : NULL;
    for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++) {
        Region *region = surface->walls[wall];
        const float height = wall == WALL_EDGE ? INFINITY : is_uneven(floors, number) ? STOREY : 0;
        if (region && before && before->walls[wall] && region_equal(region, before->walls[wall])) {
            surface->walls[wall] = region_retain(before->walls[wall]);
            surface->handles[wall] = before->handles[wall];
            region_release(region);
        } else if (region && !add_wall(level, region, height, &surface->handles[wall])) {
            return false;
        }
    }
    return true;
}

static bool add_walls(Level *level, Floors *floors, const Floors *old)
{
    for (int32_t i = 0; i < floors_surface_count(floors); i++)
        if (!add_surface_walls(level, floors, i, old)) return false;
    return true;
}

/* What it shares with `before`, which may be NULL, is in the level already. */
static void add_surface_cost(const Surface *surface, const Surface *before, IndexCost *index_cost)
{
    for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++)
        if (surface->walls[wall] && (!before || before->walls[wall] != surface->walls[wall]))
            index_cost_add(index_cost, surface->walls[wall]);
}

static ThrongStatus add_index_cost(const Floors *floors, const Floors *old, IndexCost *index_cost, Error *error)
{
    for (int32_t i = 0; i < floors_surface_count(floors); i++)
        add_surface_cost(floors_surface(floors, i), floors_namesake(old, floors_surface(floors, i)), index_cost);
    TRY_UNDER(error, index_cost_check(index_cost, error), "floors: ");
    return THRONG_OK;
}

static ThrongStatus take_pass(const SceneEditor *editor, Link *link)
{
    Profiles *profiles = &editor->crowd->profiles;
    link->pass = profiles_find_pass(profiles, link->by);
    if (!link->pass)
        return FAIL(editor->reader->error, THRONG_ERROR_LIMIT, "links.%s.by: a world holds at most %d different lists",
                    link->surface.name->text, LAST_PASS - PASS_OF_ALL);
    if (link->by) profiles_count_gate(profiles, link->pass, link->by, 1);
    return THRONG_OK;
}

ThrongStatus floors_make_room(FloorsChange *change, LevelRoom *room)
{
    const SceneEditor *editor = change->editor;
    Floors *floors = change->floors;
    if (!change->differs) return THRONG_OK;
    for (int32_t i = 0; floors && i < room->cost_count; i++)
        TRY(add_index_cost(floors, editor->crowd->floors, &room->costs[i], editor->reader->error));
    for (int32_t i = 0; floors && i < floors->links.count; i++) TRY(take_pass(editor, &floors->links.items[i]));
    if (floors) room->obstacles += SURFACE_WALLS * floors_surface_count(floors);
    return floors_reserve_crossings(floors, editor->level) ? THRONG_OK : FAIL_MEMORY(editor->reader->error);
}

ThrongStatus floors_stage(FloorsChange *change)
{
    const SceneEditor *editor = change->editor;
    if (!change->differs || !change->floors) return THRONG_OK;
    return add_walls(editor->level, change->floors, editor->crowd->floors) ? THRONG_OK
                                                                           : FAIL_MEMORY(editor->reader->error);
}

ThrongStatus floors_add_to_level(SceneEditor *editor)
{
    Floors *floors = editor->crowd->floors;
    if (!floors) return THRONG_OK;
    IndexCost index_cost = index_cost_of_level(editor->level);
    TRY(add_index_cost(floors, NULL, &index_cost, editor->reader->error));
    if (!add_walls(editor->level, floors, NULL) || !floors_reserve_crossings(floors, editor->level))
        return FAIL_MEMORY(editor->reader->error);
    floors_set_crossings(floors, editor->level);
    return THRONG_OK;
}

/* ---- Committing ---- */

static void hand_over_cars(Crowd *crowd, Floors *old, const Floors *floors)
{
    for (int32_t i = 0; floors && i < floors->links.count; i++)
        floors->links.items[i].car.z = floors->links.items[i].stops[0].z;
    for (int32_t i = old ? old->floors.count : 0; old && i < floors_surface_count(old); i++) {
        Link *before = surface_link(old, i);
        Link *link = surface_has_stayed(old, i, floors)
                         ? surface_link(floors, floors_surface_named(floors, before->surface.name))
                         : NULL;
        for (int32_t k = 0; link && k < link->stop_count; k++)
            if (link->stops[k].z != before->stops[k].z || !surface_has_stayed(old, before->stops[k].floor, floors))
                link = NULL;
        if (!link) {
            ride_release_all(crowd, before);
            continue;
        }
        link->car = before->car;
        before->car.riders.items = NULL;
    }
}

void floors_commit(FloorsChange *change)
{
    if (!change->differs) return;
    SceneEditor *editor = change->editor;
    Crowd *crowd = editor->crowd;
    Floors *old = crowd->floors;
    hand_over_cars(crowd, old, change->floors);
    crowd->tiers.floors = crowd->floors = change->floors;
    change->floors = old;
    floors_set_crossings(crowd->floors, editor->level);
    editor->level_version++;
}

/* Of the level, but for the walls that `heir` shares. That may be NULL. */
static void take_surface_out(const SceneEditor *editor, const Floors *floors, int32_t number, const Surface *heir)
{
    Surface *surface = floors_surface(floors, number);
    for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++) {
        if (surface->handles[wall] && (!heir || heir->handles[wall] != surface->handles[wall]))
            level_remove_obstacle(editor->level, surface->handles[wall]);
        surface->handles[wall] = 0;
    }
    Link *link = surface_link(floors, number);
    if (link && link->by && link->pass) profiles_count_gate(&editor->crowd->profiles, link->pass, link->by, -1);
    if (link) link->pass = NO_PASS;
}

/* Takes out of the level whichever floors it does not have: those that were staged, or those that were replaced. */
static void take_out(const FloorsChange *change)
{
    const Floors *floors = change->floors;
    for (int32_t i = 0; floors && i < floors_surface_count(floors); i++)
        take_surface_out(change->editor, floors, i,
                         floors_namesake(change->editor->crowd->floors, floors_surface(floors, i)));
}

void floors_end(FloorsChange *change)
{
    take_out(change);
    floors_destroy(change->floors);
    change->floors = NULL;
}

void floors_follow(const FloorsChange *change)
{
    if (!change->differs) return;
    take_out(change);
    floors_move_contents(change->editor, change->floors);
    agents_clear_walls(change->editor->crowd, box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS), change->changes);
}

static ThrongStatus stage_alone(FloorsChange *change, LevelRoom *room, Box bounds)
{
    TRY(level_room_begin(room, change->editor, bounds));
    TRY(floors_make_room(change, room));
    TRY(level_room_reserve(room));
    TRY(floors_stage(change));
    level_room_commit(room);
    return THRONG_OK;
}

ThrongStatus floors_replace(SceneEditor *editor, Floors *floors)
{
    const Box bounds = crowd_bounds(editor->crowd);
    FloorsChange change;
    ThrongStatus status = floors_begin(&change, editor, floors);
    LevelRoom room = {0};
    if (status == THRONG_OK && change.differs) status = stage_alone(&change, &room, floors ? floors->plane : bounds);
    level_room_end(&room);
    if (status == THRONG_OK) {
        floors_commit(&change);
        floors_follow(&change);
    }
    floors_end(&change);
    return status;
}

/* ---- One link ---- */

static ThrongStatus stage_link(SceneEditor *editor, Link *link, bool *out_fits)
{
    Floors *floors = editor->crowd->floors;
    Level *level = editor->level;
    Error *error = editor->reader->error;
    TRY(link_lay_out(floors, link, error, out_fits));
    if (!*out_fits) return THRONG_OK;
    TRY(surface_make_walls(floors, link_surface(floors, link), error));
    IndexCost index_cost = index_cost_of_level(level);
    add_surface_cost(&link->surface, NULL, &index_cost);
    TRY_UNDER(error, index_cost_check(&index_cost, error), "floors: ");
    TRY(take_pass(editor, link));
    const bool staged = link_reserve_crossings(floors, link, level) && index_cost_reserve(level, &index_cost) &&
                        level_reserve_obstacles(level, SURFACE_WALLS) &&
                        add_surface_walls(level, floors, link_surface(floors, link), NULL);
    return staged ? THRONG_OK : FAIL_MEMORY(error);
}

/* Into floors that stay as they are, if it fits there. */
static ThrongStatus add_in_place(SceneEditor *editor, Link *link, bool *out_fits)
{
    Floors *floors = editor->crowd->floors;
    const ThrongStatus status = stage_link(editor, link, out_fits);
    if (status != THRONG_OK || !*out_fits) {
        take_surface_out(editor, floors, link_surface(floors, link), NULL);
        floors_drop_link(floors, link);
        return status;
    }
    link->car.z = link->stops[0].z;
    link_list_slot(floors, link);
    link_add_crossings(floors, link, editor->level);
    editor->level_version++;
    if (link->by) things_update_agents(editor, 1U << THRONG_THING_OBSTACLE); /* who holds its pass */
    return THRONG_OK;
}

ThrongStatus link_set(SceneEditor *editor, const ThrongLinkDef *def)
{
    Link *link;
    bool added = false;
    TRY(floors_read_new_link(editor->reader, def, &link));
    if (link) TRY(add_in_place(editor, link, &added));
    if (added) return THRONG_OK;
    Floors *floors;
    TRY(floors_read_link(editor->reader, def, &floors));
    return floors_replace(editor, floors);
}

ThrongStatus link_set_open(SceneEditor *editor, Link *link, bool open)
{
    if (link->open == open) return THRONG_OK;
    if (!floors_reserve_crossings(editor->crowd->floors, editor->level)) return FAIL_MEMORY(editor->reader->error);
    link->open = open;
    floors_set_crossings(editor->crowd->floors, editor->level);
    editor->level_version++;
    return THRONG_OK;
}
