#include "world/step/world.h"

#include "crowd/defs/model.h"
#include "world/debug/debug_draw.h"
#include "world/scene/defs.h"
#include "world/scene/read_thing.h"

int32_t throng_abi_version(void) { return THRONG_ABI_VERSION; }
const char *throng_version(void) { return "0.1.0"; }

const char *throng_status_text(ThrongStatus status)
{
    switch (status) {
    case THRONG_OK: return "no error";
    case THRONG_ERROR_INVALID: return "a value is missing or out of range";
    case THRONG_ERROR_UNKNOWN_NAME: return "nothing has that name";
    case THRONG_ERROR_GONE: return "the agent is gone";
    case THRONG_ERROR_NO_ROOM: return "there is no room there";
    case THRONG_ERROR_LIMIT: return "a limit has been reached";
    case THRONG_ERROR_STATE: return "the call makes no sense right now";
    case THRONG_ERROR_UNSUPPORTED: return "this processor does not support that back end";
    case THRONG_ERROR_THREAD: return "a worker thread could not start";
    case THRONG_ERROR_MEMORY: return "out of memory";
    case THRONG_ERROR_FILE: return "a file could not be written";
    }
    return "unknown status";
}

ThrongStatus throng_world_create(const ThrongWorldDef *def, ThrongWorld **out_world)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!out_world) return THRONG_ERROR_INVALID;
    *out_world = NULL;
    ThrongWorldDef options = DEFAULT_DEFS.world;
    Error ignored;
    if (def) TRY(def_read(&options, sizeof options, def, 0, &ignored));
    if (options.threads < 0 || options.threads > THRONG_MAX_THREADS || !options.allocate != !options.release ||
        (uint32_t)options.simd > THRONG_SIMD_AVX512)
        return THRONG_ERROR_INVALID;
    if (options.simd == THRONG_SIMD_BEST) options.simd = backend_best();
    if (!backend_available(options.simd)) return THRONG_ERROR_UNSUPPORTED;

    Memory memory = {.allocate = options.allocate, .release = options.release, .context = options.allocator_context};
    ThrongWorld *world = NEW(&memory, ThrongWorld, 1);
    if (!world) return THRONG_ERROR_MEMORY;
    world->memory = memory;
    world->names.memory = &world->memory;
    world_link(world);
    world->simd = options.simd;
    world->random.seed = hash_text(options.seed, "scripts");
    ThrongStatus status = pool_create(&world->memory, options.threads, &world->pool);
    if (!crowd_init(&world->crowd, &world->memory, &world->things, hash_mix(0, options.seed)))
        status = THRONG_ERROR_MEMORY;
    if (status == THRONG_OK) *out_world = world;
    else throng_world_destroy(world);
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
    editor->budget = &world->budget;
}

void world_link(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    Orders *orders = &world->orders;
    crowd->level = world->level;
    orders->followers.crowd = orders->crowd = world->activities.crowd = world->squads.crowd = world->population.crowd =
        crowd;
    orders->fields = world->fields;
    orders->routes = orders->followers.routes = world->routes;
    orders->targets.memory = &world->memory;
    orders->targets.units = &crowd->units;
    orders->targets.things = &world->things;
    world->activities.orders = world->squads.orders = world->population.orders = orders;
    world->squads.activities = world->population.activities = &world->activities;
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
        .has_proxies = crowd->background.count > 0,
    };
}

void world_free_state(ThrongWorld *world)
{
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++) {
        for (int32_t i = 0; i < world->things.lists[type].count; i++)
            thing_free(world->things.lists[type].items[i], &world->memory);
        ARRAY_FREE(&world->memory, world->things.lists[type]);
    }
    sketchbook_forget_level(world->sketchbook);
    area_triggers_free(&world->area_triggers, &world->memory);
    squads_free(&world->squads);
    ARRAY_FREE(&world->memory, world->things.by_name);
    ARRAY_FREE(&world->memory, world->declarations.by_name);
    ARRAY_FREE(&world->memory, world->population.spawned);
    ARRAY_FREE(&world->memory, world->steering.flows);
    activities_free(&world->activities);
    world_close_level(world);
    orders_free(&world->orders);
    crowd_free(&world->crowd);
}

