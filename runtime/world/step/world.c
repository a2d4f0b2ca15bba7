#include "world/step/world.h"

#include "base/core/sort.h"
#include "crowd/defs/model.h"
#include "world/readers/read_thing.h"

ThrongStatus world_create(const ThrongWorldDef *def, ThrongWorld **out_world)
{
    Memory memory = {.allocate = def->allocate, .release = def->release, .context = def->allocator_context};
    ThrongWorld *world = NEW(&memory, ThrongWorld, 1);
    if (!world) return THRONG_ERROR_MEMORY;
    world->memory = memory;
    world->names.memory = &world->memory;
    world_link(world);
    world->simd = def->simd;
    world->random.seed = hash_text(def->seed, "scripts");
    ThrongStatus status = pool_create(&world->memory, def, &world->pool);
    if (!crowd_init(&world->crowd, &world->memory, &world->things, hash_mix(0, def->seed)))
        status = THRONG_ERROR_MEMORY;
    if (status == THRONG_OK) *out_world = world;
    else world_destroy(world);
    return status;
}

static void link_scene(ThrongWorld *world)
{
    world->reader = (Reader){
        .error = &world->error,
        .memory = &world->memory,
        .names = &world->names,
        .profiles = &world->crowd.profiles,
        .units = &world->crowd.units,
        .things = &world->things,
        .declarations = &world->declarations,
        .crowd = &world->crowd,
        .simd = world->simd,
        .restoring = world->reader.restoring,
    };
    SceneEditor *editor = &world->editor;
    editor->reader = &world->reader;
    editor->level = world->level;
    editor->things = &world->things;
    editor->declarations = &world->declarations;
    editor->crowd = &world->crowd;
    editor->activities = &world->activities;
    editor->squads = &world->squads;
    editor->population = &world->population;
    editor->budget = &world->budget;
}

void world_link(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    Orders *orders = &world->orders;
    crowd->level = world->level;
    orders->followers.crowd = orders->crowd = world->activities.crowd = world->squads.crowd = world->population.crowd =
        crowd;
    world->reservations.crowd = crowd;
    world->reservations.led_heading = squads_heading_at;
    world->reservations.led_context = &world->squads;
    orders->fields = world->fields;
    orders->routes = orders->followers.routes = world->routes;
    orders->targets.memory = &world->memory;
    orders->targets.units = &crowd->units;
    orders->targets.things = &world->things;
    world->activities.orders = world->squads.orders = world->population.orders = orders;
    world->squads.activities = world->population.activities = &world->activities;
    world->links.crowd = crowd;
    world->links.orders = orders;
    world->links.squads = &world->squads;
    world->links.level = world->level;
    world->population.area_triggers = &world->area_triggers;
    link_scene(world);
}

bool world_open_level(ThrongWorld *world, Box bounds)
{
    if (!world->level) world->level = level_create(&world->memory, bounds);
    world->fields = world->level ? fields_create(&world->memory, world->level) : NULL;
    world->routes = world->fields ? routes_create(&world->memory, world->level) : NULL;
    world_link(world);
    return world->routes && crowd_cover(&world->crowd, bounds);
}

void world_close_level(ThrongWorld *world)
{
    if (world->routes) routes_destroy(world->routes);
    if (world->fields) fields_destroy(world->fields);
    if (world->level) level_destroy(world->level);
    world->routes = NULL;
    world->fields = NULL;
    world->level = NULL;
    world_link(world);
}

static RowSchedule row_schedule(const Crowd *crowd)
{
    const Tiers *tiers = &crowd->tiers;
    return (RowSchedule){.grid = &crowd->grid,
                         .tick = crowd->tick,
                         .mid_ticks = tiers->mid_ticks,
                         .turn = (int32_t)(crowd->tick % tiers->mid_ticks),
                         .heroes_steer = crowd->tick % tiers->hero_ticks == 0};
}

