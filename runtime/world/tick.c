/* A tick has three parts. It begins and ends on the calling thread, where anything may change. Its middle runs on the
 * workers, perhaps while the host draws, so it allocates nothing and leaves alone all that drawing reads. */
#include "crowd/aim.h"
#include "crowd/bodies.h"
#include "crowd/model.h"
#include "crowd/move.h"
#include "crowd/orders.h"
#include "crowd/spawner.h"
#include "steering/steering.h"
#include "world/world.h"

#include <time.h>

static const float MOST_SLACK = 0.4F; /* m that calls may move agents before it pays to sort early */

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

/* Returns the time now. */
static double end_pass(ThrongWorld *world, Pass pass, double started)
{
    const double now = milliseconds();
    world->clock.pass_ms[pass] = now - started;
    return now;
}

typedef struct RowJob {
    Crowd *crowd;
    RowPass *passes[2];
    bool steering; /* only the rows whose turn it is */
    int32_t side_tasks;
} RowJob;

static void run_band(void *context, int32_t task, int32_t worker)
{
    (void)worker;
    const RowJob *job = context;
    Crowd *crowd = job->crowd;
    if (task < job->side_tasks) {
        fields_work(crowd->fields);
        return;
    }
    const int32_t *band = crowd->grid.bands.items + (task - job->side_tasks);
    const int32_t turn = (int32_t)(crowd->tick % STEER_TICKS);
    for (int32_t row = band[0]; row < band[1]; row++) {
        if (crowd->grid.rows.items[row].count == 0 || (job->steering && row % STEER_TICKS != turn)) continue;
        for (int32_t i = 0; i < COUNT_OF(job->passes) && job->passes[i]; i++) job->passes[i](crowd, row);
    }
}

static void run_rows(ThrongWorld *world, RowJob job)
{
    job.crowd = &world->crowd;
    pool_run(world->pool, job.side_tasks + grid_band_count(&world->crowd.grid), run_band, &job);
}

static void tick_begin(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    double time = milliseconds();
    const bool sort_is_due = crowd->tick % STEER_TICKS == 0;
    for (int32_t i = 0; sort_is_due && i < world->things[THRONG_THING_SPAWNER].count; i++)
        spawner_run(crowd, world->things[THRONG_THING_SPAWNER].items[i]->spawner);
    bodies_admit(crowd);
    level_tick(crowd->level);
    if (crowd->tick == 0) {
        orders_prepare(crowd);
        fields_finish(crowd->fields, world->pool);
    }
    world->clock.has_field_work = fields_plan(crowd->fields);
    time = end_pass(world, PASS_ADMIT, time);

    if (sort_is_due || crowd->grid.stale || crowd->grid.slack > MOST_SLACK)
        grid_sort(&crowd->grid, &crowd->store, world->pool, crowd->lane_of);
    end_pass(world, PASS_SORT, time);
    world->clock.in_flight = true;
}

static void tick_middle(void *context)
{
    ThrongWorld *world = context;
    RowPass *flock = world->crowd.profiles.steered ? WIDE_PICK(world->simd, flock_row) : NULL;
    double time = milliseconds();
    run_rows(world, (RowJob){.passes = {aim_row, flock}, .steering = true, .side_tasks = world->clock.has_field_work});
    time = end_pass(world, PASS_AIM, time);
    run_rows(world, (RowJob){.passes = {WIDE_PICK(world->simd, avoid_row)}, .steering = true});
    time = end_pass(world, PASS_AVOID, time);
    run_rows(world, (RowJob){.passes = {WIDE_PICK(world->simd, move_row)}});
    end_pass(world, PASS_MOVE, time);
}

static void tick_end(ThrongWorld *world)
{
    Crowd *crowd = &world->crowd;
    Clock *clock = &world->clock;
    const double time = milliseconds();
    clock->in_flight = false;
    store_swap_poses(&crowd->store);
    crowd->tick++;
    fields_publish(crowd->fields);
    orders_hear_news(crowd);
    clock->fields = fields_count(crowd->fields);
    clock->fields_pending = fields_pending(crowd->fields);
    end_pass(world, PASS_REPORT, time);

    /* The first tick does the scene's setting up, and would outweigh a second of others. */
    const double share = 1 / fmin(fmax((double)crowd->tick - 1, 1), THRONG_TICKS_PER_SECOND);
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        clock->smooth_ms[pass] += share * (clock->pass_ms[pass] - clock->smooth_ms[pass]);
}

void tick_finish(ThrongWorld *world)
{
    if (!world->clock.in_flight) return;
    pool_join(world->pool);
    tick_end(world);
}

ThrongStatus throng_world_step(ThrongWorld *world, int32_t ticks)
{
    TRY(world_enter(world));
    TRY(check_number(&world->error, "ticks", ticks, 0, INFINITY));
    for (int32_t i = 0; i < ticks; i++) {
        world->clock.pipelined = false;
        tick_begin(world);
        tick_middle(world);
        tick_end(world);
    }
    return THRONG_OK;
}

ThrongStatus throng_world_begin_tick(ThrongWorld *world)
{
    TRY(world_enter(world));
    world->clock.pipelined = true;
    tick_begin(world);
    pool_launch(world->pool, tick_middle, world);
    return THRONG_OK;
}

ThrongStatus throng_world_finish_tick(ThrongWorld *world) { return world_enter(world); }

ThrongStatus throng_world_elapse(ThrongWorld *world, double seconds, int32_t *out_due)
{
    TRY(world_peek(world));
    NEED(world, out_due);
    TRY(check_number(&world->error, "dt", seconds, 0, INFINITY));
    const double ticks = world->clock.fraction + fmin(seconds, 1e6) * THRONG_TICKS_PER_SECOND;
    const double whole = floor(ticks + 1e-6); /* frames that add up to a tick must make one, whatever the rounding */
    world->clock.fraction = ticks - whole;
    world->clock.running |= seconds > 0;
    *out_due = (int32_t)fmin(whole, THRONG_MAX_CATCH_UP);
    return THRONG_OK;
}

ThrongStatus throng_world_update(ThrongWorld *world, double seconds)
{
    int32_t due;
    TRY(throng_world_elapse(world, seconds, &due));
    return throng_world_step(world, due);
}

int64_t throng_world_tick(const ThrongWorld *world) { return world ? world->crowd.tick : 0; }

float clock_alpha(const Clock *clock)
{
    if (!clock->running) return 1;
    /* Pipelined drawing runs a tick behind, and must not jump ahead when some call finishes that tick early. */
    return (float)fmax(clock->fraction, 0) - (clock->pipelined && !clock->in_flight ? 1.0F : 0.0F);
}