void throng_world_destroy(ThrongWorld *world)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!world) return;
    recorders_free(world);
    playbacks_free(world);
    pool_destroy(world->pool);
    world_free_state(world);
    sketchbook_free(world->sketchbook, &world->memory);
    names_free(&world->names);
    ARRAY_FREE(&world->memory, world->taken_events);
    ARRAY_FREE(&world->memory, world->found);
    ARRAY_FREE(&world->memory, world->instances);
    ARRAY_FREE(&world->memory, world->sorted_instances);
    ARRAY_FREE(&world->memory, world->keys);
    ARRAY_FREE(&world->memory, world->slots);
    ARRAY_FREE(&world->memory, world->way);
    ARRAY_FREE(&world->memory, world->snapshot);
    Memory memory = world->memory;
    memory_free(&memory, world);
}

const char *throng_world_error(const ThrongWorld *world)
{
    return world ? world->error.text : "world: must not be NULL";
}

ThrongStatus world_peek(ThrongWorld *world)
{
    if (!world) return THRONG_ERROR_INVALID;
    world_note_shortage(world);
    return world->level ? THRONG_OK : FAIL(&world->error, THRONG_ERROR_STATE, "the world has no scene yet");
}

ThrongStatus world_enter(ThrongWorld *world)
{
    TRY(world_peek(world));
    if (world->clock.in_flight) tick_finish(world);
    return THRONG_OK;
}

ThrongStatus world_enter_agent(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot)
{
    TRY(world_enter(world));
    return read_agent_id(&world->reader, id, out_slot);
}

double throng_world_random(ThrongWorld *world)
{
    return world ? (double)(random_bits(&world->random) >> 11U) * 0x1p-53 : 0;
}

ThrongStatus throng_world_stats(const ThrongWorld *world, ThrongStats *stats)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!world) return THRONG_ERROR_INVALID;
    const Crowd *crowd = &world->crowd;
    const double *ms = world->clock.smooth_ms;
    ThrongStats filled = {
        .agents = crowd->population - crowd->bodies.count,
        .hero = crowd->tiers.counts[THRONG_TIER_HERO],
        .mid = crowd->tiers.counts[THRONG_TIER_MID] + crowd->flyers.count,
        .background = crowd->tiers.counts[THRONG_TIER_BACKGROUND],
        .bodies = crowd->bodies.count,
        .fields = world->clock.fields,
        .fields_pending = world->clock.fields_pending,
        .threads = pool_threads(world->pool),
        .simd = world->simd,
        .bytes = (double)(world->memory.bytes + world->clock.mesh_bytes),
        .allocations = (double)world->memory.allocations,
        .admit_ms = ms[PASS_ADMIT],
        .sort_ms = ms[PASS_SORT],
        .aim_ms = ms[PASS_AIM],
        .avoid_ms = ms[PASS_AVOID],
        .move_ms = ms[PASS_MOVE],
        .report_ms = ms[PASS_REPORT],
        .flyers = crowd->flyers.count,
        .flight_ms = ms[PASS_FLIGHT],
        .background_ms = ms[PASS_BACKGROUND],
        .routes_pending = world->clock.routes_pending,
        .shedding = crowd->level && budget_is_shedding(&world->budget, crowd),
        .shed_demoted = (double)world->budget.demoted,
        .shed_skipped = (double)world->budget.skipped,
    };
    for (Pass pass = 0; pass < PASS_COUNT; pass++) filled.tick_ms += ms[pass];
    Error ignored;
    return def_write(stats, &filled, sizeof filled, &ignored);
}
