#include "world/debug/debug_draw.h"
#include "world/scene/read.h"
#include "world/scene/things.h"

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
    ThrongWorldDef options;
    Error unheard;
    throng_world_def_init(&options, sizeof options);
    if (def) TRY(def_read(&options, sizeof options, def, 0, &unheard));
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
    world->squads.crowd = &world->crowd;
    world->simd = options.simd;
    world->random.seed = hash_text(options.seed, "scripts");
    ThrongStatus status = pool_create(&world->memory, options.threads, &world->pool);
    if (!crowd_init(&world->crowd, &world->memory, hash_mix(0, options.seed))) status = THRONG_ERROR_MEMORY;
    if (status == THRONG_OK) *out_world = world;
    else throng_world_destroy(world);
    return status;
}

void world_free_state(ThrongWorld *world)
{
    for (ThrongThing type = 0; type < THRONG_THING_COUNT; type++) {
        for (int32_t i = 0; i < world->things[type].count; i++) {
            world->things[type].items[i]->handle = -1; /* the level goes as a whole */
            thing_free(world, world->things[type].items[i]);
        }
        ARRAY_FREE(&world->memory, world->things[type]);
    }
    sketchbook_forget_level(world->sketchbook);
    presence_free(&world->presence, &world->memory);
    squads_free(&world->squads);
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
    return world->crowd.level ? THRONG_OK : FAIL(&world->error, THRONG_ERROR_STATE, "the world has no scene yet");
}

ThrongStatus world_enter(ThrongWorld *world)
{
    TRY(world_peek(world));
    if (world->clock.in_flight) tick_finish(world);
    return THRONG_OK;
}

ThrongStatus world_find_agent(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot)
{
    *out_slot = crowd_slot(&world->crowd, id);
    return *out_slot ? THRONG_OK : FAIL(&world->error, THRONG_ERROR_GONE, "agent %llu is gone", (unsigned long long)id);
}

ThrongStatus world_enter_agent(ThrongWorld *world, ThrongAgentId id, int32_t *out_slot)
{
    TRY(world_enter(world));
    return world_find_agent(world, id, out_slot);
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
    Error unheard;
    return def_write(stats, &filled, sizeof filled, &unheard);
}