FollowingPass world_following_pass(const ThrongWorld *world)
{
    const Crowd *crowd = &world->crowd;
    return (FollowingPass){
        .crowd = crowd,
        .fields = world->fields,
        .followers = &world->orders.followers,
        .tickets = world->reservations.tickets.items,
        .headings = fields_headings(world->fields),
        .schedule = row_schedule(crowd),
        .fields_lag = world->clock.fields_lag,
        .may_keep_preferred = !world->steering.uses && !crowd->pushes.pushed && crowd->tiers.mid_ticks == STEER_TICKS,
    };
}

SteeringPass world_steering_pass(const ThrongWorld *world)
{
    return (SteeringPass){
        .crowd = &world->crowd,
        .fields = world->fields,
        .state = &world->steering,
        .headings = fields_headings(world->fields),
        .schedule = row_schedule(&world->crowd),
    };
}

PhysicsPass world_physics_pass(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    return (PhysicsPass){
        .store = &crowd->store,
        .grid = &crowd->grid,
        .profiles = &crowd->profiles,
        .level = world->level,
        .things = &world->things,
        .schedule = row_schedule(crowd),
        .has_proxies = crowd->background.count > 0 || crowd->floors,
    };
}

DebugView world_debug_view(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    if (crowd->flyers.count > 0 && crowd->flyers.grid.stale)
        flyers_sort(&crowd->flyers, &crowd->profiles, level_bounds(crowd->level));
    return (DebugView){
        .crowd = crowd,
        .routes = world->routes,
        .activities = &world->activities,
        .squads = &world->squads,
        .following = world_following_pass(world),
        .steering = world_steering_pass(world),
        .simd = world->simd,
        .budget_ms = world->budget.limit_ms,
    };
}

void world_free_state(ThrongWorld *world)
{
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++) {
        for (int32_t i = 0; i < world->things.lists[type].count; i++)
            thing_free(world->things.lists[type].items[i], &world->memory);
        ARRAY_FREE(&world->memory, world->things.lists[type]);
    }
    debug_draw_forget_level(world->debug_draw);
    area_triggers_free(&world->area_triggers, &world->memory);
    touches_free(&world->touches, &world->memory);
    links_free(&world->links, &world->memory);
    squads_free(&world->squads);
    ARRAY_FREE(&world->memory, world->things.by_name);
    ARRAY_FREE(&world->memory, world->declarations.by_name);
    ARRAY_FREE(&world->memory, world->population.spawned);
    ARRAY_FREE(&world->memory, world->steering.flows);
    activities_free(&world->activities);
    world_close_level(world);
    reservations_free(&world->reservations);
    orders_free(&world->orders);
    crowd_free(&world->crowd);
}

void world_destroy(ThrongWorld *world)
{
    const WorldView view = world_view(world);
    recorders_free(&world->recorders, &world->memory, &view);
    playbacks_free(&world->playbacks, &world->memory);
    pool_destroy(world->pool);
    world_free_state(world);
    debug_draw_free(world->debug_draw, &world->memory);
    names_free(&world->names);
    ARRAY_FREE(&world->memory, world->editor.renames);
    ARRAY_FREE(&world->memory, world->taken_events);
    ARRAY_FREE(&world->memory, world->found);
    ARRAY_FREE(&world->memory, world->slot_keys);
    instance_buffers_free(&world->instances, &world->memory);
    ARRAY_FREE(&world->memory, world->slots);
    ARRAY_FREE(&world->memory, world->way);
    ARRAY_FREE(&world->memory, world->snapshot);
    Memory memory = world->memory;
    memory_free(&memory, world);
}

ThrongStatus world_sort_slots(ThrongWorld *world, int32_t count)
{
    if (!ARRAY_RESERVE(&world->memory, world->slot_keys, world->crowd.population + 1))
        return FAIL_MEMORY(&world->error);
    uint64_t *keys = world->slot_keys.items;
    for (int32_t i = 0; i < count; i++) keys[i] = (uint64_t)world->slots.items[i];
    sort_keys(keys, count);
    for (int32_t i = 0; i < count; i++) world->slots.items[i] = (int32_t)keys[i];
    return THRONG_OK;
}
