#include "world/scene/floor_moves.h"

#include "behavior/population/displacement.h"
#include "behavior/population/spawner.h"
#include "behavior/population/trait_changes.h"
#include "crowd/floors/floor_walls.h"
#include "world/readers/read_thing.h"
#include "world/readers/read_traits.h"

static bool has_same_edges(const Link *a, const Link *b)
{
    for (int32_t i = 0; i < 4; i++)
        if (!vec_is_zero(vec_sub(a->edges[i / 2][i % 2], b->edges[i / 2][i % 2]))) return false;
    return true;
}

bool surface_has_stayed(const Floors *old, int32_t surface, const Floors *floors)
{
    if (surface == GROUND_FLOOR) return true;
    const Surface *before = floors_surface(old, surface);
    const int32_t number = floors_surface_named(floors, before->name);
    if (number == NO_SURFACE || !surface_link(old, surface) != !surface_link(floors, number)) return false;
    const Link *link = surface_link(floors, number);
    if (link &&
        (link_is_flight(link) ? !has_same_edges(link, surface_link(old, surface)) : link->surface.hash != before->hash))
        return false;
    return vec_is_zero(vec_sub(floors_surface(floors, number)->slot.shift, before->slot.shift)) &&
           (!link || link->type == surface_link(old, surface)->type);
}

/* ---- Places ---- */

/* For a place of the old floors: the same floor, or the same flight if that is still there, or else the nearest floor.
 */
static int32_t surface_now(const Floors *old, const Floors *floors, Location before)
{
    static const float OFF_THE_STEPS = 0.5F; /* m */
    const int32_t surface = floors_surface_named(floors, floors_surface(old, before.surface)->name);
    const Link *link = surface == NO_SURFACE ? NULL : surface_link(floors, surface);
    if (link && link_is_flight(link)) {
        const Quad footprint = flight_footprint(link);
        if (quad_depth(&footprint, before.real) > -OFF_THE_STEPS) return surface;
    }
    return surface == NO_SURFACE || link ? floors_surface_near(floors, before.real, before.z, false) : surface;
}

/* Where a point of the old plane now lies. */
static Vec2 moved_point(const Floors *old, const Floors *floors, Vec2 point)
{
    const Location before = floors_locate(old, point);
    return floors ? surface_point(floors, surface_now(old, floors, before), before.real) : before.real;
}

/* Returns whether it has moved. It then has a reference of its own to any region. */
static bool move_place(const Floors *old, const Floors *floors, Place *place)
{
    const bool has_point = place->type == PLACE_POINT;
    if (!has_point && !place->region) return false;
    const Vec2 point = has_point ? place->point : region_nearest(place->region, region_bounds(place->region).low);
    if (surface_has_stayed(old, floors_surface_at(old, point), floors)) return false;
    const Vec2 moved = moved_point(old, floors, point);
    if (has_point) place->point = moved;
    Region *region = NULL;
    if (!has_point && region_move(old, place->region, vec_sub(moved, point), &(Error){0}, &region) != THRONG_OK)
        return false;
    place->region = region;
    return true;
}

static void move_point(const Floors *old, const Floors *floors, Vec2 *point)
{
    if (!surface_has_stayed(old, floors_surface_at(old, *point), floors)) *point = moved_point(old, floors, *point);
}

/* Returns whether it has moved. `given` then points into `out_region`, if it has shapes. */
static bool move_given_place(const Crowd *crowd, const Floors *old, Place place, ThrongPlace *given,
                             Region **out_region)
{
    if (!move_place(old, crowd->floors, &place)) return false;
    *out_region = place.region;
    if (place.region) given->shapes = region_shapes(place.region, &given->shape_count);
    else *given = point_place(units_x_out(&crowd->units, place.point.x), units_y_out(&crowd->units, place.point.y));
    return true;
}

/* Steering never changes once read, so it is read again. Returns whether it has been, into traits that need a release.
 */
static bool move_steering(const SceneEditor *editor, const Floors *old, const Steering *steering, Traits *out_traits)
{
    if (!steering) return false;
    ThrongBehaviorDef defs[THRONG_BEHAVIOR_COUNT];
    Region *regions[THRONG_BEHAVIOR_COUNT][2] = {0};
    const ThrongSteeringDef def = {sizeof def, steering->def.behavior_count, defs, steering->mixer};
    bool moved = false;
    for (int32_t i = 0; i < def.behavior_count; i++) {
        defs[i] = steering->def.behaviors[i];
        defs[i].size = sizeof *defs;
        const Behavior *behavior = steering->by_type[defs[i].behavior];
        moved |= move_given_place(editor->crowd, old, behavior->target, &defs[i].target, &regions[i][0]);
        moved |= move_given_place(editor->crowd, old, behavior->other, &defs[i].other, &regions[i][1]);
    }
    Reader reader = *editor->reader;
    reader.restoring = true; /* its places lie in the plane, and it may name what has gone */
    reader.error = &(Error){0};
    const ThrongTraitsDef traits = {sizeof traits, .steering = &def};
    moved = moved && read_traits(&reader, &traits, out_traits) == THRONG_OK;
    for (int32_t i = 0; i < 2 * def.behavior_count; i++) region_release(regions[i / 2][i % 2]);
    return moved;
}

/* ---- Things ---- */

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

static bool was_read_anew(const SceneEditor *editor, const Thing *thing)
{
    return thing->from_scene && editor->declarations->staging;
}

