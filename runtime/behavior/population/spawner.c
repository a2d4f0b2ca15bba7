#include "behavior/population/spawner.h"

#include "behavior/activities/dispatch.h"
#include "behavior/activities/group_changes.h"
#include "behavior/activities/routine.h"
#include "behavior/population/spawn_plan.h"
#include "crowd/defs/model.h"
#include "crowd/store/agent_traits.h"
#include "crowd/store/reports.h"
#include "crowd/tiers/tiers.h"
#include "motion/background/renewal.h"

static const float AWAY = 25;         /* m from a player, at which somebody may appear unnoticed */
static const float FAR_ENOUGH = 0.8F; /* of the farthest, so that a small place is still used over its width */

enum {
    TRIES_FOR_DISTANCE = 32,
    OPENING_TICKS = 3 * THRONG_TICKS_PER_SECOND,
    MOST_MISSES = 8,                          /* in a row, before a place counts as full for now */
    MOST_WAITED = 5 * THRONG_TICKS_PER_SECOND /* for enough agents to leave that a whole group can replace them */
};

static const Traits *radius_source(const SpawnBatch *batch)
{
    return batch->own && batch->own->given & 1U << THRONG_TRAIT_RADIUS ? batch->own : &batch->profile->traits;
}

/* The radius that the next agent will have. Needs population_reserve, as does spawn_one. */
static float spawn_next_radius(const Crowd *crowd, const SpawnBatch *batch)
{
    return crowd_draw_trait(crowd, radius_source(batch), crowd_next_id(crowd), THRONG_TRAIT_RADIUS);
}

/* The largest that any of the batch can have. */
static float spawn_widest_radius(const SpawnBatch *batch) { return traits_widest_radius(radius_source(batch)); }

/* Returns the slot. An agent whose order finds no memory stands. */
static int32_t spawn_one(Population *population, const SpawnBatch *batch, Vec2 at)
{
    Crowd *crowd = population->crowd;
    const float drawn = PI * (2 * hash_unit(hash_mix(crowd_next_id(crowd), crowd->seed)) - 1);
    const int32_t slot = population_add(population, batch->profile, batch->own, at,
                                        isnan(batch->heading) ? drawn : batch->heading, batch->tier);
    Agent *agent = &crowd->agents[slot];
    agent->spawner = batch->spawner;
    agent->last_stop = -1;
    if (batch->spawner) population->spawned.items[batch->spawner->id]++;
    crowd_report(crowd, slot, THRONG_EVENT_SPAWNED, NULL);
    if (batch->goal.type != PLACE_NONE) order_go(population->orders, slot, &batch->goal, 0);
    else routine_start(population->activities, slot);
    /* A spawner may outlast its goal. */
    if (agent->order.target && target_is_region(agent->order.target) && !agent->order.target->region)
        dispatch_target_gone(population->activities, slot);
    renewal_note_order(crowd, slot);
    return slot;
}

static int32_t next_group_size(const Crowd *crowd, const Spawner *spawner)
{
    float left = hash_unit(hash_mix(hash_mix(~crowd->seed, spawner->name->hash), (uint64_t)spawner->progress.groups));
    for (int32_t size = 1; size <= THRONG_MAX_GROUP; size++) {
        left -= spawner->groups[size - 1];
        if (left < 0) return size;
    }
    return 1;
}

static int32_t largest_group(const Spawner *spawner)
{
    int32_t size = THRONG_MAX_GROUP;
    while (size > 1 && spawner->groups[size - 1] == 0) size--;
    return size;
}

/* Agents leave one by one, and replacing each at once would leave no groups. */
static bool waits_for_room(const Crowd *crowd, const Spawner *spawner, int32_t room)
{
    return !spawner->burst && spawner->progress.filled && spawner->progress.waited < MOST_WAITED &&
           next_group_size(crowd, spawner) > room;
}

/* Returns how many of them found room. */
static int32_t place_companions(Population *population, const SpawnBatch *batch, Placement *all, int32_t leader,
                                int32_t count)
{
    Crowd *crowd = population->crowd;
    const Region *region = all->region;
    const Place beside = {PLACE_POINT, .point = crowd_position(crowd, leader)};
    Placement placement = placement_begin(crowd, &beside, batch->profile, count + 1, spawn_widest_radius(batch),
                                          crowd_random_bits(crowd, leader));
    int32_t placed = 0;
    for (int32_t misses = 0;
         placed < count && misses < 4 * MOST_MISSES && activities_reserve(population->activities, 2);) {
        Vec2 spot;
        const bool found = placement_next(&placement, spawn_next_radius(crowd, batch), &spot) == PLACEMENT_FREE &&
                           (!region || region_area(region) == 0 || region_contains(region, spot));
        misses += !found;
        placed += found;
        if (found) placement_note(all, spot, spawn_next_radius(crowd, batch));
        if (found) group_join(population->activities, leader, spawn_one(population, batch, spot));
    }
    return placed;
}

