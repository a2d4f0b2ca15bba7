#include "behavior/population/districts.h"

#include "base/core/sort.h"
#include "behavior/population/spawner.h"
#include "crowd/store/crowd_search.h"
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

/* The spawner's district, if that is being unloaded. */
static const District *unloading_district(const Things *things, const Thing *spawner)
{
    const Name *name = spawner ? spawner->spawner->district : NULL;
    const Thing *thing = name ? thing_named(things, name, THRONG_THING_DISTRICT) : NULL;
    return thing && thing->district->changing && !thing->district->loaded ? thing->district : NULL;
}

static bool may_be_unloaded(const Agent *agent) { return agent->profile && !agent->body && !agent->pinned; }

/* A spawner with a `count` makes up for the loss by itself. */
static void return_to_burst(const Things *things, const Agent *agent)
{
    const Thing *thing = agent->spawner ? thing_named(things, agent->spawner, THRONG_THING_SPAWNER) : NULL;
    if (!thing || !thing->spawner->district || !thing->spawner->burst) return;
    thing->spawner->progress.owed = min_int(thing->spawner->progress.owed + 1, THRONG_MAX_AGENTS);
}

static void unload_agent(Population *population, int32_t slot)
{
    return_to_burst(population->crowd->things, &population->crowd->agents[slot]);
    population_remove(population, slot, "unloaded");
}

typedef struct Inhabitants {
    const Crowd *crowd;
    const Region *region;
    uint64_t *slots;
    int32_t count;
} Inhabitants;

static bool list_inhabitant(void *context, int32_t slot, Vec2 position)
{
    Inhabitants *found = context;
    if (region_contains(found->region, position) && may_be_unloaded(&found->crowd->agents[slot]))
        found->slots[found->count++] = (uint64_t)slot;
    return true;
}

static void unload_inhabitants(Population *population, const Region *region)
{
    const Crowd *crowd = population->crowd;
    /* That list has room for everybody, and is not in use between ticks. */
    Inhabitants found = {crowd, region, crowd->with_results.items, 0};
    crowd_visit_all(crowd, region_bounds(region), NULL, list_inhabitant, &found);
    sort_keys(found.slots, found.count);
    for (int32_t i = 0; i < found.count; i++) unload_agent(population, (int32_t)found.slots[i]);
}

/* For all districts at once, as nothing says where those who have walked out of one are. */
static void unload_strays(Population *population)
{
    const Crowd *crowd = population->crowd;
    const Things *things = crowd->things;
    int32_t strays = 0;
    for (int32_t i = 0; i < things->lists[THRONG_THING_SPAWNER].count; i++) {
        const Thing *spawner = things->lists[THRONG_THING_SPAWNER].items[i];
        if (!unloading_district(things, spawner)) continue;
        spawner->spawner->progress.filled = false;
        strays += population_spawned(population, spawner->name);
    }
    for (int32_t slot = 1; strays > 0 && slot < crowd->slot_count; slot++) {
        const Agent *agent = &crowd->agents[slot];
        if (!may_be_unloaded(agent) || !agent->spawner) continue;
        const District *district =
            unloading_district(things, thing_named(things, agent->spawner, THRONG_THING_SPAWNER));
        if (!district) continue;
        strays--;
        const float sight = district->load_within == INFINITY ? SIGHT : unload_beyond(district);
        if (tiers_focus_distance(&crowd->tiers, crowd_position(crowd, slot)) > sight) unload_agent(population, slot);
    }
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

/* Returns whether that is a change, which finish_changes must then see through. */
static bool set_loaded(District *district, bool loaded)
{
    district->changing = district->loaded != loaded;
    district->loaded = loaded;
    return district->changing;
}

static void finish_changes(Population *population)
{
    Crowd *crowd = population->crowd;
    Thing *const *things = crowd->things->lists[THRONG_THING_DISTRICT].items;
    const int32_t count = crowd->things->lists[THRONG_THING_DISTRICT].count;
    for (int32_t i = 0; i < count; i++)
        if (things[i]->district->changing && !things[i]->district->loaded)
            unload_inhabitants(population, things[i]->region);
    unload_strays(population);
    for (int32_t i = 0; i < count; i++) {
        District *district = things[i]->district;
        if (!district->changing) continue;
        district->changing = false;
        if (!district->loaded) fields_forget(population->orders->fields, things[i]->region);
        report(crowd, things[i], district->loaded ? THRONG_EVENT_LOADED : THRONG_EVENT_UNLOADED);
    }
}

void districts_review(Population *population)
{
    Crowd *crowd = population->crowd;
    bool changed = false;
    for (int32_t i = 0; i < crowd->things->lists[THRONG_THING_DISTRICT].count; i++) {
        const Thing *thing = crowd->things->lists[THRONG_THING_DISTRICT].items[i];
        const Proximity proximity = proximity_now(crowd, thing);
        if (proximity == thing->district->proximity) continue;
        thing->district->proximity = proximity;
        changed |= set_loaded(thing->district, proximity == PROXIMITY_NEAR);
    }
    if (changed) finish_changes(population);
}

void district_load(Population *population, const Thing *thing, bool loaded)
{
    thing->district->proximity = proximity_now(population->crowd, thing);
    if (set_loaded(thing->district, loaded)) finish_changes(population);
}
