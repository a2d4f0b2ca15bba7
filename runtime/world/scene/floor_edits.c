#include "world/scene/floor_edits.h"

#include "behavior/links/rides.h"
#include "behavior/population/displacement.h"
#include "behavior/population/spawner.h"
#include "crowd/floors/floor_layout.h"
#include "crowd/floors/floor_walls.h"
#include "crowd/floors/link_ways.h"
#include "level/walls/skyline.h"
#include "world/scene/read_floors.h"
#include "world/scene/read_thing.h"

static const float STOREY = 3; /* m: to flyers, the height of what is not ground in a mesh */

ThrongStatus floors_begin(FloorsChange *change, SceneEditor *editor, Floors *floors)
{
    *change = (FloorsChange){editor, floors, !floors_are_alike(floors, editor->crowd->floors),
                             level_change_count(editor->level)};
    if (!change->differs || !floors) return THRONG_OK;
    TRY(floors_lay_out(floors, editor->reader->error));
    return floors_make_walls(floors, editor->reader->error);
}

Floors *floors_to_come(const FloorsChange *change)
{
    return change->differs ? change->floors : change->editor->crowd->floors;
}

/* ---- Staging ---- */

/* NULL for none. Both may be NULL. */
static Surface *namesake(const Floors *floors, const Surface *surface)
{
    const int32_t number = floors_surface_named(floors, surface->name);
    return number == NO_SURFACE ? NULL : floors_surface(floors, number);
}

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
static bool add_walls(Level *level, Floors *floors, const Floors *old)
{
    for (int32_t i = 0; i < floors_surface_count(floors); i++) {
        Surface *surface = floors_surface(floors, i);
        const int32_t number = floors_surface_named(old, surface->name);
        const Surface *before =
            number != NO_SURFACE && is_uneven(old, number) == is_uneven(floors, i) ? floors_surface(old, number) : NULL;
        for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++) {
            Region *region = surface->walls[wall];
            if (region && before && before->walls[wall] && region_equal(region, before->walls[wall])) {
                region_release(region);
                surface->walls[wall] = region_retain(before->walls[wall]);
                surface->handles[wall] = before->handles[wall];
            } else if (region && !add_wall(level, region,
                                           wall == WALL_EDGE      ? INFINITY
                                           : is_uneven(floors, i) ? STOREY
                                                                  : 0,
                                           &surface->handles[wall])) {
                return false;
            }
        }
    }
    return true;
}

static ThrongStatus add_index_cost(const Floors *floors, IndexCost *index_cost, Error *error)
{
    for (int32_t i = 0; i < floors_surface_count(floors); i++)
        for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++)
            if (floors_surface(floors, i)->walls[wall])
                index_cost_add(index_cost, floors_surface(floors, i)->walls[wall]);
    TRY_UNDER(error, index_cost_check(index_cost, error), "floors: ");
    return THRONG_OK;
}

static ThrongStatus take_passes(const SceneEditor *editor, Floors *floors)
{
    Profiles *profiles = &editor->crowd->profiles;
    for (Link *link = floors->links.items; link < floors->links.items + floors->links.count; link++) {
        link->pass = profiles_find_pass(profiles, link->by);
        if (!link->pass)
            return FAIL(editor->reader->error, THRONG_ERROR_LIMIT,
                        "links.%s.by: a world holds at most %d different lists", link->surface.name->text,
                        LAST_PASS - PASS_OF_ALL);
        if (link->by) profiles_count_gate(profiles, link->pass, link->by, 1);
    }
    return THRONG_OK;
}

ThrongStatus floors_make_room(FloorsChange *change, LevelRoom *room)
{
    const SceneEditor *editor = change->editor;
    Floors *floors = change->floors;
    if (!change->differs) return THRONG_OK;
    for (int32_t i = 0; floors && i < room->cost_count; i++)
        TRY(add_index_cost(floors, &room->costs[i], editor->reader->error));
    if (floors) TRY(take_passes(editor, floors));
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
    TRY(add_index_cost(floors, &index_cost, editor->reader->error));
    if (!add_walls(editor->level, floors, NULL) || !floors_reserve_crossings(floors, editor->level))
        return FAIL_MEMORY(editor->reader->error);
    floors_set_crossings(floors, editor->level);
    return THRONG_OK;
}

/* ---- Committing ---- */