/* The foci say where the players are, and without any the bodies do. */
static float distance_to_players(const Crowd *crowd, Vec2 spot)
{
    float least = tiers_focus_distance(&crowd->tiers, spot);
    for (int32_t i = 0; !crowd->tiers.focus_bits && i < crowd->bodies.count; i++)
        least = min_float(least, vec_distance(crowd_position(crowd, crowd->bodies.items[i].slot), spot));
    return least;
}

/* Swaps a free spot for one that is away from the players, or else about as far from them as the place allows. */
static Vec2 spot_away_from_players(Placement *placement, float radius, Vec2 spot)
{
    Vec2 spots[TRIES_FOR_DISTANCE];
    float distances[TRIES_FOR_DISTANCE];
    float farthest = 0;
    int32_t count = 0;
    do {
        spots[count] = spot;
        distances[count] = distance_to_players(placement->crowd, spot);
        if (distances[count] >= AWAY) return spot;
        farthest = max_float(farthest, distances[count++]);
    } while (count < TRIES_FOR_DISTANCE && placement_next(placement, radius, &spot) == PLACEMENT_FREE);
    int32_t chosen = 0;
    while (chosen + 1 < count && distances[chosen] < FAR_ENOUGH * farthest) chosen++;
    return spots[chosen];
}

/* A burst, a prefill and the first few seconds set a scene, and fill their whole place. */
static bool has_set_its_scene(const Spawner *spawner)
{
    const SpawnerProgress *progress = &spawner->progress;
    return !spawner->burst &&
           (progress->filled || (!spawner->prefill && progress->age - spawner->after_ticks > OPENING_TICKS));
}

/* At least `count` if there is room, and no more than `most`: a group comes whole, whatever the rate says. */
static int32_t place_all(Population *population, Spawner *spawner, const SpawnBatch *batch, int32_t count, int32_t most)
{
    Crowd *crowd = population->crowd;
    const Place *place = spawner->progress.filled && spawner->enter.type != PLACE_NONE ? &spawner->enter : &spawner->at;
    if (place->type == PLACE_NAME && !place_region(crowd->things, place)) return 0;
    const uint64_t seed = hash_mix(hash_mix(crowd->seed, spawner->name->hash), (uint64_t)crowd->tick);
    Placement placement = placement_begin(crowd, place, batch->profile, count, spawn_widest_radius(batch), seed);
    placement_expect_many(&placement, count, largest_group(spawner), spawn_widest_radius(batch), batch->tier);
    const bool keeps_away = placement.region && has_set_its_scene(spawner);
    int32_t placed = 0;
    for (int32_t misses = 0; placed < count && misses < MOST_MISSES;) {
        Vec2 spot;
        const PlacementResult result = placement_next(&placement, spawn_next_radius(crowd, batch), &spot);
        if (result == PLACEMENT_NONE) break;
        misses = result == PLACEMENT_FREE ? 0 : misses + 1;
        if (misses) continue;
        if (keeps_away) spot = spot_away_from_players(&placement, spawn_next_radius(crowd, batch), spot);
        const int32_t drawn = flight_flies(&batch->profile->traits.flight) ? 1 : next_group_size(crowd, spawner);
        const int32_t size = min_int(drawn, most - placed);
        const int32_t leader = spawn_one(population, batch, spot);
        placed += 1 + (size > 1 ? place_companions(population, batch, &placement, leader, size - 1) : 0);
        spawner->progress.groups += size == drawn; /* one that was cut short is still owed */
        spawner->progress.waited = 0;
        if (waits_for_room(crowd, spawner, most - placed)) break;
    }
    placement_end(&placement);
    return placed;
}

static int32_t spawn(Population *population, Spawner *spawner, int32_t count, int32_t wanted)
{
    Crowd *crowd = population->crowd;
    if (spawner->kind && !thing_named(crowd->things, spawner->kind, THRONG_THING_KIND)) return 0;
    if (!BY_NAME_RESERVE(crowd->memory, population->spawned, spawner->name)) return 0;
    Kind *kind = profiles_kind(&crowd->profiles, spawner->kind);
    int32_t most = min_int(min_int(count + THRONG_MAX_GROUP - 1, wanted), THRONG_MAX_AGENTS - crowd->population);
    if (spawner->tier == THRONG_TIER_HERO) most = min_int(most, tiers_hero_vacancies(crowd));
    Profile *profile =
        population_reserve(crowd, most, spawner->tier) ? profiles_acquire(&crowd->profiles, kind, &(Traits){0}) : NULL;
    if (!profile) return 0;
    const SpawnBatch batch = {profile, NULL, spawner->goal, spawner->tier, NAN, spawner->name};
    const int32_t placed = place_all(population, spawner, &batch, min_int(count, most), most);
    profiles_release(&crowd->profiles, profile);
    return placed;
}

