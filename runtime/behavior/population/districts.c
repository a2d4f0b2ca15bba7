#include "behavior/population/districts.h"

#include "behavior/population/spawner.h"
#include "crowd/tiers/tiers.h"

static const float LEAST_MARGIN = 4.0F; /* m between loading and unloading */
static const float MARGIN_SHARE = 0.1F; /* of load_within */
static const float SIGHT = 40.0F;       /* m, for a district that has no distance of its own */

static float unload_beyond(const District *district)
{
    return district->load_within + max_float(LEAST_MARGIN, MARGIN_SHARE * district->load_within);
}

/* Infinite when there is no focus. */
static float distance_to_foci(const Tiers *tiers, const Region *region)
{
    float least = INFINITY;
    for (uint64_t bits = tiers->focus_bits; bits; bits &= bits - 1) {
        const Vec2 focus = tiers->foci[__builtin_ctzll(bits)];
        least = min_float(least, vec_distance(region_nearest(region, focus), focus));
    }
    return least;
}

static Proximity proximity_now(const Crowd *crowd, const Thing *thing)
{
    const District *district = thing->district;
    if (district->load_within == INFINITY) return PROXIMITY_NEAR;
    const float distance = distance_to_foci(&crowd->tiers, thing_real_region(thing));
    if (distance == INFINITY) return district->proximity;
    const float limit = district->proximity == PROXIMITY_NEAR ? unload_beyond(district) : district->load_within;
    return distance <= limit ? PROXIMITY_NEAR : PROXIMITY_FAR;
}

static bool is_spawner_of(const Thing *spawner, const Thing *district)
{
    return spawner && spawner->spawner->district == district->name;
}

static bool goes_with(const Crowd *crowd, const Thing *thing, int32_t slot)
{
    const Agent *agent = &crowd->agents[slot];
    if (!agent->profile || agent->body || agent->pinned) return false;
    const Vec2 at = crowd_position(crowd, slot);
    if (region_contains(thing->region, at)) return true;
    if (!agent->spawner || !is_spawner_of(thing_named(crowd->things, agent->spawner, THRONG_THING_SPAWNER), thing))
        return false;
    const float sight = thing->district->load_within == INFINITY ? SIGHT : unload_beyond(thing->district);
    return tiers_focus_distance(&crowd->tiers, at) > sight;
}

/* A spawner with a `count` makes up for the loss by itself. */
static void return_to_burst(const Things *things, const Agent *agent)
{
    const Thing *thing = agent->spawner ? thing_named(things, agent->spawner, THRONG_THING_SPAWNER) : NULL;
    if (!thing || !thing->spawner->district || !thing->spawner->burst) return;
    thing->spawner->progress.owed = min_int(thing->spawner->progress.owed + 1, THRONG_MAX_AGENTS);
}

static void clear_out(Population *population, const Thing *thing)
{
    Crowd *crowd = population->crowd;
    for (int32_t slot = 1; slot < crowd->slot_count; slot++) {
        if (!goes_with(crowd, thing, slot)) continue;
        return_to_burst(crowd->things, &crowd->agents[slot]);
        population_remove(population, slot, "unloaded");
    }
    for (int32_t i = 0; i < crowd->things->lists[THRONG_THING_SPAWNER].count; i++) {
        const Thing *spawner = crowd->things->lists[THRONG_THING_SPAWNER].items[i];
        if (is_spawner_of(spawner, thing)) spawner->spawner->progress.filled = false;
    }
    fields_forget(population->orders->fields, thing->region);
}

/* Without memory the event is dropped. */
static void report(Crowd *crowd, const Thing *thing, ThrongEventType type)
{
    static const char *const NO_TAGS[] = {NULL};
    if (!(crowd->events.listened & 1U << type)) return;
    const Box bounds = region_bounds(thing_real_region(thing));
    const Vec2 middle = box_center(bounds);
    const ThrongEvent event = {.type = type,
                               .x = units_x_out(&crowd->units, middle.x),
                               .y = units_y_out(&crowd->units, middle.y),
                               .name = thing->name->text,
                               .tags = NO_TAGS,
                               .floor = !crowd->floors ? NULL
                                        : thing->floor ? thing->floor->text
                                                       : crowd->floors->floors.items[GROUND_FLOOR].surface.name->text};
    (void)ARRAY_PUSH(crowd->memory, crowd->events.list, event);
}

static void set_loaded(Population *population, const Thing *thing, bool loaded)
{
    if (thing->district->loaded == loaded) return;
    thing->district->loaded = loaded;
    if (!loaded) clear_out(population, thing);
    report(population->crowd, thing, loaded ? THRONG_EVENT_LOADED : THRONG_EVENT_UNLOADED);
}

void districts_review(Population *population)
{
    Crowd *crowd = population->crowd;
    for (int32_t i = 0; i < crowd->things->lists[THRONG_THING_DISTRICT].count; i++) {
        const Thing *thing = crowd->things->lists[THRONG_THING_DISTRICT].items[i];
        const Proximity proximity = proximity_now(crowd, thing);
        if (proximity == thing->district->proximity) continue;
        thing->district->proximity = proximity;
        set_loaded(population, thing, proximity == PROXIMITY_NEAR);
    }
}

void district_load(Population *population, const Thing *thing, bool loaded)
{
    thing->district->proximity = proximity_now(population->crowd, thing);
    set_loaded(population, thing, loaded);
}
