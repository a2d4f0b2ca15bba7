/* The calls that make and destroy a world, and those about the library and a world as a whole. */
#include "world/api/checks.h"
#include "world/readers/defs.h"

int32_t throng_abi_version(void) { return THRONG_ABI_VERSION; }

const char *throng_version(void) { return "0.2.0"; }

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

static ThrongStatus refuse(ThrongStatus status, const char *why, const char **out_why)
{
    *out_why = why;
    return status;
}

/* There is no world to hold a message yet, so `out_why` gets a constant one. */
static ThrongStatus read_world_def(const ThrongWorldDef *def, ThrongWorldDef *options, const char **out_why)
{
    _Static_assert(THRONG_MAX_THREADS == 64, "the message below has the number");
    const ThrongStatus invalid = THRONG_ERROR_INVALID;
    *options = DEFAULT_DEFS.world;
    Error ignored;
    if (def && def_read(options, sizeof *options, def, 0, &ignored) != THRONG_OK)
        return refuse(invalid, "size: must be set by throng_world_def_init", out_why);
    if (options->threads < 0 || options->threads > THRONG_MAX_THREADS)
        return refuse(invalid, "threads: must be from 0 to 64", out_why);
    if (!options->allocate != !options->release)
        return refuse(invalid, "release: must be given together with allocate", out_why);
    if (!options->enqueue_task != !options->finish_task)
        return refuse(invalid, "finish_task: must be given together with enqueue_task", out_why);
    if ((uint32_t)options->simd > THRONG_SIMD_AVX512) return refuse(invalid, "simd: must be a ThrongSimd", out_why);
    if (options->simd == THRONG_SIMD_BEST) options->simd = backend_best();
    if (backend_available(options->simd)) return THRONG_OK;
    return refuse(THRONG_ERROR_UNSUPPORTED, "simd: this processor does not support that back end", out_why);
}

const char *throng_world_def_error(const ThrongWorldDef *def)
{
    ThrongWorldDef options;
    const char *why = NULL;
    return read_world_def(def, &options, &why) == THRONG_OK ? NULL : why;
}

ThrongStatus throng_world_create(const ThrongWorldDef *def, ThrongWorld **out_world)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!out_world) return THRONG_ERROR_INVALID;
    *out_world = NULL;
    ThrongWorldDef options;
    const char *why;
    TRY(read_world_def(def, &options, &why));
    return world_create(&options, out_world);
}

void throng_world_destroy(ThrongWorld *world)
{
    USE_DEFAULT_FLOAT_MODE();
    if (!world) return;
    if (world->recorders.running.count > 0) tick_finish(world);
    world_destroy(world);
}

const char *throng_world_error(const ThrongWorld *world)
{
    return world ? world->error.text : "world: must not be NULL";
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
        .aim_ms = ms[PASS_FOLLOW],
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
    for (TickPass pass = 0; pass < PASS_COUNT; pass++) filled.tick_ms += ms[pass];
    Error ignored;
    return def_write(stats, &filled, sizeof filled, &ignored);
}