static int32_t bursts_due(const Spawner *spawner, int64_t running)
{
    return spawner->every_ticks ? (int32_t)((running + spawner->progress.gained) / spawner->every_ticks) + 1 : 1;
}

static ThrongStatus spawn_as_planned(Population *population, const SpawnBatch *batch, const PlannedSpots *spots,
                                     Error *error, ThrongAgentId *out_ids)
{
    Crowd *crowd = population->crowd;
    /* The last thing that may fail, as a field stays in the world once it has been asked for. */
    OrderResources resources;
    if (!order_acquire(population->orders, &batch->goal, batch->profile, spawn_next_radius(crowd, batch), &resources))
        return FAIL_MEMORY(error);
    for (int32_t i = 0; i < spots->count; i++) {
        const int32_t slot = spawn_one(population, batch, spots->items[i].at);
        if (out_ids) out_ids[i] = crowd_id(crowd, slot);
    }
    order_release(population->orders, &resources);
    return THRONG_OK;
}

ThrongStatus spawn_many(Population *population, const SpawnBatch *batch, const Place *at, int32_t count, Error *error,
                        ThrongAgentId *out_ids)
{
    if (count == 0) return THRONG_OK;
    SpawnPlan plan = {population->crowd, at, batch->profile, radius_source(batch), batch->tier, .count = count};
    ThrongStatus status = spawn_plan_make(&plan, error);
    if (status == THRONG_OK) status = spawn_as_planned(population, batch, &plan.spots, error, out_ids);
    planned_spots_close(&plan.spots, population->crowd->memory);
    return status;
}

void spawner_take_over(Spawner *spawner, const Spawner *old)
{
    SpawnerProgress *progress = &spawner->progress;
    *progress = old->progress;
    /* A changed period sets off no burst by itself. */
    const int64_t running = progress->age - STEER_TICKS - spawner->after_ticks;
    if (progress->bursts) progress->bursts = running < 0 ? 0 : bursts_due(spawner, running);
}

/* From 0 to `spread`, both included. */
static int32_t draw_up_to(int32_t spread, uint64_t bits) { return (int32_t)(bits % ((uint64_t)spread + 1)); }

static void begin_due_burst(const Crowd *crowd, Spawner *spawner, int64_t running)
{
    SpawnerProgress *progress = &spawner->progress;
    const int32_t due = bursts_due(spawner, running);
    if (due > progress->bursts) {
        const uint64_t bits = hash_mix(hash_mix(crowd->seed, ~spawner->name->hash), (uint64_t)due);
        /* No more than one burst is saved up. */
        progress->owed =
            min_int(progress->owed, spawner->burst) + spawner->burst - draw_up_to(spawner->burst_spread, bits);
        progress->gained += draw_up_to(spawner->every_spread, hash_mix(bits, 1));
    }
    progress->bursts = due;
}

void spawner_run(Population *population, Spawner *spawner)
{
    Crowd *crowd = population->crowd;
    SpawnerProgress *progress = &spawner->progress;
    if (!spawner->enabled || (spawner->district && !district_is_loaded(crowd->things, spawner->district))) return;
    const int64_t running = progress->age - spawner->after_ticks;
    progress->age += STEER_TICKS;
    if (running < 0) return;
    if (spawner->burst) begin_due_burst(crowd, spawner, running);

    const int32_t wanted =
        spawner->burst ? progress->owed : spawner->count - population_spawned(population, spawner->name);
    const double allowance = spawner->rate * STEER_TICKS / THRONG_TICKS_PER_SECOND;
    progress->credit = fmin(progress->credit, 1 - 1e-6) + allowance;
    const bool at_once = spawner->prefill && !progress->filled;
    const int32_t count = at_once ? wanted : (int32_t)fmin(wanted, progress->credit);
    const bool waits = count > 0 && waits_for_room(crowd, spawner, wanted);
    progress->waited += waits ? STEER_TICKS : 0;
    const int32_t placed = count > 0 && !waits ? spawn(population, spawner, count, wanted) : 0;
    progress->credit = at_once ? 0 : progress->credit - placed;
    if (spawner->burst) progress->owed -= placed;
    progress->filled |= placed >= wanted || (at_once && placed > 0);
}
