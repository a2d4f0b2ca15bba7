/* The calls that run ticks and keep the clock. */
#include "world/api/checks.h"
#include "world/save/name_collection.h"

/* Neither a tick nor a call that has started a routine can fail halfway, so when one lacks memory, the next call that
 * would run a tick fails instead, once. */
static ThrongStatus report_memory_shortage(ThrongWorld *world)
{
    if (!world->clock.lacked_memory) return THRONG_OK;
    world->clock.lacked_memory = false;
    return FAIL(&world->error, THRONG_ERROR_MEMORY,
                "memory ran out by tick %lld: work was put off, and events may be lost", (long long)world->crowd.tick);
}

ThrongStatus throng_world_step(ThrongWorld *world, int32_t ticks)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(check_number(&world->error, "ticks", ticks, 0, INFINITY));
    TRY(report_memory_shortage(world));
    if (ticks > 0) names_collect_if_due(world);
    for (int32_t i = 0; i < ticks; i++) tick_run(world);
    return THRONG_OK;
}

ThrongStatus throng_world_begin_tick(ThrongWorld *world)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_enter(world));
    TRY(report_memory_shortage(world));
    names_collect_if_due(world);
    tick_launch(world);
    return THRONG_OK;
}

ThrongStatus throng_world_finish_tick(ThrongWorld *world) { return world_enter(world); }

ThrongStatus throng_world_elapse(ThrongWorld *world, double seconds, int32_t *out_due)
{
    USE_DEFAULT_FLOAT_MODE();
    TRY(world_peek(world));
    NEED(world, out_due);
    TRY(check_number(&world->error, "dt", seconds, 0, INFINITY));
    *out_due = clock_elapse(&world->clock, seconds);
    return THRONG_OK;
}

ThrongStatus throng_world_update(ThrongWorld *world, double seconds)
{
    int32_t due;
    TRY(world_enter(world));
    TRY(report_memory_shortage(world));
    TRY(throng_world_elapse(world, seconds, &due));
    return throng_world_step(world, due);
}

int64_t throng_world_tick(const ThrongWorld *world) { return world ? world->crowd.tick : 0; }