static void move_spawners(const SceneEditor *editor, const Floors *old)
{
    for (int32_t i = 0; i < editor->things->lists[THRONG_THING_SPAWNER].count; i++) {
        const Thing *thing = editor->things->lists[THRONG_THING_SPAWNER].items[i];
        Place *places[] = {&thing->spawner->at, &thing->spawner->enter, &thing->spawner->goal};
        for (int32_t k = 0; k < COUNT_OF(places) && !was_read_anew(editor, thing); k++) {
            Region *region = places[k]->region;
            if (move_place(old, editor->crowd->floors, places[k])) region_release(region);
        }
    }
}

static void move_kinds(const SceneEditor *editor, const Floors *old)
{
    Profiles *profiles = &editor->crowd->profiles;
    for (int32_t i = 0; i < editor->things->lists[THRONG_THING_KIND].count; i++) {
        const Thing *kind = editor->things->lists[THRONG_THING_KIND].items[i];
        Traits moved;
        if (was_read_anew(editor, kind) || !move_steering(editor, old, kind->traits->steering, &moved)) continue;
        Steering *before = kind->traits->steering;
        kind->traits->steering = moved.steering;
        moved.steering = before;
        profiles_define_kind(profiles, profiles_kind(profiles, kind->name), kind->traits);
        traits_release(&moved, editor->crowd->memory);
    }
}

/* ---- People ---- */

static void move_reaction(const SceneEditor *editor, const Floors *old, Reaction *reaction)
{
    const Floors *floors = editor->crowd->floors;
    const Vec2 home = reaction->home;
    move_point(old, floors, &reaction->danger);
    move_point(old, floors, &reaction->home);
    reaction->gaze_point = vec_add(reaction->gaze_point, vec_sub(reaction->home, home));
    Place place = reaction->target ? reaction->target->place : (Place){0};
    if (!move_place(old, floors, &place)) return;
    Targets *targets = &editor->activities->orders->targets;
    Target *target = targets_acquire(targets, &place);
    region_release(place.region);
    if (!target) return;
    targets_release(targets, reaction->target);
    reaction->target = target;
}

/* A seat follows its goal by itself. */
static void move_activities(const SceneEditor *editor, const Floors *old)
{
    const Floors *floors = editor->crowd->floors;
    Activities *activities = editor->activities;
    for (int32_t i = 0; i < activities->incidents.count; i++)
        move_point(old, floors, &activities->incidents.items[i].at);
    for (int32_t i = 1; i < activities->records.count; i++) {
        Activity *activity = &activities->records.items[i];
        if (!activity->slot) continue;
        move_point(old, floors, &activity->visit.spot);
        move_point(old, floors, &activity->group.spot);
        move_point(old, floors, &activity->group.anchor);
        move_reaction(editor, old, &activity->reaction);
    }
}

/* Someone whose floor has shrunk from under them goes to what is left of it, not out by the back of its wall. */
static void keep_on_ground(Crowd *crowd, int32_t slot, const Floors *old, Location before)
{
    const Floors *floors = crowd->floors;
    const int32_t surface = surface_now(old, floors, before);
    const bool rides = !surface_is_ground(old, before.surface) && crowd->agents[slot].ride_control != CONTROL_NONE;
    if (rides || surface_link(floors, surface)) return;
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
    if (was_put_out || !surface_has_stayed(old, surface, crowd->floors)) {
        follower_drop(&editor->activities->orders->followers, slot);
        const Vec2 to = moved_point(old, crowd->floors, at);
        agent->gaze_point = vec_add(agent->gaze_point, vec_sub(to, at));
        agent_teleport(crowd, slot, to);
    }
    Traits moved;
    if (move_steering(editor, old, agent->profile->own.steering, &moved)) {
        agents_change(editor->activities, &slot, 1, &(AgentChange){.traits = moved});
        traits_release(&moved, crowd->memory);
    }
    if (crowd->floors && !crowd_is_flying(crowd, slot)) keep_on_ground(crowd, slot, old, floors_locate(old, at));
    Place place = agent->order.target ? agent->order.target->place : (Place){0};
    if (!move_place(old, crowd->floors, &place)) return;
    order_go(editor->activities->orders, slot, &place, agent->order.within);
    region_release(place.region);
}

/* It forms up where its members now are, and sets out anew. */
static void move_squad(const SceneEditor *editor, const Floors *old, Squad *squad)
{
    const Floors *floors = editor->crowd->floors;
    SquadOrder order = squad->order;
    bool moved = !surface_has_stayed(old, floors_surface_at(old, squad->anchor), floors);
    Place *places[] = {&order.place, &order.facing.place};
    for (int32_t i = 0; i < COUNT_OF(places); i++) {
        if (move_place(old, floors, places[i])) moved = true;
        else if (places[i]->region) region_retain(places[i]->region);
    }
    if (moved) squad_form_up(editor->squads, squad, &(SquadFacing){.heading = squad->heading});
    if (moved && order.place.type != PLACE_NONE)
        squad_go(editor->squads, squad, &order.place, &order.facing, order.within);
    for (int32_t i = 0; i < COUNT_OF(places); i++) region_release(places[i]->region);
}

void floors_move_contents(SceneEditor *editor, const Floors *old)
{
    /* These come first, as refitting brings agents up to date with their kinds and goals. */
    if (old) move_kinds(editor, old);
    if (old) move_activities(editor, old);
    things_refit(editor);
    if (!old) return;
    move_spawners(editor, old);
    for (int32_t slot = 1; slot < editor->crowd->slot_count; slot++)
        if (editor->crowd->agents[slot].profile) move_agent(editor, old, slot);
    for (int32_t i = 0; i < editor->squads->list.count; i++) move_squad(editor, old, editor->squads->list.items[i]);
}