/* Whether people on it can stay as they are. */
static bool has_stayed(const Floors *old, int32_t surface, const Floors *floors)
{
    if (surface == GROUND_FLOOR) return true;
    const Surface *before = floors_surface(old, surface);
    const int32_t number = floors_surface_named(floors, before->name);
    if (number == NO_SURFACE || !surface_link(old, surface) != !surface_link(floors, number)) return false;
    const Link *link = surface_link(floors, number);
    if (link && !link_is_flight(link) && link->surface.hash != before->hash) return false;
    return vec_is_zero(vec_sub(floors_surface(floors, number)->slot.shift, before->slot.shift)) &&
           (!link || link->type == surface_link(old, surface)->type);
}

static void hand_over_cars(Crowd *crowd, Floors *old, const Floors *floors)
{
    for (int32_t i = 0; floors && i < floors->links.count; i++)
        floors->links.items[i].car.z = floors->links.items[i].stops[0].z;
    for (int32_t i = old ? old->floors.count : 0; old && i < floors_surface_count(old); i++) {
        Link *before = surface_link(old, i);
        Link *link = has_stayed(old, i, floors)
                         ? surface_link(floors, floors_surface_named(floors, before->surface.name))
                         : NULL;
        for (int32_t k = 0; link && k < link->stop_count; k++)
            if (link->stops[k].z != before->stops[k].z || !has_stayed(old, before->stops[k].floor, floors)) link = NULL;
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

/* Takes out of the level whichever floors it does not have: those that were staged, or those that were replaced. */
static void take_out(const FloorsChange *change)
{
    Crowd *crowd = change->editor->crowd;
    Floors *floors = change->floors;
    for (int32_t i = 0; floors && i < floors_surface_count(floors); i++) {
        Surface *surface = floors_surface(floors, i);
        const Surface *other = namesake(crowd->floors, surface);
        for (SurfaceWall wall = 0; wall < SURFACE_WALLS; wall++) {
            if (surface->handles[wall] && (!other || other->handles[wall] != surface->handles[wall]))
                level_remove_obstacle(change->editor->level, surface->handles[wall]);
            surface->handles[wall] = 0;
        }
        Link *link = surface_link(floors, i);
        if (link && link->by && link->pass) profiles_count_gate(&crowd->profiles, link->pass, link->by, -1);
        if (link) link->pass = NO_PASS;
    }
}

void floors_end(FloorsChange *change)
{
    take_out(change);
    floors_destroy(change->floors);
    change->floors = NULL;
}

/* ---- Following ---- */

static bool refit(SceneEditor *editor, Thing *thing, int32_t surface)
{
    Thing fitted = *thing;
    fitted.region = NULL;
    Error unused = {0};
    if (thing_fit_region(editor->crowd->floors, surface, thing, &unused, &fitted.region) != THRONG_OK) return false;
    const bool differs = !region_equal(fitted.region, thing->region);
    if (differs && !thing_add_to_level(editor, &fitted, NULL)) {
        region_release(fitted.region);
        return false;
    }
    if (differs) {
        thing_take_from_level(editor, thing);
        thing->handle = fitted.handle;
        thing_set_region(thing, fitted.region);
    } else {
        region_release(fitted.region);
    }
    thing_set_shift(thing,
                    editor->crowd->floors ? floors_surface(editor->crowd->floors, surface)->slot.shift : vec(0, 0));
    return true;
}

void things_refit(SceneEditor *editor)
{
    const Floors *floors = editor->crowd->floors;
    editor->refit_due = false;
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++)
        for (int32_t i = editor->things->lists[type].count - 1; i >= 0; i--) {
            Thing *thing = editor->things->lists[type].items[i];
            const int32_t surface = thing->floor ? floors_surface_named(floors, thing->floor) : GROUND_FLOOR;
            if (surface == NO_SURFACE || (floors && !surface_is_ground(floors, surface))) thing_remove(editor, thing);
            else if (thing->region) editor->refit_due |= !refit(editor, thing, surface);
        }
    things_update_agents(editor, UINT32_MAX);
}

/* Where a point of the old plane now lies: on the same floor or flight, or else on the nearest. */
static Vec2 moved_point(const Floors *old, const Floors *floors, Vec2 point)
{
    const Location before = floors_locate(old, point);
    if (!floors) return before.real;
    int32_t surface = floors_surface_named(floors, floors_surface(old, before.surface)->name);
    if (surface == NO_SURFACE || !surface_is_ground(floors, surface))
        surface = floors_surface_near(floors, before.real, before.z, false);
    return surface_point(floors, surface, before.real);
}

/* Returns whether it has moved. It then has a reference of its own to any region. */
static bool move_place(const Floors *old, const Floors *floors, Place *place)
{
    const bool has_point = place->type == PLACE_POINT;
    if (!has_point && !place->region) return false;
    const Vec2 point = has_point ? place->point : region_nearest(place->region, region_bounds(place->region).low);
    if (has_stayed(old, floors_surface_at(old, point), floors)) return false;
    const Vec2 moved = moved_point(old, floors, point);
    if (has_point) place->point = moved;
    Region *region = NULL;
    if (!has_point && region_move(old, place->region, vec_sub(moved, point), &(Error){0}, &region) != THRONG_OK)
        return false;
    place->region = region;
    return true;
}

/* Those of the scene have been read anew. */
static void move_spawners(const SceneEditor *editor, const Floors *old)
{
    for (int32_t i = 0; i < editor->things->lists[THRONG_THING_SPAWNER].count; i++) {
        const Thing *thing = editor->things->lists[THRONG_THING_SPAWNER].items[i];
        Place *places[] = {&thing->spawner->at, &thing->spawner->enter, &thing->spawner->goal};
        for (int32_t k = 0; k < COUNT_OF(places) && !(thing->from_scene && editor->declarations->staging); k++) {
            Region *region = places[k]->region;
            if (move_place(old, editor->crowd->floors, places[k])) region_release(region);
        }
    }
}

/* Someone whose floor has shrunk from under them goes to what is left of it, not out by the back of its wall. */
static void keep_on_ground(Crowd *crowd, int32_t slot, const Floors *old, Location before)
{
    const Floors *floors = crowd->floors;
    const int32_t surface = floors_surface_named(floors, floors_surface(old, before.surface)->name);
    if (surface == NO_SURFACE || surface_link(floors, surface)) return;
    const Floor *floor = &floors->floors.items[surface];
    const Vec2 real =
        box_clamp(floors->bounds, floor->ground ? region_nearest(floor->ground, before.real) : before.real);
    if (vec_distance(real, before.real) > 1) agent_teleport(crowd, slot, surface_point(floors, surface, real));
}

static void move_agent(const SceneEditor *editor, const Floors *old, int32_t slot)
{
    Crowd *crowd = editor->crowd;
    Agent *agent = &crowd->agents[slot];
    const Vec2 at = crowd_position(crowd, slot);
    const int32_t surface = floors_surface_at(old, at);
    const bool was_put_out = !surface_is_ground(old, surface) && agent->ride_control == CONTROL_NONE;
    if (was_put_out || !has_stayed(old, surface, crowd->floors)) {
        follower_drop(&editor->activities->orders->followers, slot);
        agent_teleport(crowd, slot, moved_point(old, crowd->floors, at));
    }
    if (crowd->floors && !crowd_is_flying(crowd, slot)) keep_on_ground(crowd, slot, old, floors_locate(old, at));
    Place place = agent->order.target ? agent->order.target->place : (Place){0};
    if (!move_place(old, crowd->floors, &place)) return;
    order_go(editor->activities->orders, slot, &place, agent->order.within);
    region_release(place.region);
}

void floors_follow(const FloorsChange *change)
{
    if (!change->differs) return;
    SceneEditor *editor = change->editor;
    Crowd *crowd = editor->crowd;
    take_out(change);
    things_refit(editor);
    if (change->floors) move_spawners(editor, change->floors);
    for (int32_t slot = 1; change->floors && slot < crowd->slot_count; slot++)
        if (crowd->agents[slot].profile) move_agent(editor, change->floors, slot);
    agents_clear_walls(crowd, box_around(vec(0, 0), 2 * THRONG_MAX_LEVEL_METERS), change->changes);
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

ThrongStatus link_set_open(SceneEditor *editor, Link *link, bool open)
{
    if (link->open == open) return THRONG_OK;
    if (!floors_reserve_crossings(editor->crowd->floors, editor->level)) return FAIL_MEMORY(editor->reader->error);
    link->open = open;
    floors_set_crossings(editor->crowd->floors, editor->level);
    editor->level_version++;
    return THRONG_OK;
}
